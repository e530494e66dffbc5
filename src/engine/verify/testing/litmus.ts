// Small random litmus tests, and their outcomes by the axioms of the memory model (ATOM-1 to ATOM-4).
//
// Nothing here runs. It tries every order of each object's writes and every source for each load, and keeps those
// that agree with happens-before and with some one order of the seq_cst operations.

import fc from 'fast-check';

const operation = fc.record({
  kind: fc.constantFrom('load', 'load', 'load', 'store', 'store', 'store', 'add', 'swap', 'weak-swap'),
  cell: fc.nat(1),
  order: fc.constantFrom('relaxed', 'relaxed', 'paired', 'seq_cst'),
  /** The order of a fence before it. */
  fence: fc.constantFrom(null, null, null, 'acq_rel', 'seq_cst'),
});

/** A work-item's second operation is mostly on the other cell, since that is where weak outcomes show. */
const thread = fc
  .tuple(operation, operation, fc.nat(5))
  .map(([first, second, roll]) => [
    { ...first, fence: null },
    roll ? { ...second, cell: 1 - first.cell } : second,
  ]);

export const litmusTests = fc.record({
  local: fc.constantFrom('[1]', '[3]'),
  threads: fc.oneof(
    { weight: 3, arbitrary: fc.tuple(thread, thread) },
    {
      weight: 1,
      arbitrary: fc.tuple(
        thread,
        thread,
        operation.map((only) => [{ ...only, fence: null }]),
      ),
    },
  ),
});

type Sample = typeof litmusTests extends fc.Arbitrary<infer Value> ? Value : never;

interface Event {
  thread: number;
  kind: string;
  cell: number;
  order: string;
  /** What it stores or adds, and where it keeps its result. */
  slot: number;
}

const isSwap = ({ kind }: Event) => kind.endsWith('swap');

function codeOf({ kind, cell, order, slot }: Event) {
  const paired = { load: 'acquire', store: 'release' }[kind] ?? 'acq_rel';
  const named = `memory_order_${order === 'paired' ? paired : order}`;
  const [at, result] = [`(global atomic_int *)cells + ${cell}`, `cells[${slot}]`];
  if (kind === 'fence') return `atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, ${named}, memory_scope_device);`;
  if (kind === 'load') return `${result} = atomic_load_explicit(${at}, ${named});`;
  if (kind === 'store') return `atomic_store_explicit(${at}, ${slot}, ${named});`;
  if (kind === 'add') return `${result} = atomic_fetch_add_explicit(${at}, ${slot}, ${named});`;
  const call = `atomic_compare_exchange_${kind === 'swap' ? 'strong' : 'weak'}_explicit`;
  const failure = named.replace('acq_rel', 'acquire');
  return `{ int seen = 0; ${result} = ${call}(${at}, &seen, ${slot}, ${named}, ${failure}) ? -1 : seen; }`;
}

export function writeLitmus({ threads }: Sample) {
  let slot = 2;
  const events: Event[] = threads.flatMap((operations, thread) =>
    operations.flatMap(({ kind, cell, order, fence }) => [
      ...(fence ? [{ thread, kind: 'fence', cell: -1, order: fence, slot: 0 }] : []),
      { thread, kind, cell, order, slot: slot++ },
    ]),
  );
  const lines = events.map((event) => `if (get_global_id(0) == ${event.thread}) ${codeOf(event)}`);
  const kernels = `kernel void sample(global int *cells) {\n${lines.join('\n')}\n}`;
  return { kernels, outputs: [...new Set(outcomes(events))].sort() };
}

function* permutations<T>(items: T[]): Generator<T[]> {
  if (items.length === 0) yield [];
  for (const [i, first] of items.entries())
    for (const rest of permutations(items.toSpliced(i, 1))) yield [first, ...rest];
}

function* product<T>([options, ...others]: T[][]): Generator<T[]> {
  if (!options) return yield [];
  for (const first of options) for (const rest of product(others)) yield [first, ...rest];
}

function* outcomes(events: Event[]) {
  const accesses = events.filter(({ kind }) => kind !== 'fence');
  const swaps = accesses.filter(isSwap);
  for (const succeeds of product(swaps.map(() => [true, false]))) {
    const writes = accesses.filter((each) => each.kind !== 'load' && succeeds[swaps.indexOf(each)] !== false);
    const loads = accesses.filter((each) => !writes.includes(each));
    const to = (cell: number) => writes.filter((write) => write.cell === cell);
    for (const orders of product([0, 1].map((cell) => [...permutations(to(cell))]))) {
      const values = orders.map((order) =>
        order.reduce((held, { kind, slot }) => [...held, slot + (kind === 'add' ? held.at(-1)! : 0)], [0]),
      );
      for (const sources of product(loads.map(({ cell }) => [...values[cell].keys()]))) {
        /** How many of its object's writes an access comes after, itself included. */
        const rank = (each: Event) => sources[loads.indexOf(each)] ?? orders[each.cell].indexOf(each) + 1;
        const seen = (each: Event) => values[each.cell][rank(each) - Number(writes.includes(each))];
        const mayGoSo = (swap: Event) =>
          writes.includes(swap) ? seen(swap) === 0 : seen(swap) !== 0 || swap.kind === 'weak-swap';
        if (!swaps.every(mayGoSo) || !isConsistent(events, orders, rank)) continue;
        const cells = [...values.map((held) => held.at(-1)!), 0, 0, 0, 0, 0, 0];
        for (const each of accesses.filter(({ kind }) => kind !== 'store'))
          cells[each.slot] = isSwap(each) && writes.includes(each) ? -1 : seen(each);
        yield cells.join();
      }
    }
  }
}

function isConsistent(events: Event[], orders: Event[][], rank: (access: Event) => number) {
  const writes = (each: Event) => orders[each.cell]?.includes(each) ?? false;
  const isFence = ({ kind }: Event) => kind === 'fence';
  const inOrder = (a: Event, b: Event) => a.thread === b.thread && events.indexOf(a) < events.indexOf(b);
  const withFences = (access: Event, side: (fence: Event) => boolean) =>
    [access, ...events.filter((each) => isFence(each) && side(each))].filter(
      ({ order }) => order !== 'relaxed',
    );
  const before = new Map(events.map((b) => [b, new Set(events.filter((a) => inOrder(a, b)))]));
  for (const read of events.filter((each) => !isFence(each) && each.kind !== 'store')) {
    const earlier = orders[read.cell].slice(0, rank(read) - Number(writes(read)));
    for (const [i, head] of earlier.entries()) {
      if (earlier.slice(i).some(({ kind, thread }) => kind === 'store' && thread !== head.thread)) continue;
      for (const acquire of withFences(read, (fence) => inOrder(read, fence)))
        for (const release of withFences(head, (fence) => inOrder(fence, head)))
          before.get(acquire)!.add(release);
    }
  }
  for (const known of before.values())
    for (const each of known) for (const more of before.get(each)!) known.add(more);
  const pairs = events.flatMap((a) => events.map((b) => [a, b]));
  const sameObject = pairs.filter(([a, b]) => a !== b && a.cell === b.cell && !isFence(a));
  const mayFollow = (a: Event, b: Event) => rank(a) < rank(b) || (rank(a) === rank(b) && !writes(b));
  if (events.some((each) => before.get(each)!.has(each))) return false;
  if (sameObject.some(([a, b]) => before.get(b)!.has(a) && !mayFollow(a, b))) return false;

  return [...permutations(events.filter(({ order }) => order === 'seq_cst'))].some((total) => {
    const places = (access: Event, side: (fence: Event) => boolean) =>
      withFences(access, side).flatMap((each) => (total.includes(each) ? total.indexOf(each) : []));
    if (total.some((a, i) => total.slice(i + 1).some((b) => before.get(a)!.has(b)))) return false;
    return sameObject.every(([a, b]) => {
      const published = Math.min(...places(a, (fence) => inOrder(a, fence)));
      return (
        !writes(a) || published >= Math.max(...places(b, (fence) => inOrder(fence, b))) || mayFollow(a, b)
      );
    });
  });
}
