// Holds the race checker against the definition: random kernels, and happens-before as a plain graph of all events.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runKernel } from './testing/run-kernel.ts';

const [GROUPS, SIZE, SUB_GROUP] = [2, 4, 2];
const ITEMS = [...Array(GROUPS * SIZE).keys()];
const FLAGS = { local: 1, global: 2 };
const SCOPES = { sub_group: SUB_GROUP, work_group: SIZE, device: GROUPS * SIZE };

const few = fc.uniqueArray(fc.constantFrom(...ITEMS), { minLength: 1, maxLength: 3 });
const flags = fc.integer({ min: 1, max: 3 });
const order = fc.constantFrom('relaxed', 'acquire', 'release', 'acq_rel', 'acq_rel');
const access = (kinds: string[]) =>
  fc.record({
    kind: fc.constantFrom(...kinds),
    space: fc.constantFrom('local', 'global', 'global'),
    word: fc.nat(1),
    byte: fc.option(fc.nat(1), { freq: 2 }),
    who: few,
  });
const plain = access(['read', 'read', 'write']);
const barrier = fc.record({ kind: fc.constant('barrier'), flags });
const subGroupBarrier = fc.record({ kind: fc.constant('sub_group_barrier'), flags });
const ticket = fc.record({ kind: fc.constant('ticket'), order, who: fc.oneof(few, fc.constant(ITEMS)) });
const fence = fc.record({
  kind: fc.constant('fence'),
  order,
  scope: fc.constantFrom(...Object.keys(SCOPES)),
  who: fc.constant(ITEMS),
});

function statementOf(step, index: number): string {
  const { kind, space, word, byte } = step;
  if (kind.endsWith('barrier')) return `${kind}(${step.flags});`;
  const array = space === 'local' ? 'tile' : 'data';
  const place =
    byte === null || kind === 'atomic'
      ? `${array}[${word}]`
      : `((${space} char *)${array})[${4 * word + byte}]`;
  const action = {
    read: `sum += ${place}`,
    write: `${place} = 1`,
    atomic: `atomic_inc(&${place})`,
    ticket: `tickets[${index * ITEMS.length} + gid] = atomic_fetch_add_explicit(counter, 1, memory_order_${step.order})`,
    fence: `atomic_work_item_fence(${FLAGS.global}, memory_order_${step.order}, memory_scope_${step.scope})`,
  }[kind];
  return `if (${step.who.reduce((mask, item) => mask | (1 << item), 0)} >> gid & 1) ${action};`;
}

/** Step `i` is on line `i + 2`. */
function sourceOf(steps): string {
  const head =
    'kernel void k(global int *data, global atomic_int *counter, global int *tickets) { local int tile[2];';
  const start =
    'int gid = get_global_id(0), sum = 0; if (get_local_id(0) < 2) tile[get_local_id(0)] = 0; barrier(1);';
  return [`${head} ${start}`, ...steps.map(statementOf), '}'].join('\n');
}

const together = (a, b, span: number) => Math.floor(a.item / span) === Math.floor(b.item / span);
const releases = ({ order }) => order === 'release' || order === 'acq_rel';
const acquires = ({ order }) => order === 'acquire' || order === 'acq_rel';

/** The pairs of lines that race, given the tickets that the run handed out. */
function racesIn(steps, tickets: Int32Array): Set<string> {
  const events = steps.flatMap((step, index) =>
    (step.who ?? ITEMS).map((item) => ({
      ...step,
      index,
      item,
      ticket: tickets[index * ITEMS.length + item],
    })),
  );
  const ticketsOf = (event, side: number) =>
    events.filter(
      (other) =>
        other.kind === 'ticket' && other.item === event.item && (other.index - event.index) * side >= 0,
    );
  const synchronizes = (a, b) => {
    if (!releases(a) || !acquires(b)) return false;
    if (![a, b].every(({ scope = 'device' }) => together(a, b, SCOPES[scope]))) return false;
    const [writes, reads] = [
      a.kind === 'fence' ? ticketsOf(a, 1) : [a],
      b.kind === 'fence' ? ticketsOf(b, -1) : [b],
    ];
    return writes.some((write) => reads.some((read) => write.ticket < read.ticket));
  };
  const follows = (space: string) => (a, b) => {
    if (a.item === b.item && a.index < b.index) return true;
    if (!a.kind.endsWith('barrier')) return space === 'global' && synchronizes(a, b);
    return (
      a.index === b.index &&
      (a.flags & FLAGS[space]) !== 0 &&
      together(a, b, a.kind === 'barrier' ? SIZE : SUB_GROUP)
    );
  };
  const precedes = (a, b) => {
    const after = new Set([a]);
    for (const from of after) for (const to of events) if (follows(a.space)(from, to)) after.add(to);
    return after.has(b);
  };
  const bytes = ({ kind, byte }) => (byte === null || kind === 'atomic' ? 15 : 1 << byte);
  const conflict = (a, b) =>
    a.space &&
    a.space === b.space &&
    a.item < b.item &&
    a.word === b.word &&
    bytes(a) & bytes(b) &&
    (a.space === 'global' || together(a, b, SIZE)) &&
    (a.kind !== b.kind || a.kind === 'write');
  const racing = events.flatMap((a) =>
    events.filter((b) => conflict(a, b) && !precedes(a, b) && !precedes(b, a)).map((b) => [a, b]),
  );
  return new Set(
    racing.map((pair) =>
      pair
        .map(({ index }) => index + 2)
        .sort()
        .join(),
    ),
  );
}

const RUNS = Number(process.env.ORACLE_RUNS ?? 120);

test.each([
  ['barriers', [plain, plain, barrier]],
  ['relaxed atomics', [plain, access(['atomic']), barrier]],
  ['sub-group barriers', [plain, plain, subGroupBarrier, barrier]],
  ['release, acquire and fences', [plain, plain, ticket, ticket, fence, barrier]],
])(
  'RACE-1: with %s, a race is reported exactly when there is one',
  (_, kinds) => {
    const schedule = fc.record({
      itemOrder: fc.nat(9),
      resident: fc.integer({ min: 1, max: 2 }),
      turn: fc.option(fc.nat(9)),
    });
    const verdicts = new Set();
    const property = fc.property(
      fc.array(fc.oneof(...kinds), { minLength: 3, maxLength: 7 }),
      schedule,
      (steps, { turn, ...orders }) => {
        const tickets = new Int32Array(steps.length * ITEMS.length);
        const { faults } = runKernel(sourceOf(steps), [new Int32Array(2), new Int32Array(1), tickets], {
          ...orders,
          global: ITEMS.length,
          local: SIZE,
          subGroupSize: SUB_GROUP,
          slice: 1,
          choose: turn === null ? undefined : (count) => (turn = (turn * 5 + 3) % 64) % count,
        });
        const expected = racesIn(steps, tickets);
        const reported = faults.map(({ location, earlier }) =>
          [location.line, earlier.location.line].sort().join(),
        );
        expect(
          reported.filter((lines) => !expected.has(lines)),
          sourceOf(steps),
        ).toEqual([]);
        expect(reported.length > 0, sourceOf(steps)).toBe(expected.size > 0);
        verdicts.add(expected.size > 0);
      },
    );
    fc.assert(property, { seed: 1, numRuns: RUNS });
    expect(verdicts.size).toBe(2);
  },
  600_000,
);
