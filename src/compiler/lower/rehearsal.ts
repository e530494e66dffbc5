// Finds a loop that waits for another work-item even when, in this run, it did not have to (PROG-1, PROG-2).
//
// Before the loop, a copy of its slice is rehearsed on the values that its atomic objects held before other, unordered
// work-items last changed them. The copy touches nothing, and gives up as soon as it would. If it comes back to the same
// state instead, then a driver that ran this work-item at that moment, and no other, would never finish.

import type { AccessSite, Stop } from '../kernel.ts';
import { flood, reversePostorder } from './flow.ts';
import {
  assignment,
  type Block,
  type Expr,
  forEachRegister,
  jumpTo,
  newBlock,
  type Register,
  register,
  type Statement,
} from './ir.ts';
import { add, apply, freshHash, int, load, long, mix, ONE, substitute, ZERO } from './operations.ts';
import { isAtomic } from './regions.ts';
import type { Slice, Slicer } from './slices.ts';

/** The first round may set the state up, and the next two show whether it moves. */
const ROUNDS = 3;

/**
 * The statements at which a round is searching or retrying, and not waiting: it moves on to other objects, adds to an
 * atomic, or stores what it has worked out from an earlier read. A loop that passes one on every round is too common
 * to pay for a rehearsal.
 */
function signsOfProgress({ definitions }: Slicer, { statements, carried }: Slice): Set<Statement> {
  /** What an expression is made from within one round. */
  const sourcesOf = (expr: Expr): { reads: AccessSite[]; kept: Register[] } => {
    const sources = new Set<Register>();
    const reads: AccessSite[] = [];
    forEachRegister(expr, (used) => sources.add(used));
    for (const source of sources) {
      for (const statement of carried.includes(source) ? [] : (definitions.get(source) ?? [])) {
        if (statement.kind === 'set' && statement.reads) reads.push(statement.reads);
        else for (const arg of statement.args) forEachRegister(arg, (used) => sources.add(used));
      }
    }
    return { reads, kept: carried.filter((each) => sources.has(each)) };
  };
  const signs = new Set<Statement>();
  for (const statement of statements) {
    const [, operand] = statement.args;
    if (statement.kind === 'locate' && isAtomic(statement.site)) {
      const { reads, kept } = sourcesOf(operand);
      if (reads.length) signs.add(statement);
      for (const step of kept.flatMap((each) => definitions.get(each)!)) signs.add(step);
    } else if (statement.kind === 'store' && statement.changes) {
      const { reads, kept } = sourcesOf(operand);
      const stored = operand.kind === 'register' ? definitions.get(operand)?.[0].args[0] : operand;
      const adds = stored?.kind === 'operation' && /\.(add|sub)$/.test(stored.name);
      if (adds || kept.length || reads.some((site) => site !== statement.changes)) signs.add(statement);
    }
  }
  return signs;
}

/** Yields the block that the rehearsal starts in, or null if the loop cannot be a wait. It ends in `after`. */
export function rehearse(
  slicer: Slicer,
  slice: Slice,
  spin: Stop & { kind: 'spin' },
  after: Block,
): Block | null {
  const { header, body } = slicer.loop;
  const { carried } = slice;
  const atomics = slice.reads.filter(isAtomic);
  if (spin.meets || !atomics.length) return null;
  const progress = signsOfProgress(slicer, slice);
  const targetsOf = (block: Block): Block[] =>
    slice.branches.has(block)
      ? block.exit.targets.map((next) => (next === header ? slicer.again : next))
      : [slicer.joins.get(block)!];
  const inner = (block: Block): Block[] => targetsOf(block).filter((next) => body.has(next));
  const order = reversePostorder([header], inner);
  const position = new Map(order.map((block, i) => [block, i]));
  if (order.some((block, i) => inner(block).some((next) => position.get(next)! <= i))) return null;

  const twins = new Map(
    [...slice.statements]
      .flatMap(({ results }) => results)
      .map((each) => [each, register(each.type, each.role)]),
  );
  const twin = (expr: Expr): Expr => substitute(expr, (used) => twins.get(used));
  const [start, again, report] = [newBlock(), newBlock(), newBlock()];
  const copies = new Map([...order.map((block) => [block, newBlock()] as const), [slicer.again, again]]);

  const copy = (block: Block): void => {
    let tail = copies.get(block)!;
    const giveUpIf = (condition: Expr): void => {
      const next = newBlock();
      tail.exit = { kind: 'branch', args: [condition], targets: [after, next] };
      tail = next;
    };
    for (const statement of block.statements.filter((each) => slice.statements.has(each))) {
      const args = statement.args.map(twin);
      const results = statement.results.map((result) => twins.get(result)!);
      const isRehearsed =
        ['locate', 'set', 'call'].includes(statement.kind) ||
        (statement.kind === 'store' && statement.changes);
      if (!isRehearsed || progress.has(statement)) {
        tail.exit = jumpTo(after);
        return;
      }
      if (statement.kind === 'locate') {
        const service = { kind: 'earlier-value', access: statement.site, location: spin.location } as const;
        // On nothing but the latest values, the loop itself will show whether it waits.
        const mustBeEarlier = int(Number(atomics.length === 1 && isAtomic(statement.site)));
        tail.statements.push({
          kind: 'service',
          service,
          args: [ONE, args[0], args[1], mustBeEarlier],
          results: [results[0]],
        });
        giveUpIf(apply('eq', results[0], 0));
      } else if (statement.kind === 'store') {
        giveUpIf(apply('ne', load(`${args[1].type}.load`, args[0]), args[1]));
      } else {
        tail.statements.push({ ...statement, args, results });
      }
    }
    const targets = targetsOf(block).map((next) => copies.get(next) ?? after);
    const { exit } = block;
    tail.exit = slice.branches.has(block)
      ? { ...exit, args: exit.args.map(twin), targets }
      : jumpTo(targets[0]);
  };
  order.forEach(copy);

  const [round, state, lastState] = [register('i32'), register('i64'), register('i64')];
  for (const [original, each] of twins)
    if (slicer.live.has(original)) start.statements.push(assignment(each, original));
  start.statements.push(assignment(round, ZERO), assignment(state, long(0)));
  start.exit = jumpTo(copies.get(header)!);
  const next = newBlock();
  again.statements.push(
    assignment(lastState, state),
    assignment(state, carried.map(twin).reduce(mix, freshHash())),
  );
  again.exit = { kind: 'branch', args: [apply('eq', state, lastState)], targets: [report, next] };
  next.statements.push(assignment(round, add(round, 1)));
  next.exit = { kind: 'branch', args: [apply('lt_u', round, ROUNDS)], targets: [copies.get(header)!, after] };
  report.statements.push({
    kind: 'service',
    service: { kind: 'would-spin', spin, location: spin.location },
    args: [ONE],
    results: [],
  });
  report.exit = jumpTo(after);

  if (!flood([start], (block) => (block === after ? [] : block.exit.targets)).has(report)) return null;
  for (const { region } of atomics) region.awaited = true;
  return start;
}
