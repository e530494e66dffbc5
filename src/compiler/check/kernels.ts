// What a kernel may take (OpenCL C, "Restrictions"), and how the host sees its parameters and attributes.

import type { Attribute, DeclaredSyntax } from '../parse/syntax.ts';
import type { KernelParameter, ParameterKind } from '../program.ts';
import type { Token } from '../token.ts';
import {
  BOOL,
  elementOf,
  isNumeric,
  lanesOf,
  QUEUE,
  SAMPLER,
  sizeOf,
  typeName,
  type ScalarName,
  type Type,
} from '../types.ts';
import type { Checker, FunctionFacts } from './checker.ts';
import type { Parameter } from './declarators.ts';
import { innermost, integerConstant, isHalf, quoted } from './values.ts';

type Signature = FunctionFacts['signature'];

export const KERNEL_ATTRIBUTES = new Set(['reqd_work_group_size', 'work_group_size_hint', 'vec_type_hint']);

/** Adds to what earlier declarations of the kernel have said. */
export function applyKernelAttributes(checker: Checker, signature: Signature, attributes: Attribute[]): void {
  for (const { name, at, args, text } of attributes) {
    if (!KERNEL_ATTRIBUTES.has(name)) continue;
    const sizes = args.map((arg) => Number(integerConstant(checker, arg, 'a work-group size')));
    if (
      name !== 'vec_type_hint' &&
      (sizes.length !== 3 || sizes.some((size) => size < 1 || size >= 2 ** 32))
    ) {
      checker.report.fail(at, `'${name}' takes three sizes of 1 or more, as in ${name}(64, 1, 1)`);
    }
    if (name === 'reqd_work_group_size') signature.requiredGroupSize = [sizes[0], sizes[1], sizes[2]];
    if (!signature.attributes.includes(name)) {
      signature.attributes = `${signature.attributes} ${name}(${text || sizes.join()})`.trimStart();
    }
  }
}

export function kernelParameter(checker: Checker, parameter: Parameter): KernelParameter {
  const { type, syntax } = parameter;
  const { at, name } = syntax.declarator;
  const qualifiers: KernelParameter['qualifiers'] = [];
  if (type.kind === 'pointer') {
    if (type.const || type.space === 'constant') qualifiers.push('const');
    if (parameter.restrict) qualifiers.push('restrict');
    if (type.volatile) qualifiers.push('volatile');
  }
  return {
    ...parameterKind(checker, parameter, at),
    name: name?.text ?? '',
    typeName: spelling(syntax, type),
    qualifiers,
  };
}

/** Keeps a typedef's name, and drops qualifiers and spaces. */
function spelling({ specifiers: { named }, declarator }: DeclaredSyntax, type: Type): string {
  if (named?.kind === 'name') return named.at.text + '*'.repeat(declarator.derivations.length);
  const plain = (inner: Type): string =>
    inner.kind === 'pointer' ? `${plain(inner.target)}*` : typeName(inner);
  return plain(type);
}

function parameterKind(checker: Checker, { type, addressSized }: Parameter, at: Token): ParameterKind {
  const { report } = checker;
  if (type.kind === 'image') return { kind: 'image', image: type.name, access: type.access };
  if (type === SAMPLER) return { kind: 'sampler' };
  if (type === QUEUE) return { kind: 'queue' };
  if (type.kind === 'pointer') {
    for (let level: Type = type; level.kind === 'pointer'; level = level.target) {
      if (level.space === 'private' || level.space === 'generic') {
        report.fail(
          at,
          "a kernel's pointer must say where it points: write 'global', 'local' or 'constant' before its type",
        );
      }
    }
    if (type.target.kind === 'pointer')
      checker.requireModern(at, 'a pointer to a pointer as a kernel parameter');
    return { kind: 'pointer', addressSpace: type.space as 'global' | 'constant' | 'local' };
  }
  const unfit = addressSized ? "'size_t' or its kin" : unfitPart(checker, type, new Set());
  if (unfit) {
    const inside = type.kind === 'struct' ? `, which ${quoted(type)} holds` : '';
    report.fail(at, `a kernel cannot take ${unfit}${inside}: the host cannot know its layout`);
  }
  const value = { kind: 'value', size: sizeOf(type), lanes: lanesOf(type) } as const;
  return isNumeric(type) ? { ...value, scalar: elementOf(type).name as ScalarName } : value;
}

function unfitPart(checker: Checker, whole: Type, seen: Set<Type>): string | null {
  const type = innermost(whole);
  if (type.kind !== 'struct') {
    const fits =
      type.kind === 'pointer' ? checker.modern : type !== BOOL && !isHalf(type) && type.kind !== 'handle';
    return fits ? null : quoted(type);
  }
  if (seen.has(type)) return null;
  seen.add(type);
  if (type.name === 'ndrange_t') return quoted(type);
  for (const member of type.members ?? []) {
    const unfit = checker.addressSizedMembers.has(member)
      ? "'size_t' or its kin"
      : unfitPart(checker, member.type, seen);
    if (unfit) return unfit;
  }
  return null;
}
