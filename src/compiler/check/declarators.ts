// From specifiers and declarators to types (C99 6.7.2 to 6.7.5; OpenCL C, "Address Space Qualifiers").

import { ABANDONED, didYouMean } from '../diagnostics.ts';
import type {
  Attribute,
  Declarator,
  DeclaredSyntax,
  Derivation,
  ParametersSyntax,
  Specifiers,
  Word,
} from '../parse/syntax.ts';
import { ADDRESS_SIZED, predefinedTypes } from '../predefined-types.ts';
import { NO_HALF_ARITHMETIC, NO_PIPES } from '../refusals.ts';
import type { Token } from '../token.ts';
import {
  BOOL,
  integerOfSize,
  LANE_COUNTS,
  pointerTo,
  SAMPLER,
  SCALARS,
  vectorOf,
  VOID,
  type AddressSpace,
  type FunctionType,
  type ImageAccess,
  type ScalarType,
  type Type,
} from '../types.ts';
import { unqualified, type Checker, type Qualified } from './checker.ts';
import { arrayOf, derived } from './layout.ts';
import { enumType, structType } from './tags.ts';
import { innermost, integerConstant, isHalf, quoted } from './values.ts';

const SPACES = new Set(['global', 'local', 'constant', 'private', 'generic']);
const INTEGER_SIZES = new Map([
  ['char', 1],
  ['short', 2],
  ['int short', 2],
  ['', 4],
  ['int', 4],
  ['long', 8],
  ['int long', 8],
  ['long long', 8],
  ['int long long', 8],
]);

export function baseType(checker: Checker, specifiers: Specifiers): Qualified {
  const { named, basic, qualifiers, at } = specifiers;
  let base: Qualified;
  if (!named) base = unqualified(basicType(checker, basic, at));
  else if (named.kind === 'name') base = typedefNamed(checker, named.at);
  else if (named.kind === 'struct')
    base = unqualified(structType(checker, named, { base: baseType, derive }));
  else if (named.kind === 'enum') base = unqualified(enumType(checker, named));
  else {
    const { operand } = named;
    base =
      operand.kind === 'declared'
        ? typeName(checker, operand)
        : unqualified(checker.unevaluated(() => checker.rules.operand(checker, operand)).type);
  }
  return qualify(checker, withVectorAttribute(checker, base, specifiers.attributes), qualifiers);
}

function basicType(checker: Checker, words: Word[], at: Token): Type {
  const { report } = checker;
  if (words.length === 0) report.warn(at, "this declaration has no type, so it is taken as 'int'");
  const signs = words.filter(({ word }) => word === 'signed' || word === 'unsigned');
  const rest = words.filter((word) => !signs.includes(word)).map(({ word }) => word);
  const name = rest.sort().join(' ');
  const size = INTEGER_SIZES.get(name);
  if (name.includes('long long')) report.warn(at, "OpenCL C reserves 'long long'; it is taken as 'long'");
  if (size && signs.every(({ word }) => word === signs[0].word))
    return integerOfSize(size, signs[0]?.word !== 'unsigned');
  if (signs.length === 0 && name === 'void') return VOID;
  if (signs.length === 0 && Object.hasOwn(SCALARS, name)) return SCALARS[name as ScalarType['name']];
  return report.fail(words[0].at, `'${words.map(({ word }) => word).join(' ')}' is not a type of OpenCL C`);
}

function typedefNamed(checker: Checker, at: Token): Qualified {
  const name = at.text;
  const binding = checker.lookup(name);
  if (binding?.kind === 'typedef') return binding.qualified;
  if (binding?.kind === 'faulty') throw ABANDONED;
  if (binding) checker.report.fail(at, `'${name}' is not a type`);
  const predefined = predefinedTypes(checker.options.version);
  const type = predefined.get(name);
  if (type) return { ...unqualified(type), addressSized: Object.hasOwn(ADDRESS_SIZED, name) };

  checker.scopes[0].names.set(name, { kind: 'faulty', at: null });
  if (predefinedTypes(200).has(name)) checker.requireModern(at, `the type '${name}'`);
  if (name === 'reserve_id_t') checker.report.fail(at, NO_PIPES);
  if (/^image2d_\w*(depth|msaa)_t$/.test(name))
    checker.report.fail(at, `depth and multisample images are not supported, so there is no '${name}'`);
  const tag = checker.scopes.findLast(({ tags }) => tags.has(name))?.tags.get(name);
  const hostName = /^cl_(\w+)$/.exec(name)?.[1];
  const known = [
    ...checker.namesInScope('typedef'),
    ...predefined.keys(),
    ...Object.keys(SCALARS),
    'void',
    'kernel',
    ...SPACES,
  ];
  const hint = tag
    ? `; write '${tag.at.text} ${name}'`
    : hostName && known.includes(hostName)
      ? `; that is the host's name for '${hostName}'`
      : didYouMean(name.replace(/^_+/, ''), known);
  return checker.report.fail(at, `'${name}' is not a type${hint}`);
}

function withVectorAttribute(checker: Checker, base: Qualified, attributes: Attribute[]): Qualified {
  const attribute = attributes.find(
    ({ name }) => name === 'ext_vector_type' || name === 'vector_size' || name === 'mode',
  );
  if (!attribute) return base;
  const { at, name, args } = attribute;
  if (name !== 'ext_vector_type') checker.report.fail(at, `the attribute '${name}' is not supported`);
  const lanes = args.length === 1 ? Number(integerConstant(checker, args[0], 'the number of lanes')) : 0;
  if (base.type.kind !== 'scalar' || base.type === BOOL || !LANE_COUNTS.includes(lanes)) {
    return checker.report.fail(at, 'a vector has 2, 3, 4, 8 or 16 lanes, each a number');
  }
  return { ...base, type: vectorOf(base.type, lanes) };
}

function qualify(checker: Checker, base: Qualified, words: Word[]): Qualified {
  if (words.length === 0) return base;
  const { report } = checker;
  const result = { ...base };
  let access: string | null = null;
  for (const { word, at } of words) {
    if (word === 'const' || word === 'volatile' || word === 'restrict') {
      if (word === 'restrict' && base.type.kind !== 'pointer')
        report.fail(at, "'restrict' belongs after the '*' of a pointer");
      result[word] = true;
    } else if (SPACES.has(word)) {
      if (word === 'generic') checker.requireModern(at, 'the generic address space');
      if (result.space && result.space !== word)
        report.fail(at, `this is already '${result.space}', so it cannot also be '${word}'`);
      result.space = word as AddressSpace;
    } else {
      if (base.type.kind !== 'image')
        return report.fail(at, `'${word}' applies only to images; for a buffer use 'const' or nothing`);
      if (access && access !== word) report.fail(at, `this image is already '${access}'`);
      if (word === 'read_write') checker.requireModern(at, "a 'read_write' image");
      result.type = { ...base.type, access: (access = word) as ImageAccess };
    }
  }
  return result;
}

export function derive(checker: Checker, base: Qualified, declarator: Declarator): Qualified {
  const start = withVectorAttribute(checker, base, declarator.attributes);
  return declarator.derivations.reduce(
    (inner, derivation) => applyDerivation(checker, inner, derivation),
    start,
  );
}

function applyDerivation(checker: Checker, inner: Qualified, derivation: Derivation): Qualified {
  const { report } = checker;
  const { type } = inner;
  const { at } = derivation;
  if (derivation.kind === 'function') return unqualified(functionType(checker, inner, derivation).type);
  if (derivation.kind === 'block') {
    checker.requireModern(at, 'a block');
    if (type.kind !== 'function') return report.fail(at, "a block is declared as in 'void (^name)(void)'");
    return qualify(checker, unqualified({ ...type, kind: 'block' }), derivation.qualifiers);
  }
  const what = derivation.kind === 'array' ? 'arrays of' : 'pointers to';
  if (type.kind === 'function') report.fail(at, `OpenCL C has no ${what} functions`);
  if (type.kind === 'block') report.fail(at, `OpenCL C has no ${what} blocks (DEV-17)`);
  if (type.kind === 'image' || type === SAMPLER) report.fail(at, `OpenCL C has no ${what} ${quoted(type)}`);
  if (derivation.kind !== 'array') {
    const pointer = derived(checker, pointerTo(type, inner.space ?? checker.defaultSpace, inner), [type], at);
    return qualify(checker, unqualified(pointer), derivation.qualifiers);
  }
  const hint = '; define it with #define or -D, or pass a local pointer as an argument';
  const length =
    derivation.length && Number(integerConstant(checker, derivation.length, "an array's size", hint));
  if (length !== null && length < 0) report.fail(at, `an array cannot have ${length} elements`);
  return { ...inner, type: arrayOf(checker, type, length, at) };
}

export interface Parameter extends Qualified {
  syntax: DeclaredSyntax;
}

export function functionType(
  checker: Checker,
  result: Qualified,
  syntax: Pick<ParametersSyntax, 'at' | 'parameters' | 'ellipsis'>,
): { type: FunctionType; parameters: Parameter[] } {
  const { report } = checker;
  const { at, ellipsis } = syntax;
  const returns = result.type;
  // Every parameter's mistake is reported before the function is given up.
  const parameters = syntax.parameters.map((declared) => checker.recover(() => parameter(checker, declared)));
  if (ellipsis) report.fail(ellipsis, 'OpenCL C has no variadic functions or blocks');
  if (result.space)
    report.fail(at, `a returned value has no address space, so it cannot be '${result.space}'`);
  if (isHalf(returns)) report.fail(at, NO_HALF_ARITHMETIC);
  if (returns === SAMPLER || ['array', 'function', 'block', 'image', 'atomic'].includes(returns.kind)) {
    report.fail(at, `a function cannot return ${quoted(returns)}`);
  }
  if (!parameters.every((found) => found !== null)) throw ABANDONED;
  return { type: { kind: 'function', returns, parameters: parameters.map(({ type }) => type) }, parameters };
}

function parameter(checker: Checker, syntax: DeclaredSyntax): Parameter {
  const { report } = checker;
  const { at } = syntax.declarator;
  const declared = typeName(checker, syntax);
  const { type, space } = declared;
  if (type.kind === 'array') {
    return { ...unqualified(pointerTo(type.element, space ?? checker.defaultSpace, declared)), syntax };
  }
  if (space && space !== 'private') {
    const hint = type.kind === 'pointer' ? "put it before the '*'" : "is a '*' missing?";
    report.fail(at, `a parameter is private, so it cannot be '${space}'; ${hint}`);
  }
  if (isHalf(innermost(type))) report.fail(at, NO_HALF_ARITHMETIC);
  if (type.kind === 'function') report.fail(at, 'OpenCL C has no pointers to functions');
  if (type.kind === 'block') report.fail(at, 'a block cannot be passed to a function (DEV-17)');
  if (type.kind === 'void' || type.kind === 'atomic')
    report.fail(at, `a parameter cannot have type ${quoted(type)}; is a '*' missing?`);
  return { ...declared, syntax };
}

export function typeName(checker: Checker, { specifiers, declarator }: DeclaredSyntax): Qualified {
  const [storage] = specifiers.storage;
  if (storage) checker.report.fail(storage.at, `'${storage.word}' cannot be used here`);
  return derive(checker, baseType(checker, specifiers), declarator);
}
