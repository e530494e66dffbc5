// Proves that each work-item of a one-dimensional launch keeps to its own element of a buffer, as in `y[i] += x[i]`.
// No race is possible there, so none is looked for.

import { type Expr, INPUT, LIFETIME, type Register, type Statement } from './ir.ts';
import { keyOf, known, substitute } from './operations.ts';
import { GLOBAL_ID_TERMS } from './work-items.ts';

/** A sum: factors by the key of what they multiply, which for the constant is ''. */
type Terms = Map<string, number>;

const ID_KEYS = GLOBAL_ID_TERMS.map(keyOf);

function isOfLaunch(expr: Expr): boolean {
  return (
    expr.lifetime <= LIFETIME.group &&
    expr !== INPUT.group &&
    (!('args' in expr) || expr.args.every(isOfLaunch))
  );
}

/** False unless the expression is linear in the global id and in what is the same for the whole launch. */
function addTerms(terms: Terms, expr: Expr, factor: number): boolean {
  if (expr.kind === 'operation' && expr.args.length === 2) {
    const [left, right] = expr.args;
    const [a, b] = expr.args.map(known);
    if (expr.name === 'i32.add') return addTerms(terms, left, factor) && addTerms(terms, right, factor);
    if (expr.name === 'i32.sub') return addTerms(terms, left, factor) && addTerms(terms, right, -factor | 0);
    if (expr.name === 'i32.shl' && b !== null) return addTerms(terms, left, factor << b);
    if (expr.name === 'i32.mul' && (a ?? b) !== null)
      return addTerms(terms, a === null ? left : right, Math.imul(factor, (a ?? b)!));
  }
  if (expr.lifetime > LIFETIME.item) return false;
  const key = expr.kind === 'constant' ? '' : keyOf(expr);
  terms.set(key, ((terms.get(key) ?? 0) + Math.imul(factor, known(expr) ?? 1)) | 0);
  return ID_KEYS.includes(key) || isOfLaunch(expr);
}

/** A huge stride could wrap round the 32 bits of an offset with no access out of bounds to show it. */
const LONGEST_STRIDE = 2 ** 12;

/** `accesses` are all those to one region. `lasting` has the registers that a work-item sets only once. */
export function keepToOwnElements(
  accesses: (Statement & { kind: 'locate' | 'reach' })[],
  lasting: Map<Register, Expr>,
): boolean {
  const shapes = new Set<string>();
  let [stride, first, end] = [0, Infinity, -Infinity];
  for (const { kind, args, site } of accesses) {
    const terms: Terms = new Map();
    if (
      kind === 'reach' ||
      !addTerms(
        terms,
        substitute(args[1], (used) => lasting.get(used)),
        1,
      )
    )
      return false;
    stride = terms.get(ID_KEYS[0]) ?? 0;
    if (terms.get(ID_KEYS[1]) !== stride) return false;
    first = Math.min(first, terms.get('') ?? 0);
    end = Math.max(end, (terms.get('') ?? 0) + site.size);
    terms.delete('');
    shapes.add([...terms].sort().join());
  }
  return shapes.size === 1 && end - first <= Math.abs(stride) && Math.abs(stride) <= LONGEST_STRIDE;
}
