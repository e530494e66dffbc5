// Finds a loop that waits for another work-item even when, in this run, it did not have to (PROG-1, PROG-2).
//
// Before the loop, a copy of it is rehearsed on the value that its atomic object held before some other, unordered
// work-item last changed it. The copy touches nothing, and gives up as soon as it would. If it comes back to the same
// state instead, then a driver that ran this work-item at that moment, and no other, would never finish.

import type { AccessSite, Region, Stop } from '../kernel.ts';
import { type Loop, reversePostorder } from './flow.ts';
import {
  assignment,
  type Block,
  type Expr,
  forEachRegister,
  jumpTo,
  LIFETIME,
  newBlock,
  type Register,
  register,
  type Statement,
} from './ir.ts';
import { add, apply, freshHash, load, long, mix, ONE, substitute, ZERO } from './operations.ts';
import { isAtomic } from './regions.ts';
import { definitionsIn } from './simplify.ts';

/** The first round may set the state up, and the next two show whether it moves. */
const ROUNDS = 3;

/**
 * A loop that moves on to other objects, or stores what it has worked out from an earlier read, is searching or
 * retrying. Such loops are too common to pay for a rehearsal.
 */
function retries({ body }: Loop, carried: Register[]): boolean {
  const definitions = definitionsIn(body);
  const varies = (expr: Expr, own: AccessSite | null): boolean => {
    const sources = new Set<Register>();
    forEachRegister(expr, (used) => sources.add(used));
    for (const source of sources) {
      for (const statement of definitions.get(source) ?? []) {
        const reads = statement.kind === 'set' ? statement.reads : undefined;
        if (reads && reads !== own) return true;
        if (!reads) for (const arg of statement.args) forEachRegister(arg, (used) => sources.add(used));
      }
    }
    return carried.some((each) => sources.has(each));
  };
  return [...body]
    .flatMap((block) => block.statements)
    .some((statement) => {
      if (statement.kind === 'locate') return isAtomic(statement.site) && varies(statement.args[1], null);
      return statement.kind === 'store' && statement.changes && varies(statement.args[1], statement.changes);
    });
}

/** Yields the block that the rehearsal starts in, or null if the loop cannot be a wait. It ends in `after`. */
export function rehearse(
  loop: Loop,
  carried: Register[],
  live: Set<Register>,
  spin: Stop & { kind: 'spin' },
  after: Block,
): Block | null {
  const { header, body } = loop;
  const inner = (block: Block): Block[] =>
    block.exit.targets.filter((next) => body.has(next) && next !== header);
  const order = reversePostorder([header], inner);
  const position = new Map(order.map((block, i) => [block, i]));
  const nested = order.some((block, i) => inner(block).some((next) => position.get(next)! <= i));
  if (spin.meets || nested || retries(loop, carried)) return null;

  const twins = new Map(
    [...definitionsIn(body).keys()].map((each) => [each, register(each.type, each.role)]),
  );
  const twin = (expr: Expr): Expr => substitute(expr, (used) => twins.get(used));
  const copies = new Map([...body].map((block) => [block, newBlock()]));
  const [start, again, report] = [newBlock(), newBlock(), newBlock()];
  const regions = new Set<Region>();

  const copy = (block: Block): void => {
    let tail = copies.get(block)!;
    const giveUpIf = (condition: Expr): void => {
      const next = newBlock();
      tail.exit = { kind: 'branch', args: [condition], targets: [after, next] };
      tail = next;
    };
    for (const statement of block.statements) {
      const args = statement.args.map(twin);
      const results = statement.results.map((result) => twins.get(result)!);
      if (statement.kind === 'locate' && isAtomic(statement.site)) {
        const service = { kind: 'earlier-value', access: statement.site, location: spin.location } as const;
        tail.statements.push({
          kind: 'service',
          service,
          args: [ONE, args[0], args[1]],
          results: [results[0]],
        });
        giveUpIf(apply('eq', results[0], 0));
        regions.add(statement.site.region);
      } else if (statement.kind === 'store' && statement.changes) {
        giveUpIf(apply('ne', load(`${args[1].type}.load`, args[0]), args[1]));
      } else if (statement.kind === 'set' || statement.kind === 'call') {
        tail.statements.push({ ...statement, args, results });
      } else if (!isBookkeeping(statement)) {
        tail.exit = jumpTo(after);
        return;
      }
    }
    const { exit } = block;
    const targets = exit.targets.map((next) => (next === header ? again : (copies.get(next) ?? after)));
    tail.exit = exit.kind === 'stop' ? jumpTo(targets[0]) : { ...exit, args: exit.args.map(twin), targets };
  };
  body.forEach(copy);

  const [round, state, lastState] = [register('i32'), register('i64'), register('i64')];
  for (const [original, each] of twins)
    if (live.has(original)) start.statements.push(assignment(each, original));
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

  if (!reversePostorder([start], (block) => (block === after ? [] : block.exit.targets)).includes(report))
    return null;
  for (const region of regions) region.awaited = true;
  return regions.size ? start : null;
}

/** What an iteration tells the machine, rather than does. */
function isBookkeeping(statement: Statement): boolean {
  if (statement.kind === 'store') return statement.args[0].lifetime < LIFETIME.moment;
  return (
    statement.kind === 'service' &&
    [
      'atomic',
      'atomic-change',
      'fence',
      'undefined-use',
      'undefined-bits',
      'member-overrun',
      'misaligned',
    ].includes(statement.service.kind)
  );
}
