// CL/cl_platform.h: the scalar and vector types and their limits.

import { MATH_CONSTANTS } from '../../../spec/builtins/macros.ts';

const SCALARS = {
  char: ['int8_t', 1],
  uchar: ['uint8_t', 1],
  short: ['int16_t', 2],
  ushort: ['uint16_t', 2],
  int: ['int32_t', 4],
  uint: ['uint32_t', 4],
  long: ['int64_t', 8],
  ulong: ['uint64_t', 8],
  half: ['uint16_t', 2],
  float: ['float', 4],
  double: ['double', 8],
} as const;

const FLOAT_LIMITS = 'DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP MAX MIN EPSILON'.split(' ');

const EMPTY_MACROS = [
  'CL_API_ENTRY',
  'CL_API_CALL',
  'CL_CALLBACK',
  'CL_EXTENSION_WEAK_LINK',
  ...['API', 'EXT'].flatMap((family) =>
    ['1_0', '1_1', '1_2', '2_0', '2_1', '2_2', '3_0'].flatMap((version) => [
      `CL_${family}_SUFFIX__VERSION_${version}`,
      `CL_${family}_SUFFIX__VERSION_${version}_DEPRECATED`,
      `CL_${family}_PREFIX__VERSION_${version}_DEPRECATED`,
    ]),
  ),
];

const MACROS: Record<string, string> = {
  CL_CHAR_BIT: '8',
  CL_SCHAR_MAX: 'INT8_MAX',
  CL_SCHAR_MIN: 'INT8_MIN',
  CL_CHAR_MAX: 'INT8_MAX',
  CL_CHAR_MIN: 'INT8_MIN',
  CL_UCHAR_MAX: 'UINT8_MAX',
  CL_SHRT_MAX: 'INT16_MAX',
  CL_SHRT_MIN: 'INT16_MIN',
  CL_USHRT_MAX: 'UINT16_MAX',
  CL_INT_MAX: 'INT32_MAX',
  CL_INT_MIN: 'INT32_MIN',
  CL_UINT_MAX: 'UINT32_MAX',
  CL_LONG_MAX: 'INT64_MAX',
  CL_LONG_MIN: 'INT64_MIN',
  CL_ULONG_MAX: 'UINT64_MAX',
  CL_FLT_RADIX: '2',
  CL_DBL_RADIX: '2',
  CL_NAN: '__builtin_nanf("")',
  CL_INFINITY: '__builtin_inff()',
  CL_HUGE_VALF: '__builtin_huge_valf()',
  CL_HUGE_VAL: '__builtin_huge_val()',
  CL_MAXFLOAT: '__FLT_MAX__',
  CL_HAS_NAMED_VECTOR_FIELDS: '1',
  CL_HAS_HI_LO_VECTOR_FIELDS: '1',
  'CL_ALIGNED(bytes)': '__attribute__((aligned(bytes)))',
};

function vectorType(scalar: string, size: number, lanes: number): string {
  const element = `cl_${scalar}`;
  const numbered = Array.from({ length: lanes }, (_, lane) => `s${lane.toString(16).toUpperCase()}`);
  const fields = [
    `${element} s[${lanes}];`,
    `struct { ${element} ${['x', 'y', 'z', 'w'].slice(0, lanes).join(', ')}; };`,
    `struct { ${element} ${numbered.join(', ')}; };`,
    `struct { ${element}${lanes > 2 ? lanes / 2 : ''} lo, hi; };`,
  ];
  return `typedef union CL_ALIGNED(${size * lanes}) { ${fields.join(' ')} } ${element}${lanes};`;
}

export function platformHeader(): string {
  return [
    '#include <stddef.h>',
    '#include <stdint.h>',
    // On x86 the usual header includes this, and programs have come to rely on what it brings.
    '#include <emmintrin.h>',
    '#include <CL/cl_version.h>',
    ...EMPTY_MACROS.map((name) => `#define ${name}`),
    ...Object.entries(MACROS).map(([name, value]) => `#define ${name} ${value}`),
    ...['FLT', 'DBL'].flatMap((type) =>
      FLOAT_LIMITS.map((limit) => `#define CL_${type}_${limit} __${type}_${limit}__`),
    ),
    ...Object.entries(MATH_CONSTANTS).flatMap(([name, value]) => [
      `#define CL_${name} ${value}`,
      `#define CL_${name}_F ${value}f`,
    ]),
    ...Object.entries(SCALARS).flatMap(([scalar, [cType, size]]) => [
      `typedef ${cType} cl_${scalar};`,
      ...[2, 4, 8, 16].map((lanes) => vectorType(scalar, size, lanes)),
      `typedef cl_${scalar}4 cl_${scalar}3;`,
    ]),
  ].join('\n');
}
