// What a name or a literal stands for in an expression, and how a block captures a variable (DEV-16).

import { builtinNames } from '../../spec/builtins/functions.ts';
import { predefinedMacro, predefinedMacros } from '../../spec/builtins/macros.ts';
import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import { convertScalar } from '../arithmetic.ts';
import { isBuiltin } from '../builtins/resolve.ts';
import { ABANDONED, didYouMean, lineOf } from '../diagnostics.ts';
import { readBytes } from '../literals.ts';
import { NO_PIPES } from '../refusals.ts';
import { locate, type Token } from '../token.ts';
import type { Place, Variable } from '../tree.ts';
import { BOOL, CHAR, INT, LONG, pointerTo, UINT, ULONG, type ScalarType, type Type } from '../types.ts';
import { newVariable, type Binding, type Checker, type Frame, type Lvalue, type Operand } from './checker.ts';
import { address, constant, dereference, load, placeOf } from './nodes.ts';
import { allocate } from './static-data.ts';

type VariableBinding = Binding & { kind: 'variable' };

export function lvalue(place: Place, from: Partial<Omit<Lvalue, 'kind' | 'type' | 'place'>> = {}): Lvalue {
  const { const: isConst = false, volatile = false, frozen = null } = from;
  return { kind: 'lvalue', type: place.type, place, const: isConst, volatile, frozen };
}

export function stringBytes(checker: Checker, parts: Token[]): number[] {
  return parts.flatMap((part) => readBytes(part, checker.report));
}

export function stringLiteral(checker: Checker, bytes: ArrayLike<number>, at: Token): Lvalue {
  const type: Type = { kind: 'array', element: CHAR, length: bytes.length + 1 };
  const variable = newVariable(at, 'a string literal', type, 'constant');
  allocate(checker, variable, at).bytes.set(bytes);
  checker.frame.function.statics.add(variable);
  return lvalue(placeOf(variable, locate(at)));
}

export function named(checker: Checker, at: Token): Operand {
  const { report } = checker;
  const name = at.text;
  if (name === 'true' || name === 'false') return constant(BigInt(name === 'true'), BOOL, locate(at));
  const binding = checker.lookup(name);
  if (!binding && (name === '__func__' || name === '__FUNCTION__')) {
    return stringLiteral(checker, new TextEncoder().encode(checker.frame.function.name), at);
  }
  if (binding ? binding.kind === 'function' : isBuiltin(name, checker.options.version)) {
    return report.fail(
      at,
      `'${name}' is a function, and OpenCL C has no function pointers; call it as ${name}(...)`,
    );
  }
  switch (binding?.kind) {
    case undefined:
      return undeclared(checker, at, false);
    case 'variable':
      return variableIn(checker, checker.frame, binding, at);
    case 'enumerator': {
      // With this scope, the size of a sub-group decides what is ordered (ATOM-5).
      if (name === 'memory_scope_sub_group') checker.frame.function.intrinsics.add(name);
      const holds = (type: ScalarType): boolean => convertScalar(binding.value, type) === binding.value;
      return constant(binding.value, [INT, UINT, LONG].find(holds) ?? ULONG, locate(at));
    }
    case 'block':
      if (binding.owner && binding.owner !== checker.frame) {
        report.fail(
          at,
          `a block cannot capture the block variable '${name}'; declare it at program scope (DEV-17)`,
        );
      }
      report.countCopies(at, binding.block.captures.length);
      return binding.block;
    case 'typedef':
      return report.fail(at, `'${name}' is a type, but a value is needed here`);
    default:
      throw ABANDONED;
  }
}

export function undeclared(checker: Checker, at: Token, called: boolean): never {
  const name = at.text;
  const { version } = checker.options;
  const later = checker.definitions.get(name);
  // Once is enough for each name in a scope.
  checker.markFaulty(name);
  if (isBuiltin(name, 300) || predefinedMacro(name, 300) || Object.hasOwn(ENUMERATORS, name)) {
    checker.requireModern(at, `'${name}'`);
  }
  if (/^(\w+_)?(read|write)_pipe$|^get_pipe_/.test(name)) checker.report.fail(at, NO_PIPES);
  if (later)
    checker.report.fail(at, `'${name}' is defined on ${lineOf(later, at)}; move it up, or declare it above`);
  const candidates = called
    ? [...checker.namesInScope('function', 'block'), ...builtinNames()]
    : [
        ...checker.namesInScope('variable', 'enumerator'),
        ...predefinedMacros(version).keys(),
        ...Object.keys(ENUMERATORS),
      ];
  return checker.report.fail(
    at,
    `${called ? 'function ' : ''}'${name}' is not declared${didYouMean(name, candidates)}`,
  );
}

function variableIn(checker: Checker, frame: Frame, binding: VariableBinding, at: Token): Lvalue {
  const { variable, owner } = binding;
  const location = locate(at);
  if (!owner) {
    frame.function.statics.add(variable);
    if (!variable.data && !checker.linkage.awaited.has(variable)) checker.linkage.awaited.set(variable, at);
  }
  if (!owner || owner === frame) return lvalue(placeOf(variable, location), binding);
  if (!frame.parent) throw ABANDONED;

  const { parameter } = frame.captures.get(variable) ?? capture(checker, frame, frame.parent, binding, at);
  const copy = placeOf(parameter, location);
  if (variable.type.kind === 'array' && parameter.type.kind === 'pointer') {
    return lvalue(dereference(load(copy), parameter.type, location), binding);
  }
  return lvalue(copy, {
    const: true,
    frozen: `a block has only a constant copy of '${variable.name}' (DEV-16)`,
  });
}

/** An array is captured as a pointer to it, and anything else as a copy. */
function capture(
  checker: Checker,
  frame: Frame,
  parent: Frame,
  binding: VariableBinding,
  at: Token,
): { parameter: Variable } {
  const { variable } = binding;
  const { place, type } = variableIn(checker, parent, binding, at);
  if (type.kind === 'atomic') {
    checker.report.fail(
      at,
      `a block would get a copy of the atomic '${variable.name}'; capture a pointer to it`,
    );
  }
  const value = type.kind === 'array' ? address(place, pointerTo(type, place.space)) : load(place);
  const captured = { parameter: newVariable(at, variable.name, value.type, 'private'), value };
  const known = checker.constants.get(variable);
  if (known) checker.constants.set(captured.parameter, known);
  frame.captures.set(variable, captured);
  checker.report.countCopies(at, 1);
  return captured;
}
