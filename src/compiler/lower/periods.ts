// A wait that polls on every nth turn comes back to the same state only after several rounds.

import { assignment, type Expr, type Register, register, type Statement } from './ir.ts';
import { add, and, apply, constant, freshHash, long, mix, not, or, select, ZERO } from './operations.ts';
import type { Slice } from './slices.ts';

const LONGEST_PERIOD = 2 ** 20;

/** The constant that an operation takes as its second operand, if that is positive. Else 0. */
function operandOf(expr: Expr, name: RegExp): number {
  const operand = expr.kind === 'operation' && name.test(expr.name) ? expr.args[1] : null;
  return operand?.kind === 'constant' ? Math.max(0, Number(operand.value)) : 0;
}

/** All that a slice can tell of a register that it carries: of a count that is only ever divided, the remainder. */
export function stateIn({ statements, branches }: Slice, carried: Register): Expr {
  const counts = new Set<Expr>([carried]);
  const isCount = (expr: Expr): boolean =>
    counts.has(expr) || ('args' in expr && operandOf(expr, /^i..\.add$/) > 0 && isCount(expr.args[0]));
  const steps = new Set<Statement>();
  for (let before = -1; before !== steps.size;) {
    before = steps.size;
    for (const statement of statements) {
      if (statement.kind !== 'set' || !isCount(statement.args[0])) continue;
      steps.add(statement);
      counts.add(statement.results[0]);
    }
  }
  const divisors = new Set<number>();
  const isBlind = (expr: Expr): boolean => {
    if (!('args' in expr)) return !counts.has(expr);
    const mask = operandOf(expr, /^i..\.and$/);
    const divisor = mask ? 2 ** Math.ceil(Math.log2(mask + 1)) : operandOf(expr, /^i..\.rem_/);
    return divisor && isCount(expr.args[0]) ? Boolean(divisors.add(divisor)) : expr.args.every(isBlind);
  };
  const users = [...statements].filter((each) => !steps.has(each));
  if (![...users, ...[...branches].map(({ exit }) => exit)].every(({ args }) => args.every(isBlind)))
    return carried;
  const period = [...divisors].reduce((product, divisor) => product * divisor, 1);
  if (!divisors.size || period > LONGEST_PERIOD) return carried;
  // The remainder of a negative count is another.
  return select(apply('lt_s', carried, 0), carried, apply('rem_u', carried, constant(carried.type, period)));
}

/**
 * Sets `same` when the `hash` of each round has gone through one sequence twice in a row. The round that a sequence
 * ends with is picked afresh at each power of two, as in Brent's search for a cycle.
 */
export function watchForCycle(hash: Register, same: Register): { before: Statement[]; again: Statement[] } {
  const [mark, sequence, last] = [register('i64'), register('i64'), register('i64')];
  const [rounds, ends, picks] = [register('i32'), register('i32'), register('i32')];
  return {
    before: [assignment(rounds, ZERO), ...[mark, sequence, last].map((each) => assignment(each, long(0)))],
    again: [
      assignment(sequence, mix(sequence, hash)),
      assignment(ends, apply('eq', hash, mark)),
      assignment(same, or(same, and(ends, apply('eq', sequence, last)))),
      assignment(picks, not(and(rounds, add(rounds, 1)))),
      assignment(rounds, add(rounds, 1)),
      assignment(mark, select(picks, hash, mark)),
      assignment(last, select(ends, sequence, last)),
      assignment(sequence, select(or(ends, picks), freshHash(), sequence)),
      assignment(last, select(picks, long(0), last)),
    ],
  };
}
