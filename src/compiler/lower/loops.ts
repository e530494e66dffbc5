// What every loop needs: fuel, so that it can be interrupted; a count, where a barrier must know its iteration;
// and, where it may be waiting for another work-item, a test of whether it is getting anywhere.

import type { KernelTables, Stop } from '../kernel.ts';
import { flood, liveness, type Loop, loopsIn, predecessorsIn } from './flow.ts';
import { assignment, type Block, type Expr, INPUT, jumpTo, newBlock, register } from './ir.ts';
import { meetingKey } from './meetings.ts';
import { add, apply, ZERO } from './operations.ts';
import { checkSize } from './too-large.ts';
import { findWait, watchForSpin } from './waits.ts';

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
    const location = loop.header.loop ?? tables.entry.function.location;
    const before = newBlock();
    const wait = findWait(loop, liveIn.get(loop.header)!, [...loop.body].some(meets), before, tables.objects);
    return { loop, location, before, wait, counted: canSkipMeetings(loop) };
  });
  for (const { loop, location, before, wait, counted } of plans) {
    const { header, latches, body } = loop;
    const again = newBlock();
    const outside = predecessors.get(header)!.filter((block) => !body.has(block));
    redirect(outside, header, wait?.entry ?? before);
    redirect(latches, header, again);
    before.exit = jumpTo(header);
    if (counted) countIterations(loop, before, again);
    const tail = wait ? watchForSpin(wait, before, again) : again;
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
  for (const { exit } of [...body].filter(meets))
    exit.args = [apply('xor', exit.args[0], meetingKey([count]))];
}
