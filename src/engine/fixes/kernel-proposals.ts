// Edits of a kernel that may supply a missing order: a fence flag, a work-group barrier or an enqueue flag.

import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import { addStatement, type Proposal, type Sources } from './proposal.ts';
import type { Source } from './source.ts';
import type { Statement } from './statements.ts';

const WAIT_KERNEL = 'CLK_ENQUEUE_FLAGS_WAIT_KERNEL';
const MAX_BARRIERS = 6;

export function kernelProposals({ kind, rule, fix, locations }: Finding, sources: Sources): Proposal[] {
  const kernelAt = ({ file, line }: Location): Source => sources(file).kernelAt(line);
  const last = locations.at(-1);
  if (!last) return [];
  if (kind === 'child-race' && rule !== 'DEV-6')
    return locations
      .toReversed()
      .flatMap((at) => enqueueFlag(kernelAt(at), at))
      .slice(0, 1);

  // The advice names a flag just where a barrier can help, and knows which memory is fought over.
  const flag = kind === 'work-item-race' && fix?.match(/CLK_\w+_MEM_FENCE/)?.[0];
  if (!flag) return [];
  if (rule === 'WG-3') return fenceFlag(kernelAt(last), last, flag);
  const [a, b] = [locations[0], last].sort((x, y) => x.line - y.line);
  return barriers(kernelAt(b), a.file === b.file ? a : b, b, `barrier(${flag});`);
}

function enqueueFlag(source: Source, { line }: Location): Proposal[] {
  const flag = source.callAt(line, 'enqueue_kernel')?.args[1];
  if (!flag || !/^(CLK_ENQUEUE_FLAGS_\w+|0)$/.test(source.textOf(flag))) return [];
  return [
    {
      title: `Enqueue the child on line ${line} with ${WAIT_KERNEL}`,
      edits: [source.replace(flag, WAIT_KERNEL)],
    },
  ];
}

function fenceFlag(source: Source, { line }: Location, flag: string): Proposal[] {
  const flags = source.callAt(line, '(?:work_group_|sub_group_)?barrier')?.args[0];
  if (!flags) return [];
  const edit =
    source.textOf(flags) === '0' ? source.replace(flags, flag) : source.insert(flags.end, ` | ${flag}`);
  return [{ title: `Add ${flag} to the barrier on line ${line}`, edits: [edit] }];
}

/** `a` is not below `b`. They may also race from one turn of a loop to the next, so places after `b` are tried too. */
function barriers(source: Source, a: Location, b: Location, barrier: string): Proposal[] {
  const [first, second] = [a, b].map(({ line, column }) => source.offsetOf(line, column));
  const around = source.around(second);
  const isWithin = (kind: Statement['kind'], statement: Statement): boolean =>
    around.slice(around.indexOf(statement) + 1).some((outer) => outer.kind === kind);
  // The outermost is the function. Braces as such are no place for a barrier, and the bare body of a loop is one.
  const places = around
    .slice(0, -1)
    .filter(
      (statement, i) => statement.block || (statement.kind !== 'compound' && around[i + 1].kind === 'loop'),
    );
  const apart = places.filter(({ start }) => start > first).toReversed();
  const looping = places.filter(
    (statement) => isWithin('loop', statement) && !apart.slice(1).includes(statement),
  );
  const tries = [
    ...apart.slice(0, 1).map((statement) => ({ statement, side: 'before' as const })),
    ...looping.map((statement) => ({ statement, side: 'after' as const })),
    ...apart.slice(1).map((statement) => ({ statement, side: 'before' as const })),
  ];
  // Within a branch, a barrier is likely to diverge.
  return tries
    .sort((x, y) => Number(isWithin('branch', x.statement)) - Number(isWithin('branch', y.statement)))
    .slice(0, MAX_BARRIERS)
    .map(({ statement, side }) => addStatement(source, statement, side, barrier));
}
