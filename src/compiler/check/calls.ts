// Calls to the user's functions and blocks, and the choice between those and a built-in of the same name.

import { dominates, NO_FIT, rank } from '../builtins/ranking.ts';
import { isBuiltin } from '../builtins/resolve.ts';
import { ABANDONED } from '../diagnostics.ts';
import type { ExpressionSyntax } from '../parse/syntax.ts';
import type { Token } from '../token.ts';
import type { Expression } from '../tree.ts';
import { sameType, typeName, type Type } from '../types.ts';
import { callBuiltin, callNode, passArguments, resolve } from './builtin-calls.ts';
import type { Checker, DeclaredFunction } from './checker.ts';
import { undeclared } from './names.ts';
import { requireCount, SPECIAL_CALLS } from './special-calls.ts';
import { isNull, quoted, requireComplete, spaceContains, valueOf } from './values.ts';

export function call(checker: Checker, syntax: ExpressionSyntax & { kind: 'call' }): Expression {
  let { callee } = syntax;
  while (callee.kind === 'group') callee = callee.inner;
  const { at } = callee;
  const binding = callee.kind === 'name' ? checker.lookup(at.text) : null;
  if (binding === null || (binding && binding.kind !== 'function'))
    return callBlock(checker, callee, syntax.args);

  const builtin = isBuiltin(at.text, checker.options.version);
  const special = SPECIAL_CALLS.get(at.text);
  if (!binding && !builtin) undeclared(checker, at, true);
  if (!binding && special) return special(checker, at, syntax.args);
  const args = values(checker, syntax.args);
  if (!binding || (builtin && !special && prefersBuiltin(checker, at, binding.overloads, args))) {
    return callBuiltin(checker, at, at.text, args);
  }
  const { definition, type } = chooseOverload(checker, at, binding.overloads, args);
  requireCount(checker, at, type.parameters.length, args.length);
  if (type.returns.kind !== 'void') requireComplete(checker, type.returns, at, `cannot call '${at.text}'`);
  return callNode(checker, at, definition, passArguments(checker, at, args, type.parameters), type.returns);
}

/** Reports a mistake in each of them before giving up. */
function values(checker: Checker, args: ExpressionSyntax[]): Expression[] {
  const checked = args.map((arg) => checker.recover(() => valueOf(checker, arg)));
  if (checked.every((value) => value !== null)) return checked;
  throw ABANDONED;
}

function callBlock(checker: Checker, callee: ExpressionSyntax, syntax: ExpressionSyntax[]): Expression {
  const { at } = callee;
  const block = checker.rules.operand(checker, callee);
  if (block.kind !== 'block') {
    const what = callee.kind === 'name' ? `'${at.text}'` : 'this';
    return checker.report.fail(at, `${what} has type ${quoted(block.type)}, so it cannot be called`);
  }
  const { parameters, returns } = block.type;
  requireCount(checker, at, parameters.length, syntax.length);
  const args = passArguments(checker, at, values(checker, syntax), parameters);
  return callNode(checker, at, block.function, [...block.captures, ...args], returns);
}

function ranks(checker: Checker, args: Expression[], parameters: Type[]): number[] | null {
  if (args.length !== parameters.length) return null;
  const fits = args.map((arg, i) => {
    const [from, to] = [arg.type, parameters[i]];
    const widens = from.kind === 'pointer' && to.kind === 'pointer' && from.space !== to.space;
    // Becoming generic is worse than keeping the address space, and better than any other conversion.
    if (widens && spaceContains(to.space, from.space))
      return rank({ ...from, space: to.space }, to, false) + 0.5;
    return rank(from, to, isNull(checker, arg));
  });
  return fits.includes(NO_FIT) ? null : fits;
}

/** A user's function joins the built-in's overloads. A mere declaration of one of them leaves it the built-in. */
function prefersBuiltin(
  checker: Checker,
  at: Token,
  overloads: DeclaredFunction[],
  args: Expression[],
): boolean {
  const builtin = resolve(checker, at.text, args);
  if ('error' in builtin) return false;
  const builtinRanks = ranks(checker, args, builtin.parameters) ?? [];
  return overloads.every(({ type }) => {
    const own = ranks(checker, args, type.parameters);
    const redeclares = type.parameters.every(
      (parameter, i) => builtin.parameters[i] && sameType(parameter, builtin.parameters[i]),
    );
    return !own || dominates(builtinRanks, own) || (redeclares && !checker.definitions.has(at.text));
  });
}

function chooseOverload(
  checker: Checker,
  at: Token,
  overloads: DeclaredFunction[],
  args: Expression[],
): DeclaredFunction {
  if (overloads.length === 1) return overloads[0];
  const viable = overloads.flatMap((overload) => {
    const fits = ranks(checker, args, overload.type.parameters);
    return fits ? [{ overload, fits }] : [];
  });
  const best = viable.reduce((a, b) => (dominates(b.fits, a.fits) ? b : a), viable[0]);
  if (best && viable.every((other) => other === best || dominates(best.fits, other.fits)))
    return best.overload;
  const given = `${at.text}(${args.map(({ type }) => typeName(type)).join(', ')})`;
  return checker.report.fail(
    at,
    best ? `the call ${given} fits several overloads equally` : `no overload fits the call ${given}`,
  );
}
