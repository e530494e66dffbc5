// What every loop needs: fuel, so that it can be interrupted; a count, where a barrier must know its iteration;
// and, where it may be waiting for another work-item, a test of whether it is getting anywhere.

import type { Location } from '../../trace/location.ts';
import type { AccessSite, KernelTables, MemoryObject, Stop } from '../kernel.ts';
import { CONTROL } from '../layout.ts';
import { flood, liveness, type Loop, loopsIn, predecessorsIn } from './flow.ts';
import {
  assignment,
  type Block,
  type Expr,
  forEachRegister,
  INPUT,
  jumpTo,
  newBlock,
  type Register,
  register,
  type Statement,
} from './ir.ts';
import { keyOf } from './meetings.ts';
import { add, apply, freshHash, load, long, mix, ZERO } from './operations.ts';
import { isAtomic } from './regions.ts';
import { rehearse } from './rehearsal.ts';
import { definitionsIn } from './simplify.ts';
import { checkSize } from './too-large.ts';

export const ONE_STEP = 2 ** 32;

export function meets({ exit }: Block): boolean {
  return exit.kind === 'stop' && 'subGroup' in exit.stop;
}

export function instrumentLoops(blocks: Block[], tables: KernelTables): void {
  const loops: Loop[] = [];
  let size = 0;
  for (const loop of loopsIn(blocks)) {
    checkSize(tables, (size += loop.body.size));
    loops.push(loop);
  }
  if (!loops.length) return;
  const { liveIn } = liveness(blocks);
  const predecessors = predecessorsIn(blocks);
  // Every loop is looked at before any is changed.
  const plans = loops.map((loop) => {
    const live = liveIn.get(loop.header)!;
    const location = loop.header.loop ?? tables.entry.function.location;
    const polling = pollingIn(loop, live);
    const spin = polling && spinStop(loop, polling, tables.objects, location);
    const before = newBlock();
    const rehearsal = spin && rehearse(loop, polling.carried, live, spin, before);
    return { loop, location, polling, spin, before, rehearsal, counted: canSkipMeetings(loop) };
  });
  for (const { loop, location, polling, spin, before, rehearsal, counted } of plans) {
    const { header, latches, body } = loop;
    const again = newBlock();
    const outside = predecessors.get(header)!.filter((block) => !body.has(block));
    redirect(outside, header, rehearsal ?? before);
    redirect(latches, header, again);
    before.exit = jumpTo(header);
    if (counted) countIterations(loop, before, again);
    const tail = polling ? watchForSpin(loop, polling, before, again, spin!) : again;
    tail.statements.push(assignment(INPUT.budget, add(INPUT.budget, -ONE_STEP)));
    stopIf(tail, apply('lt_s', INPUT.budget, 0), { kind: 'yield', location }, header);
  }
}

function redirect(blocks: Block[], from: Block, to: Block): void {
  for (const { exit } of blocks) exit.targets = exit.targets.map((target) => (target === from ? to : target));
}

function stopIf(block: Block, condition: Expr, stop: Stop, next: Block): void {
  const stopping: Block = { statements: [], exit: { kind: 'stop', stop, args: [ZERO], targets: [next] } };
  block.exit = { kind: 'branch', unlikely: true, args: [condition], targets: [stopping, next] };
}

/** Otherwise work-items that have met equally often are in the same iteration. */
function canSkipMeetings({ header, latches, body }: Loop): boolean {
  if (![...body].some(meets)) return false;
  const unmet = flood([header], (block) =>
    meets(block) ? [] : block.exit.targets.filter((next) => body.has(next)),
  );
  return latches.some((latch) => unmet.has(latch) && !meets(latch));
}

/** WG-1: all must reach a barrier on the same iteration. */
function countIterations({ body }: Loop, before: Block, again: Block): void {
  const count = register('i32');
  before.statements.push(assignment(count, ZERO));
  again.statements.push(assignment(count, add(count, 1)));
  for (const { exit } of [...body].filter(meets)) exit.args = [apply('xor', exit.args[0], keyOf([count]))];
}

/** All that decides what an iteration does. */
interface Polling {
  /** Registers that bring a value from the iteration before. */
  carried: Register[];
  /** Statements whose result comes from memory or from the machine. */
  inputs: Set<Statement>;
}

function sharedRead(statement: Statement): AccessSite | null {
  const site = statement.kind === 'set' ? statement.reads : undefined;
  return site && site.region.kind !== 'private' && site.region.kind !== 'table' ? site : null;
}

/** Null unless the loop looks as if it could be waiting. */
function pollingIn({ body }: Loop, live: Set<Register>): Polling | null {
  const definitions = definitionsIn(body);
  const relevant = new Set<Register>();
  const inputs = new Set<Statement>();
  const follow = (users: { args: Expr[] }[]): void => {
    for (let user = users.pop(); user; user = users.pop()) {
      for (const arg of user.args) {
        forEachRegister(arg, (used) => {
          if (used.role === 'taint' || relevant.has(used)) return;
          relevant.add(used);
          for (const statement of definitions.get(used) ?? []) {
            if (isInput(statement)) inputs.add(statement);
            users.push(statement);
          }
        });
      }
    }
  };
  follow([...body].map((block) => block.exit));
  if (!inputs.size) return null;
  // What the loop stores may be what it reads next.
  follow([...body].flatMap((block) => block.statements.filter(({ kind }) => kind === 'store')));
  const carried = [...relevant].filter((used) => live.has(used) && definitions.has(used));
  const reads = [...inputs].flatMap((statement) => sharedRead(statement) ?? []);
  const polls = reads.some((site) => site.volatile || isAtomic(site));
  return polls || (reads.length > 0 && carried.length === 0) ? { carried, inputs } : null;
}

function isInput({ kind, args: [value] }: Statement): boolean {
  return kind === 'service' || (kind === 'set' && value.kind === 'load' && !value.fixed);
}

function spinStop(
  { body }: Loop,
  { inputs }: Polling,
  objects: MemoryObject[],
  location: Location,
): Stop & { kind: 'spin' } {
  const reads = [...inputs].flatMap((statement) => sharedRead(statement) ?? []);
  const site = reads.find(isAtomic) ?? reads.at(0);
  return {
    kind: 'spin',
    meets: [...body].some(meets),
    name: objects.find((object) => object.region === site?.region)?.name ?? null,
    local: site?.region.kind === 'local',
    location: site?.location ?? location,
  };
}

/** An iteration that reads what the last one read, and leaves what it left, will be repeated until memory changes. */
function watchForSpin(
  { body }: Loop,
  { carried, inputs }: Polling,
  before: Block,
  again: Block,
  stop: Stop,
): Block {
  const [hash, lastHash, same] = [register('i64'), register('i64'), register('i32')];
  before.statements.push(assignment(hash, freshHash()), assignment(lastHash, long(0)));
  for (const block of body) {
    block.statements = block.statements.flatMap((statement) =>
      inputs.has(statement) ? [statement, assignment(hash, mix(hash, statement.results[0]))] : [statement],
    );
  }
  const state = [...carried, load('i32.load', ZERO, CONTROL.changes)].reduce<Expr>(mix, hash);
  again.statements.push(
    assignment(hash, state),
    assignment(same, apply('eq', hash, lastHash)),
    assignment(lastHash, hash),
    assignment(hash, freshHash()),
  );
  const tail = newBlock();
  stopIf(again, same, stop, tail);
  return tail;
}
