// The macros that every OpenCL C program starts with, as text for the preprocessor to read on first use.

import { CHANNEL_ORDERS, CHANNEL_TYPES, DEVICE_ENQUEUE, FENCE_FLAGS, SAMPLER_BITS } from './constants.ts';
import { type Version, words } from './family.ts';

export interface PredefinedMacro {
  parameters?: string[];
  body: string;
}

type Definitions = Record<string, string | number | PredefinedMacro>;

export const EXTENSIONS = words(
  `byte_addressable_store fp64 global_int32_base_atomics global_int32_extended_atomics local_int32_base_atomics
   local_int32_extended_atomics int64_base_atomics int64_extended_atomics 3d_image_writes image2d_from_buffer subgroups`,
).map((name) => `cl_khr_${name}`);

export const FEATURES = words(
  `3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices
   device_enqueue fp64 generic_address_space images int64 program_scope_global_variables read_write_images
   subgroups work_group_collective_functions`,
).map((name) => `__opencl_c_${name}`);

const INTEGER_LIMITS = {
  CHAR_BIT: 8,
  CHAR_MAX: 127,
  CHAR_MIN: '(-128)',
  SCHAR_MAX: 127,
  SCHAR_MIN: '(-128)',
  UCHAR_MAX: 255,
  SHRT_MAX: 32767,
  SHRT_MIN: '(-32768)',
  USHRT_MAX: 65535,
  INT_MAX: 2147483647,
  INT_MIN: '(-2147483647-1)',
  UINT_MAX: '0xffffffff',
  LONG_MAX: '0x7fffffffffffffffL',
  LONG_MIN: '(-0x7fffffffffffffffL-1)',
  ULONG_MAX: '0xffffffffffffffffUL',
};

export const FLOAT_LIMITS = {
  MAXFLOAT: 'FLT_MAX',
  INFINITY: '(1.0f/0.0f)',
  HUGE_VALF: '(1.0f/0.0f)',
  HUGE_VAL: '(1.0/0.0)',
  NAN: '(0.0f/0.0f)',
  FP_ILOGB0: 'INT_MIN',
  FP_ILOGBNAN: 'INT_MAX',
  FLT_DIG: 6,
  FLT_MANT_DIG: 24,
  FLT_MAX_10_EXP: 38,
  FLT_MAX_EXP: 128,
  FLT_MIN_10_EXP: -37,
  FLT_MIN_EXP: -125,
  FLT_RADIX: 2,
  FLT_MAX: '0x1.fffffep127f',
  FLT_MIN: '0x1.0p-126f',
  FLT_EPSILON: '0x1.0p-23f',
  DBL_DIG: 15,
  DBL_MANT_DIG: 53,
  DBL_MAX_10_EXP: 308,
  DBL_MAX_EXP: 1024,
  DBL_MIN_10_EXP: -307,
  DBL_MIN_EXP: -1021,
  DBL_RADIX: 2,
  DBL_MAX: '0x1.fffffffffffffp1023',
  DBL_MIN: '0x1.0p-1022',
  DBL_EPSILON: '0x1.0p-52',
};

/** Each also has a float form, whose name ends in `_F`. */
export const MATH_CONSTANTS = {
  M_E: 2.718281828459045,
  M_LOG2E: 1.4426950408889634,
  M_LOG10E: 0.4342944819032518,
  M_LN2: 0.6931471805599453,
  M_LN10: 2.302585092994046,
  M_PI: 3.141592653589793,
  M_PI_2: 1.5707963267948966,
  M_PI_4: 0.7853981633974483,
  M_1_PI: 0.3183098861837907,
  M_2_PI: 0.6366197723675814,
  M_2_SQRTPI: 1.1283791670955126,
  M_SQRT2: 1.4142135623730951,
  M_SQRT1_2: 0.7071067811865476,
};

const KERNEL_EXEC = {
  parameters: ['X', 'typen'],
  body: '__kernel __attribute__((work_group_size_hint(X, 1, 1))) __attribute__((vec_type_hint(typen)))',
};

const defined = (names: string[]): Definitions => Object.fromEntries(names.map((name) => [name, 1]));

function definitions(version: Version): Definitions {
  const always: Definitions = {
    __OPENCL_VERSION__: 300,
    __OPENCL_C_VERSION__: version,
    CL_VERSION_1_0: 100,
    CL_VERSION_1_1: 110,
    CL_VERSION_1_2: 120,
    CL_VERSION_2_0: 200,
    CL_VERSION_3_0: 300,
    __ENDIAN_LITTLE__: 1,
    __IMAGE_SUPPORT__: 1,
    NULL: '((void*)0)',
    __kernel_exec: KERNEL_EXEC,
    kernel_exec: KERNEL_EXEC,
    ...defined(EXTENSIONS),
    ...INTEGER_LIMITS,
    ...FLOAT_LIMITS,
    ...MATH_CONSTANTS,
    ...Object.fromEntries(Object.entries(MATH_CONSTANTS).map(([name, value]) => [`${name}_F`, `${value}f`])),
    ...FENCE_FLAGS,
    ...SAMPLER_BITS,
    ...CHANNEL_ORDERS,
    ...CHANNEL_TYPES,
  };
  if (version < 200) {
    // A program tests for the extension before it calls functions that only 2.0 declares.
    delete always.cl_khr_subgroups;
    delete always.CLK_IMAGE_MEM_FENCE;
    return always;
  }
  return {
    ...always,
    ...defined(FEATURES),
    ...DEVICE_ENQUEUE,
    ATOMIC_VAR_INIT: { parameters: ['x'], body: '(x)' },
    ATOMIC_FLAG_INIT: 0,
  };
}

const byVersion = new Map<Version, Map<string, PredefinedMacro>>();

export function predefinedMacros(version: Version): ReadonlyMap<string, PredefinedMacro> {
  let macros = byVersion.get(version);
  if (!macros) {
    macros = new Map(
      Object.entries(definitions(version)).map(([name, value]) => [
        name,
        typeof value === 'object' ? value : { body: String(value) },
      ]),
    );
    byVersion.set(version, macros);
  }
  return macros;
}

export function predefinedMacro(name: string, version: Version): PredefinedMacro | undefined {
  return predefinedMacros(version).get(name);
}
