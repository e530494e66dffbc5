// Edits of a kernel that may order a child after its parent, or after a sibling.

import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import { commandLocation } from '../../trace/query/commands.ts';
import type { Trace } from '../../trace/trace.ts';
import type { Proposal, Proposals, Sources } from './proposal.ts';
import type { Call, Edit, Source } from './source.ts';

const WAIT_KERNEL = 'CLK_ENQUEUE_FLAGS_WAIT_KERNEL';
/** Positions among the arguments of enqueue_kernel, in its form with events. */
const [COUNT, LIST, EVENT] = [3, 4, 5];

export function* childProposals(
  { rule, locations, commands }: Finding,
  trace: Trace,
  sources: Sources,
): Proposals {
  const kernelAt = ({ file, line }: Location): Source => sources(file).kernelAt(line);
  if (rule !== 'DEV-6') {
    yield locations.map((at) => enqueueFlag(kernelAt(at), at)).findLast(Boolean);
    return;
  }
  const [later, earlier] = commands.map((child) => commandLocation(trace, child));
  if (earlier.file === later.file && earlier.line < later.line) yield link(kernelAt(later), earlier, later);
}

function enqueueFlag(source: Source, { line }: Location): Proposal | undefined {
  const flag = source.callAt(line, 'enqueue_kernel')?.args[1];
  if (!flag || !/^(CLK_ENQUEUE_FLAGS_\w+|0)$/.test(source.textOf(flag))) return undefined;
  return {
    title: `Enqueue the child on line ${line} with ${WAIT_KERNEL}`,
    edits: [source.replace(flag, WAIT_KERNEL)],
  };
}

function link(source: Source, from: Location, to: Location): Proposal | undefined {
  const [earlier, later] = [from, to].map(({ line }) => source.callAt(line, 'enqueue_kernel'));
  if (!earlier?.args[COUNT] || !later?.args[COUNT]) return undefined;
  const hasEvents = ({ args }: Call): boolean =>
    args.length > EVENT + 1 && !source.textOf(args[COUNT]).startsWith('^');
  const kept = hasEvents(earlier) ? /^&\s*(.+)/.exec(source.textOf(earlier.args[EVENT]))?.[1] : undefined;
  const event = kept ?? source.freshName('child_done');
  const edits: Edit[] = [];
  if (!kept) {
    const first = source.around(earlier.start).find(({ block }) => block);
    const last = source.around(later.start).find(({ block }) => block === first?.block);
    if (!first || !last) return undefined;
    edits.push(
      ...source.beside(first, 'before', `clk_event_t ${event};`),
      hasEvents(earlier)
        ? source.replace(earlier.args[EVENT], `&${event}`)
        : source.insert(earlier.args[COUNT].start, `0, NULL, &${event}, `),
      ...source.beside(last, 'after', `release_event(${event});`),
    );
  }
  if (!hasEvents(later)) edits.push(source.insert(later.args[COUNT].start, `1, &${event}, NULL, `));
  else if (source.textOf(later.args[COUNT]) !== '0') return undefined;
  else edits.push(source.replace(later.args[COUNT], '1'), source.replace(later.args[LIST], `&${event}`));
  return {
    title: `Make the child on line ${to.line} wait for the event of the one on line ${from.line}`,
    edits,
  };
}
