// Edits of a host whose calls are all there, but in the wrong order: a release too early, a user event set too late.

import type { Location } from '../../trace/location.ts';
import { stringAt } from '../../trace/query/names.ts';
import type { HostText } from './host-text.ts';
import { addStatement, moveStatement, type Proposals } from './proposal.ts';
import type { Source } from './source.ts';
import { beside } from './spot.ts';
import type { Statement } from './statements.ts';

const RELEASES = 'clRelease\\w+|clSVMFree|free';
const UNMAPS = '(?:clE|e)nqueue(?:UnmapMemObject|SVMUnmap|UnmapSVM)';
const SETS_USER_EVENT = 'clSetUserEventStatus|setStatus';
const ENDS_BLOCK = /^(return|exit|break|continue|goto)\b/;

/** `about` names what is released, in case the line releases several things. */
export function* releasingLater(host: HostText, release: Location, use: Location, about: string): Proposals {
  const source = host.sources(release.file);
  const calls = source.callsAt(release.line, RELEASES).filter(({ args }) => args.length > 0);
  const call = calls.find(({ args }) => about.includes(`'${source.textOf(args.at(-1)!)}'`)) ?? calls[0];
  if (!call) return;
  const [statement] = source.around(call.start);
  yield* postponing(source, statement, use, source.textOf(call.args.at(-1)!));
  if (!call.name.startsWith('clRelease') || statement.kind !== 'simple' || !statement.block) return;
  yield { title: `Remove the ${call.name} on line ${release.line}`, edits: [source.remove(statement)] };
}

export function* unmappingLater(host: HostText, unmap: Location, use: Location): Proposals {
  const source = host.sources(unmap.file);
  const call = source.callAt(unmap.line, UNMAPS);
  if (call) yield* postponing(source, source.around(call.start)[0], use, undefined);
}

/** `chain` leads from what the host waits for to the user event. */
export function* settingSooner(host: HostText, chain: number[], waiting: Location): Proposals {
  const { trace } = host;
  const name = stringAt(trace, trace.commands.name[chain.at(-1)!]);
  const source = host.sources(waiting.file);
  const root = name.split(/\W/)[0];
  if (!root) return;
  const setter = source
    .callsIn(source.whole, SETS_USER_EVENT)
    .map(({ start }) => source.around(start)[0])
    .findLast(
      (statement) => statement.kind === 'simple' && statement.block && source.mentions(root, statement),
    );
  const gated = chain.length > 1 ? host.spotsOf(chain.at(-2)!).filter((spot) => spot.source === source) : [];
  if (setter) {
    const wait = host.apartFrom(waiting, { source, statement: setter });
    yield wait && moveStatement(source, setter, 'before', wait);
    for (const { statement } of gated) yield moveStatement(source, setter, 'after', statement);
    return;
  }
  const isObject = /\bUserEvent\b/.test(source.code);
  const added = isObject ? `${name}.setStatus(CL_COMPLETE);` : `clSetUserEventStatus(${name}, CL_COMPLETE);`;
  const [wait] = source.statementsOn(waiting.line);
  yield wait && addStatement(source, wait, 'before', added);
  for (const spot of gated) yield beside(spot, 'after', added);
}

/** Past the use and the last mention of `variable`, or else to the end of the block. */
function* postponing(
  source: Source,
  moved: Statement,
  use: Location,
  variable: string | undefined,
): Proposals {
  if (moved.kind !== 'simple') return;
  const later = source.following(moved).filter((statement) => !ENDS_BLOCK.test(source.codeOf(statement)));
  const root = /\w+/.exec(variable ?? '')?.[0];
  const last = later.findLast(
    (statement) =>
      (use.file === source.file && source.reaches(statement, use.line)) ||
      (root && source.mentions(root, statement)),
  );
  for (const neighbour of new Set([last, later.at(-1)]))
    yield neighbour && moveStatement(source, moved, 'after', neighbour);
}
