// Integers as sums over a work-item's ids and its loop counts, with factors that are the same for a whole launch.
//
// All arithmetic is modulo 2³², as the kernel's is. Whether a sum wraps round is for the launch to find out.

import { GROUP, ITEM, LAUNCH } from '../layout.ts';
import { type Case, type Clause, type Sum, TERM, type Test } from '../patterns.ts';
import { type Expr, INPUT, type Register } from './ir.ts';
import { apply, field, isComputable, known, ONE, op, ZERO } from './operations.ts';

/** What a value is on each way that a work-item may have come. Undefined if it is no sum. */
export type Cases = readonly Case[] | undefined;

const MOST_CASES = 32;
const LARGEST_FACTOR = 100;

export const always = (sum: Sum): Cases => [{ when: [], sum }];
export const isUniform = (sum: Sum): boolean => sum.every((factor, i) => i === 0 || known(factor) === 0);

export function term(index: number, factor: Expr): Sum {
  return Array.from({ length: index + 1 }, (_, i) => (i === index ? factor : ZERO));
}

function termwise(name: string, a: Sum, b: Sum): Sum {
  return (a.length > b.length ? a : b).map((_, i) => apply(name, a[i] ?? ZERO, b[i] ?? ZERO));
}

const scale = (sum: Sum, by: Expr): Sum => sum.map((factor) => apply('mul', by, factor));

/** Both clauses as one, unless they contradict each other. */
export function both(a: Clause, b: Clause): Clause[] {
  if (!a.length || !b.length) return [a.length ? a : b];
  if (b.some((x) => a.some((y) => x.test === y.test && x.holds !== y.holds))) return [];
  return [[...a, ...b.filter((x) => !a.some((y) => x.test === y.test))]];
}

/** Applies `combine` to every way that the operands can fall together. */
export function combined(operands: Cases[], combine: (...sums: Sum[]) => Cases): Cases {
  let ways: { when: Clause; sums: Sum[] }[] = [{ when: [], sums: [] }];
  for (const cases of operands) {
    if (!cases || ways.length > MOST_CASES) return undefined;
    ways = ways.flatMap(({ when, sums }) =>
      cases.flatMap((each) => both(when, each.when).map((all) => ({ when: all, sums: [...sums, each.sum] }))),
    );
  }
  const results: Case[] = [];
  for (const { when, sums } of ways) {
    const cases = combine(...sums);
    if (!cases || results.length > MOST_CASES) return undefined;
    for (const { when: further, sum } of cases) {
      if (sum.some(({ size }) => size > LARGEST_FACTOR)) return undefined;
      for (const all of both(when, further)) results.push({ when: all, sum });
    }
  }
  return results;
}

export const plus = (a: Sum, b: Sum): Cases => always(termwise('add', a, b));

/** Each comparison as a test: whether its operands change places, and whether it is true when the test holds. */
const COMPARISONS: Record<string, [swapped: boolean, holds: boolean]> = {
  eq: [false, true],
  ne: [false, false],
  lt: [false, true],
  gt: [true, true],
  le: [true, false],
  ge: [false, false],
};

function compare(name: string, a: Sum, b: Sum): Cases {
  const [swapped, holds] = COMPARISONS[name.slice(0, 2)];
  const relation = name.endsWith('_u') ? 'lt_u' : name.endsWith('_s') ? 'lt_s' : 'eq';
  const test: Test = { relation, left: swapped ? b : a, right: swapped ? a : b };
  return [
    { when: [{ test, holds }], sum: [ONE] },
    { when: [{ test, holds: !holds }], sum: [ZERO] },
  ];
}

/** In every case the constant 0 or 1. */
export function truthOf(cases: Cases): Cases {
  return combined([cases], (sum) => {
    const value = isUniform(sum) ? known(sum[0]) : null;
    return value === null ? compare('ne', sum, [ZERO]) : always([value ? ONE : ZERO]);
  });
}

function operate(name: string, ...sums: Sum[]): Cases {
  const [a, b] = sums;
  if (sums.every(isUniform))
    return isComputable(name) ? always([op(name, ...sums.map(([value]) => value))]) : undefined;
  const short = name.slice('i32.'.length);
  if (short === 'add' || short === 'sub') return always(termwise(short, a, b));
  if (short === 'mul' && isUniform(a)) return always(scale(b, a[0]));
  if (short === 'mul' && isUniform(b)) return always(scale(a, b[0]));
  if (short === 'shl' && isUniform(b)) return always(scale(a, apply('shl', ONE, b[0])));
  if (short === 'eqz') return compare('eq', a, [ZERO]);
  return /^(eq|ne|[lg][te]_.)$/.test(short) ? compare(short, a, b) : undefined;
}

const ofLaunch = (offset: number, dimension: number): Expr => field(INPUT.launch, offset + 4 * dimension);

/** Every group is taken to have the enqueued size. */
function fieldOf(expr: Expr & { kind: 'load' }): Sum | undefined {
  const [base] = expr.args;
  const size = (dimension: number): Expr => ofLaunch(LAUNCH.enqueuedLocalSize, dimension);
  if (base === INPUT.launch || base.kind === 'object') return expr.name === 'i32.load' ? [expr] : undefined;
  if (base === INPUT.item) {
    if (expr.offset !== ITEM.linearId) return term(TERM.localId + (expr.offset - ITEM.localId) / 2, ONE);
    return [...Array<Expr>(TERM.localId).fill(ZERO), ONE, size(0), apply('mul', size(0), size(1))];
  }
  for (let d = 0; base === INPUT.group && d < 3; d++) {
    if (expr.offset === GROUP.id + 4 * d) return term(TERM.groupId + d, ONE);
    if (expr.offset === GROUP.localSize + 4 * d) return [size(d)];
    if (expr.offset === GROUP.firstGlobalId + 4 * d)
      return term(TERM.groupId + d, size(d)).with(0, ofLaunch(LAUNCH.globalOffset, d));
  }
  return undefined;
}

export function casesOf(expr: Expr, registers: ReadonlyMap<Register, Cases>): Cases {
  if (expr.type !== 'i32' || expr.kind === 'object') return undefined;
  if (expr.kind === 'constant') return always([expr]);
  if (expr.kind === 'register') return registers.get(expr);
  if (expr.kind === 'load') {
    const sum = expr.fixed ? fieldOf(expr) : undefined;
    return sum && always(sum);
  }
  const operands = expr.args.map((arg) => casesOf(arg, registers));
  if (expr.name !== 'select') return combined(operands, (...sums) => operate(expr.name, ...sums));
  const [yes, no, condition] = operands;
  if (operands.every((cases) => cases?.length === 1 && isUniform(cases[0].sum)))
    return combined(operands, (...sums) => operate(expr.name, ...sums));
  return combined([truthOf(condition)], ([truth]) => (known(truth) ? yes : no));
}
