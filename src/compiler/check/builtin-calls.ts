// Calls to the built-ins that the table describes.

import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import { resolveBuiltin, type Builtin, type Resolution } from '../builtins/resolve.ts';
import { locate, type Token } from '../token.ts';
import type { Expression, FunctionDefinition } from '../tree.ts';
import type { Type } from '../types.ts';
import type { Checker } from './checker.ts';
import { assignable, isNull } from './values.ts';

export function resolve(checker: Checker, name: string, args: Expression[]): Resolution {
  const types = args.map(({ type }) => type);
  const nulls = args.map((arg) => isNull(checker, arg));
  return resolveBuiltin(name, types, checker.options.version, nulls);
}

export function passArguments(
  checker: Checker,
  at: Token,
  args: Expression[],
  parameters: Type[],
): Expression[] {
  return args.map((arg, i) => {
    const where = { ...at, location: arg.location };
    return assignable(checker, arg, parameters[i], where, `for argument ${i + 1} of '${at.text}'`);
  });
}

export function callNode(
  checker: Checker,
  at: Token,
  callee: FunctionDefinition,
  args: Expression[],
  type: Type,
): Expression {
  const { function: caller, facts } = checker.frame;
  caller.callees.add(callee);
  if (!facts.calls.has(callee)) facts.calls.set(callee, at);
  return { kind: 'call', type, location: locate(at), callee, args };
}

export function intrinsicNode(
  checker: Checker,
  at: Token,
  name: string,
  args: Expression[],
  type: Type,
): Expression {
  checker.frame.function.intrinsics.add(name);
  return { kind: 'intrinsic', type, location: locate(at), name, args };
}

export function callBuiltin(checker: Checker, at: Token, name: string, given: Expression[]): Expression {
  const builtin = resolve(checker, name, given);
  if ('error' in builtin) return checker.report.fail(at, builtin.error);
  const args = passArguments(checker, at, given, builtin.parameters);
  if (!builtin.intrinsic)
    return callNode(checker, at, checker.rules.libraryFunction(builtin), args, builtin.result);
  if (mayHaveGroupScope(builtin, args)) checker.frame.facts.usesGroupScope = true;
  return intrinsicNode(checker, at, name, args, builtin.result);
}

function mayHaveGroupScope({ overload }: Builtin, args: Expression[]): boolean {
  if (overload.parameters.at(-1)?.type !== 'memory_scope') return false;
  const scope = args[args.length - 1];
  const { memory_scope_device: device, memory_scope_all_devices: all } = ENUMERATORS;
  return scope.kind !== 'integer' || ![device, all].includes(Number(scope.value));
}
