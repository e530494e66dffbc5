// Chooses, by the kind of fault, which edits of a host to try.

import type { Finding } from '../../trace/finding.ts';
import { rootOf } from '../../trace/query/family.ts';
import { kindOf } from '../../trace/query/names.ts';
import { NONE } from '../../trace/table.ts';
import { refreshing, unmappingSooner } from './handover-proposals.ts';
import type { HostText } from './host-text.ts';
import { releasingLater, settingSooner, unmappingLater } from './move-proposals.ts';
import { awaiting, flushing, ordering } from './order-proposals.ts';
import type { Proposals } from './proposal.ts';

/** The races with the host that waiting for the command ends. */
const MENDED_BY_A_WAIT = ['XFER-4', 'XFER-5', 'MAP-2', 'LIFE-3', 'SVM-4', 'HPTR-2'];

/** `finding.commands` are rows of the host's trace. */
export function* hostProposals(finding: Finding, host: HostText): Proposals {
  const { trace } = host;
  const { kind, rule = '', message, locations, commands } = finding;
  const [here, there] = locations;
  if (rule === 'USER-3') return yield* settingSooner(host, commands, here);
  if (rule === 'LIFE-2' && there) return yield* releasingLater(host, there, here, message);
  if (kind === 'mapped-access' && rule === 'MAP-2')
    return yield* there ? unmappingLater(host, there, here) : [];

  const rows = commands.map((row) => rootOf(trace, row)).filter((row) => trace.commands.queue[row] !== NONE);
  const [first, second, third] = rows;
  if (first === undefined) return;
  if (kind === 'missing-flush') {
    yield* flushing(host, first, there);
  } else if (rule === 'MAP-5') {
    const unmap = kindOf(trace, third) === 'unmap' ? third : undefined;
    if (first < second) yield* ordering(host, first, second);
    else if (unmap !== undefined && unmap < first) yield* ordering(host, unmap, first);
    else yield* unmappingSooner(host, first, second, unmap);
  } else if (kind === 'command-race' || kind === 'shared-buffer') {
    if (second !== undefined) yield* ordering(host, Math.min(first, second), Math.max(first, second));
  } else if (MENDED_BY_A_WAIT.includes(rule)) {
    if (rule === 'HPTR-2') yield* refreshing(host, finding, first);
    if (trace.commands.queued[first] <= (finding.hostTime ?? Infinity)) yield* awaiting(host, first, here);
    else if (rule === 'LIFE-3' && there) yield* releasingLater(host, here, there, message);
  }
}
