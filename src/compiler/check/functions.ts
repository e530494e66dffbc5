// Declarations of functions: one object for each function, however often and in whichever unit it is declared.

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { lineOf } from '../diagnostics.ts';
import type { Attribute, Declarator, Specifiers } from '../parse/syntax.ts';
import type { Token } from '../token.ts';
import { sameType, typeName, type FunctionType } from '../types.ts';
import type { Checker, DeclaredFunction } from './checker.ts';
import { applyKernelAttributes, KERNEL_ATTRIBUTES } from './kernels.ts';
import { quoted } from './values.ts';

/** The attributes that are understood, or that are hints which change no result. */
const KNOWN_ATTRIBUTES = new Set([
  ...KERNEL_ATTRIBUTES,
  ...`aligned packed overloadable ext_vector_type endian nosvm opencl_unroll_hint always_inline noinline const pure
    unused used convergent noduplicate noreturn nothrow nonnull deprecated visibility weak warn_unused_result may_alias
    flatten hot cold optnone`.split(/\s+/),
]);

export function hasStorage({ storage }: Specifiers, word: string): boolean {
  return storage.some((given) => given.word === word);
}

export function attributesOf(checker: Checker, specifiers: Specifiers, declarator: Declarator): Attribute[] {
  const attributes = [...specifiers.attributes, ...declarator.attributes];
  for (const { name, at } of attributes) {
    if (!KNOWN_ATTRIBUTES.has(name))
      checker.report.warn(at, `the attribute '${name}' is unknown, and ignored`);
    if (KERNEL_ATTRIBUTES.has(name) && !hasStorage(specifiers, 'kernel')) {
      checker.report.fail(at, `the attribute '${name}' applies only to a kernel`);
    }
  }
  return attributes;
}

export function checkStorage(checker: Checker, { storage }: Specifiers): void {
  const classes = storage.filter(
    ({ word }) => word !== 'inline' && word !== 'kernel' && word !== '_Noreturn',
  );
  for (const { word, at } of classes) {
    if (word === 'auto' || word === 'register')
      checker.report.fail(at, `OpenCL C has no '${word}'; leave it out`);
    if (word !== classes[0].word)
      checker.report.fail(at, `'${word}' cannot be combined with '${classes[0].word}'`);
  }
}

export function declareFunction(
  checker: Checker,
  specifiers: Specifiers,
  declarator: Declarator,
  type: FunctionType,
): DeclaredFunction {
  const { report } = checker;
  const { at } = declarator;
  const name = at.text;
  const attributes = attributesOf(checker, specifiers, declarator);
  const isKernel = hasStorage(specifiers, 'kernel');
  const isStatic = hasStorage(specifiers, 'static');
  if (name === 'main') report.fail(at, `a ${isKernel ? 'kernel' : 'function'} cannot be called 'main'`);
  if (isKernel && isStatic) report.fail(at, "a kernel cannot be 'static', since the host must find it");
  if (isKernel && type.returns.kind !== 'void')
    report.fail(at, 'a kernel must return void; write its result to a buffer');
  if (isStatic && !checker.atProgramScope)
    report.fail(at, "a function declared inside another cannot be 'static'");

  const overloadable = attributes.some((attribute) => attribute.name === 'overloadable');
  const overloads = checker.functions.get(name) ?? [];
  const sameParameters = (other: DeclaredFunction): boolean =>
    sameType({ ...other.type, returns: type.returns }, type);
  let declared = overloads.find((other) => sameParameters(other) || !(overloadable || other.overloadable));
  if (declared && !sameType(declared.type, type)) conflict(checker, at, type, declared);
  if (!declared) {
    const internal =
      isStatic || (hasStorage(specifiers, 'inline') && !hasStorage(specifiers, 'extern') && !isKernel);
    const linkName = overloadable ? `${name} ${typeName(type)}` : name;
    const elsewhere = internal ? undefined : checker.linkage.functions.get(linkName);
    // Each unit has its own copy of a struct, so only the spelling can be compared.
    if (elsewhere && typeName(elsewhere.type) !== typeName(type)) conflict(checker, at, type, elsewhere);
    const definition = elsewhere?.definition ?? checker.newFunction(at, name, 'function', type.returns);
    declared = { at, type, overloadable, definition };
    if (!internal) checker.linkage.functions.set(linkName, declared);
    if (overloads.push(declared) > BUILD_LIMITS.parts)
      report.stop(at, `'${name}' passes the limit of ${BUILD_LIMITS.parts} overloads`);
    checker.functions.set(name, overloads);
  }
  if (checker.scope.names.get(name)?.kind !== 'function')
    checker.declare(at, { kind: 'function', at, overloads });
  if (isKernel) {
    const { definition } = declared;
    const { definedAt, signature } = checker.linkage.facts.get(definition)!;
    if (definedAt && definition.origin !== 'kernel') {
      report.fail(at, `'${name}' is defined without 'kernel' on ${lineOf(definedAt, at)}`);
    }
    definition.origin = 'kernel';
    applyKernelAttributes(checker, signature, attributes);
  }
  return declared;
}

function conflict(checker: Checker, at: Token, type: FunctionType, earlier: DeclaredFunction): never {
  return checker.report.fail(
    at,
    `'${at.text}' is ${quoted(type)} here, but ${quoted(earlier.type)} on ${lineOf(earlier.at, at)}`,
  );
}
