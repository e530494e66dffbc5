// Edits of a kernel that may order its work-items: a fence flag, a work-group barrier, or a wait for an async copy.

import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import { atomicProposals } from './atomic-proposals.ts';
import { addStatement, type Proposal, type Proposals, type Sources } from './proposal.ts';
import type { Source } from './source.ts';
import type { Statement } from './statements.ts';

const MAX_BARRIERS = 6;
const UPDATE = /^(if\s*\([^;{]*?\)\s*)?\{?\s*((\w+)\[[^;=]*\])\s*([-+*|&^]?=)\s*([^;]+);\s*\}?$/;

/** For a `work-item-race`. Its advice says what can help, and knows which memory is fought over. */
export function* kernelProposals({ rule, fix = '', locations }: Finding, sources: Sources): Proposals {
  const last = locations.at(-1)!;
  const source = sources(last.file).kernelAt(last.line);
  const [a, b] = [locations[0].file === last.file ? locations[0] : last, last].sort(
    (x, y) => x.line - y.line,
  );
  const fence = /atomic_work_item_fence\(.*\)/.exec(fix)?.[0];
  const flag = /CLK_\w+_MEM_FENCE/.exec(fix)?.[0];
  if (fence) return yield* barriers(source, { ...b, line: b.line - 1 }, b, `${fence};`);
  if (fix.includes('wait_group_events')) return yield* copyWaits(source, last, locations[0]);
  if (flag && rule === 'WG-3') return yield* fenceFlag(source, last, flag);
  yield* atomicProposals(locations, sources);
  if (!flag) return;
  yield* barriers(source, a, b, `barrier(${flag});`);
  if (fix.includes('read it into a variable')) yield splitUpdate(source, last, `barrier(${flag});`);
}

/** `if (c) t[i] += t[i - 1];` reads what a neighbour writes, so the barrier belongs in the middle of it. */
function splitUpdate(source: Source, { line, column }: Location, barrier: string): Proposal | undefined {
  const around = source.around(source.offsetOf(line, column));
  const branch = around.slice(0, 3).find(({ kind }) => kind === 'branch');
  const statement = branch ?? around[0];
  const [, condition, target, array, operator, value] =
    UPDATE.exec(statement ? source.textOf(statement) : '') ?? [];
  const declaration = new RegExp(
    `((?:unsigned\\s+)?\\w+)\\s*(?:\\*\\s*(?:restrict\\s+)?|\\s)${array}\\s*[[,)=]`,
  );
  const type = array && declaration.exec(source.codeOf(around.at(-1)!))?.[1];
  if (!type || !statement.block) return undefined;
  const name = source.freshName('operand');
  const guard = condition ? `${condition.trim()} ` : '';
  const reading = guard
    ? [`${type} ${name} = 0;`, `${guard}${name} = ${value};`]
    : [`${type} ${name} = ${value};`];
  return {
    title: `Read first on line ${line}, and write after a ${barrier.slice(0, -1)}`,
    edits: [
      ...[...reading, barrier].flatMap((added) => source.beside(statement, 'before', added)),
      source.replace(statement, `${guard}${target} ${operator} ${name};`),
    ],
  };
}

function* copyWaits(source: Source, copy: Location, use: Location): Proposals {
  const call = source.callAt(copy.line, 'async_work_group_\\w*copy');
  if (!call) return;
  const [statement] = source.around(call.start);
  const head = source.codeOf({ start: statement.start, end: call.start });
  const event = head ? /(\w+(?:\[[^\]]*\])*)\s*=\s*$/.exec(head)?.[1] : source.freshName('copied');
  if (!event) return;
  const naming = head ? [] : [source.insert(call.start, `event_t ${event} = `)];
  const wait = `wait_group_events(1, &${event});`;
  const nearUse = use.line > copy.line ? barriers(source, copy, use, wait).slice(0, 1) : [];
  for (const { title, edits } of [...nearUse, addStatement(source, statement, 'after', wait)])
    yield { title, edits: [...edits, ...naming] };
}

function fenceFlag(source: Source, { line }: Location, flag: string): Proposal[] {
  const flags = source.callAt(line, '(?:work_group_|sub_group_)?barrier')?.args[0];
  // A macro may stand for the barrier.
  if (!flags)
    return source
      .statementsOn(line)
      .slice(0, 1)
      .map((statement) => addStatement(source, statement, 'after', `barrier(${flag});`));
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
    // `b` may be the condition of the loop.
    ...source
      .around(first)
      .filter(({ block }, i, all) => block && all[i + 2] === around[0] && around[0].kind === 'loop')
      .map((statement) => ({ statement, side: 'before' as const })),
  ];
  // Within a branch, a barrier is likely to diverge.
  return tries
    .sort((x, y) => Number(isWithin('branch', x.statement)) - Number(isWithin('branch', y.statement)))
    .slice(0, MAX_BARRIERS)
    .map(({ statement, side }) => addStatement(source, statement, side, barrier));
}
