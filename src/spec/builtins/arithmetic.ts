// Built-ins that compute a value from values: math, integer, common, geometric, relational and conversions.

import {
  bitsOf,
  type Family,
  FLOATS,
  INTEGERS,
  NUMBERS,
  ROUNDINGS,
  SIGNED,
  vectorName,
  type Version,
  WIDTHS,
  words,
} from './family.ts';

const UNARY = 'gentype(gentype x)';
const BINARY = 'gentype(gentype x, gentype y)';
const TERNARY = 'gentype(gentype a, gentype b, gentype c)';
const WITH_SCALAR = [BINARY, 'gentype(gentype x, sgentype y)'];
const CLAMP = [
  'gentype(gentype x, gentype minval, gentype maxval)',
  'gentype(gentype x, sgentype minval, sgentype maxval)',
];

function over(types: string[], widths = WIDTHS) {
  return (names: string, signatures: string | string[], since?: Version): Family => ({
    names: words(names),
    signatures: [signatures].flat(),
    types,
    widths,
    since,
  });
}

const floating = over(FLOATS);
const single = over(['float']);
const integer = over(INTEGERS);
const geometric = over(FLOATS, [1, 2, 3, 4]);
const fastGeometric = over(['float'], [1, 2, 3, 4]);

const relaxed = (names: string): string => names.replace(/\w+/g, 'half_$& native_$&');

const MATH = [
  floating(
    `acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1
     fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc`,
    UNARY,
  ),
  floating('copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder', BINARY),
  floating('atan2 atan2pi', 'gentype(gentype y, gentype x)'),
  floating('fmax fmin', WITH_SCALAR),
  floating('fma mad', TERNARY),
  floating('fract modf', 'gentype(gentype x, gentype *iptr)'),
  floating('sincos', 'gentype(gentype x, gentype *cosval)'),
  floating('frexp', 'gentype(gentype x, intn *exponent)'),
  floating('lgamma_r', 'gentype(gentype x, intn *signp)'),
  floating('remquo', 'gentype(gentype x, gentype y, intn *quo)'),
  floating('ilogb', 'intn(gentype x)'),
  floating('ldexp', ['gentype(gentype x, intn k)', 'gentype(gentype x, int k)']),
  floating('pown rootn', 'gentype(gentype x, intn y)'),
  floating('nan', 'gentype(ugentype nancode)'),
  single(relaxed('cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan'), UNARY),
  single(relaxed('divide powr'), BINARY),
];

const INTEGER = [
  integer('abs', 'ugentype(gentype x)'),
  integer('abs_diff', 'ugentype(gentype x, gentype y)'),
  integer('add_sat sub_sat hadd rhadd mul_hi rotate', BINARY),
  integer('mad_hi mad_sat', TERNARY),
  integer('clz', UNARY),
  integer('popcount', UNARY, 120),
  integer('ctz', UNARY, 200),
  over(INTEGERS.slice(0, 6))('upsample', 'wgentype(gentype hi, ugentype lo)'),
  over(['int', 'uint'])('mul24', BINARY),
  over(['int', 'uint'])('mad24', TERNARY),
];

const COMMON = [
  over(NUMBERS)('max min', WITH_SCALAR),
  over(NUMBERS)('clamp', CLAMP),
  floating('degrees radians sign', UNARY),
  floating('mix', ['gentype(gentype x, gentype y, gentype a)', 'gentype(gentype x, gentype y, sgentype a)']),
  floating('step', ['gentype(gentype edge, gentype x)', 'gentype(sgentype edge, gentype x)']),
  floating('smoothstep', [
    'gentype(gentype edge0, gentype edge1, gentype x)',
    'gentype(sgentype edge0, sgentype edge1, gentype x)',
  ]),
];

const GEOMETRIC = [
  over(FLOATS, [3, 4])('cross', 'gentype(gentype p0, gentype p1)'),
  geometric('dot distance', 'sgentype(gentype p0, gentype p1)'),
  geometric('length', 'sgentype(gentype p)'),
  geometric('normalize', 'gentype(gentype p)'),
  fastGeometric('fast_distance', 'sgentype(gentype p0, gentype p1)'),
  fastGeometric('fast_length', 'sgentype(gentype p)'),
  fastGeometric('fast_normalize', 'gentype(gentype p)'),
];

const SHUFFLE_WIDTHS = [2, 4, 8, 16];

const RELATIONAL = [
  floating(
    'isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered',
    'rgentype(gentype x, gentype y)',
  ),
  floating('isfinite isinf isnan isnormal signbit', 'rgentype(gentype x)'),
  over(SIGNED)('any all', 'int(gentype x)'),
  over(NUMBERS)('bitselect', TERNARY),
  over(NUMBERS)('select', [
    'gentype(gentype a, gentype b, igentype c)',
    'gentype(gentype a, gentype b, ugentype c)',
  ]),
  ...NUMBERS.flatMap((type) => {
    const sources = SHUFFLE_WIDTHS.map((width) => type + width);
    const shuffling = over([type], SHUFFLE_WIDTHS);
    return [
      shuffling(
        'shuffle',
        sources.map((source) => `gentype(${source} x, ugentype mask)`),
        110,
      ),
      shuffling(
        'shuffle2',
        sources.map((source) => `gentype(${source} x, ${source} y, ugentype mask)`),
        110,
      ),
    ];
  }),
  { ...over(NUMBERS)('vec_step', 'int(gentype a)', 110), special: true } as const,
];

/** A three-element vector is as large as a four-element one. */
const sizeOf = (element: string, width: number): number => bitsOf(element) * (width === 3 ? 4 : width);

function reinterpretations(name: string, element: string, width: number): Family[] {
  return WIDTHS.map((from) =>
    over(
      NUMBERS.filter((type) => sizeOf(type, from) === sizeOf(element, width)),
      [from],
    )(name, `${vectorName(element, width)}(gentype x)`),
  ).filter(({ types }) => types?.length);
}

function conversions(element: string, width: number): Family[] {
  const type = vectorName(element, width);
  const saturations = FLOATS.includes(element) ? [''] : ['', '_sat'];
  const names = saturations.flatMap((sat) => ROUNDINGS.map((mode) => `convert_${type}${sat}${mode}`));
  return [
    { names, signatures: [`${type}(gentype x)`], types: NUMBERS, widths: [width] },
    ...reinterpretations(`as_${type}`, element, width),
  ];
}

export const ARITHMETIC: readonly Family[] = [...MATH, ...INTEGER, ...COMMON, ...GEOMETRIC, ...RELATIONAL];

/** A function, since most kernels convert nothing and these are most of the table. */
export function conversionFamilies(): Family[] {
  return [
    ...NUMBERS.flatMap((element) => WIDTHS.flatMap((width) => conversions(element, width))),
    ...reinterpretations('as_size_t as_uintptr_t', 'uint', 1),
    ...reinterpretations('as_ptrdiff_t as_intptr_t', 'int', 1),
  ];
}
