// Finds loops that may be waiting for another work-item, and tests whether they are getting anywhere (PROG-1, PROG-2).

import type { MemoryObject, Stop } from '../kernel.ts';
import { CONTROL } from '../layout.ts';
import type { Loop } from './flow.ts';
import {
  assignment,
  type Block,
  jumpTo,
  LIFETIME,
  newBlock,
  type Register,
  register,
  type Statement,
} from './ir.ts';
import { add, apply, freshHash, known, load, long, mix, ONE, select, ZERO } from './operations.ts';
import { stateIn, watchForCycle } from './periods.ts';
import { isAtomic } from './regions.ts';
import { rehearse } from './rehearsal.ts';
import { type Slice, Slicer } from './slices.ts';

export interface Wait {
  loop: Loop;
  stop: Stop & { kind: 'spin' };
  /** What decides the loop's end: `wide` if `overlaps`, else `narrow`. */
  narrow: Slice;
  wide: Slice;
  overlaps: Register;
  /** To be passed on the way into the loop. */
  entry: Block;
}

/**
 * Null unless the loop looks as if it could be waiting. `live` are the registers that are live at its header, `meets`
 * tells whether it has a barrier, and the wait's `entry` leads to `before`.
 */
export function findWait(
  loop: Loop,
  live: Set<Register>,
  meets: boolean,
  before: Block,
  objects: MemoryObject[],
): Wait | null {
  const slicer = new Slicer(loop, live);
  const own = slicer.slice(true);
  if (!own.inputs.length) return null;
  const test = slicer.overlap(own);
  // After a barrier the loop reads what other work-items have stored, whose addresses may not be its own.
  const overlap = meets && test.lifetime > LIFETIME.group ? ONE : test;
  const wide = known(overlap) === 0 ? own : slicer.slice(false);
  const narrow = known(overlap) ? wide : own;
  const { reads, carried } = narrow;
  const site =
    reads.find(isAtomic) ?? reads.find(({ volatile }) => volatile) ?? (carried.length ? null : reads.at(0));
  if (!site) return null;

  const name = objects.find(({ region }) => region === site.region)?.name ?? null;
  const stop = {
    kind: 'spin',
    meets,
    name,
    local: site.region.kind === 'local',
    location: site.location,
  } as const;
  const overlaps = register('i32');
  const start = (slice: Slice): Block => rehearse(slicer, slice, stop, before) ?? before;
  const entry: Block = {
    statements: [assignment(overlaps, overlap)],
    exit:
      narrow === wide
        ? jumpTo(start(wide))
        : { kind: 'branch', args: [overlaps], targets: [start(wide), start(narrow)] },
  };
  return { loop, stop, narrow, wide, overlaps, entry };
}

const CHANGES = load('i32.load', ZERO, CONTROL.changes);

const countsChange = (statement: Statement): boolean =>
  statement.kind === 'store' && statement.offset === CONTROL.changes && known(statement.args[0]) === 0;

/**
 * An iteration that starts as the last one did, and reads what it read, also stores what it stored. So it will be
 * repeated until another work-item changes memory. `again` ends each iteration; yields the block in which the next one goes on.
 */
export function watchForSpin(
  { loop, stop, narrow, wide, overlaps }: Wait,
  before: Block,
  again: Block,
): Block {
  const [hash, rest, lastHash] = [register('i64'), register('i64'), register('i64')];
  // How often the loop's own atomics have changed memory: in this iteration, and in those before.
  const [ownNow, ownBefore, same] = [register('i32'), register('i32'), register('i32')];
  const [state, wideState] = [narrow, wide].map((slice) => slice.carried.map((each) => stateIn(slice, each)));
  // The two hashes start apart, or equal inputs would cancel when they are mixed.
  const restart = (): Statement[] => [
    assignment(hash, state.reduce(mix, freshHash())),
    ...(narrow === wide ? [] : [assignment(rest, [ONE, ...wideState].reduce(mix, freshHash()))]),
    assignment(ownNow, ZERO),
  ];
  before.statements.push(...restart(), assignment(lastHash, long(0)), assignment(ownBefore, ZERO));
  const hashes = new Map([
    ...wide.inputs.map((input) => [input, rest] as const),
    ...narrow.inputs.map((input) => [input, hash] as const),
  ]);
  for (const block of loop.body) {
    block.statements = block.statements.flatMap((statement) => {
      if (countsChange(statement))
        return [assignment(ownNow, add(ownNow, apply('sub', statement.args[1], CHANGES))), statement];
      const into = hashes.get(statement);
      return into ? [statement, assignment(into, mix(into, statement.results[0]))] : [statement];
    });
  }
  const others = narrow === wide ? [] : [select(overlaps, rest, long(0))];
  // A retry that has lost twice to the same value is no wait. Round a barrier, the others' own loops change memory.
  if (!stop.meets) others.push(apply('sub', CHANGES, add(ownBefore, ownNow)));
  again.statements.push(
    assignment(hash, others.reduce(mix, hash)),
    assignment(same, apply('eq', hash, lastHash)),
    assignment(lastHash, hash),
  );
  // Work-items that meet would each find their cycle on another round.
  if (narrow.carried.length && !stop.meets) {
    const cycle = watchForCycle(hash, same);
    before.statements.push(...cycle.before);
    again.statements.push(...cycle.again);
  }
  // What a spinning work-item changes is no progress, or a group that counts its turns would never be seen to hang.
  const forget: Statement = {
    kind: 'store',
    name: 'i32.store',
    offset: CONTROL.changes,
    args: [ZERO, apply('sub', CHANGES, ownNow)],
    results: [],
  };
  const tail: Block = {
    ...newBlock(),
    statements: [assignment(ownBefore, add(ownBefore, ownNow)), ...restart()],
  };
  const spinning: Block = {
    statements: [forget, assignment(ownNow, ZERO)],
    exit: { kind: 'stop', stop, args: [ZERO], targets: [tail] },
  };
  again.exit = { kind: 'branch', unlikely: true, args: [same], targets: [spinning, tail] };
  return tail;
}
