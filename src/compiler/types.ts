// The types of OpenCL C and their layout on a 32-bit device.
//
// A type carries no qualifiers of its own: they belong to an object, or to a pointer's target. Typedefs are
// resolved, an enum is `uint` (`int` if it has a negative member), and `size_t` is `uint`.

import { unreachable } from '../spec/unreachable.ts';

export type ScalarName =
  'char' | 'uchar' | 'short' | 'ushort' | 'int' | 'uint' | 'long' | 'ulong' | 'half' | 'float' | 'double';
export type AddressSpace = 'private' | 'global' | 'local' | 'constant' | 'generic';
export type ImageAccess = 'read_only' | 'write_only' | 'read_write';

export const IMAGE_NAMES = [
  'image1d_t',
  'image1d_array_t',
  'image1d_buffer_t',
  'image2d_t',
  'image2d_array_t',

  'image3d_t',
] as const;
export type ImageName = (typeof IMAGE_NAMES)[number];
export type HandleName = 'sampler_t' | 'event_t' | 'queue_t' | 'clk_event_t';

export interface VoidType {
  kind: 'void';
}
/** One object per name, so `===` compares them. */
export interface ScalarType {
  kind: 'scalar';
  name: ScalarName | 'bool';
  size: 1 | 2 | 4 | 8;
  float: boolean;
  signed: boolean;
}
/** One object per element and lane count, made by `vectorOf`. */
export interface VectorType {
  kind: 'vector';
  element: ScalarType;
  lanes: number;
}
/** The address space and qualifiers are the target's. */
export interface PointerType {
  kind: 'pointer';
  target: Type;
  space: AddressSpace;
  const: boolean;
  volatile: boolean;
  /** What a typedef of the target asks for with `aligned`. */
  align?: number;
}
export interface ArrayType {
  kind: 'array';
  element: Type;
  /** Null in `int a[]`. */
  length: number | null;
}
export interface Member {
  /** Empty for an anonymous struct or union. */
  name: string;
  type: Type;
  offset: number;
  const: boolean;
  volatile: boolean;
}
export interface StructType {
  kind: 'struct';
  union: boolean;
  /** As messages show it: `struct Point`, or the typedef's name. */
  name: string;
  /** Null until its definition ends. */
  members: Member[] | null;
  size: number;
  align: number;
}
/** `atomic_flag` holds an `int`. */
export interface AtomicType {
  kind: 'atomic';
  value: ScalarType;
}
export interface ImageType {
  kind: 'image';
  name: ImageName;
  access: ImageAccess;
}
/** An opaque 32-bit value. A sampler made in the kernel holds its CLK_* bits. */
export interface HandleType {
  kind: 'handle';
  name: HandleName;
}
/** Functions and blocks are not values: no expression or variable of a checked program has this type. */
export interface FunctionType {
  kind: 'function' | 'block';
  returns: Type;
  parameters: Type[];
}

export type Type =
  | VoidType
  | ScalarType
  | VectorType
  | PointerType
  | ArrayType
  | StructType
  | AtomicType
  | ImageType
  | HandleType
  | FunctionType;

const integer = (name: ScalarType['name'], size: ScalarType['size'], signed: boolean): ScalarType => ({
  kind: 'scalar',
  name,
  size,
  float: false,
  signed,
});
const floating = (name: ScalarName, size: ScalarType['size']): ScalarType => ({
  ...integer(name, size, true),
  float: true,
});

export const VOID: VoidType = { kind: 'void' };
export const BOOL = integer('bool', 1, false);
export const CHAR = integer('char', 1, true);
export const UCHAR = integer('uchar', 1, false);
export const SHORT = integer('short', 2, true);
export const USHORT = integer('ushort', 2, false);
export const INT = integer('int', 4, true);
export const UINT = integer('uint', 4, false);
export const LONG = integer('long', 8, true);
export const ULONG = integer('ulong', 8, false);
/** Only ever a pointer's target or a member: no value has this type. */
export const HALF = floating('half', 2);
export const FLOAT = floating('float', 4);
export const DOUBLE = floating('double', 8);
export const SIZE_T = UINT;
const POINTER_SIZE = 4;

export const SCALARS: Record<ScalarType['name'], ScalarType> = {
  bool: BOOL,
  char: CHAR,
  uchar: UCHAR,
  short: SHORT,
  ushort: USHORT,
  int: INT,
  uint: UINT,
  long: LONG,
  ulong: ULONG,
  half: HALF,
  float: FLOAT,
  double: DOUBLE,
};
export const LANE_COUNTS = [2, 3, 4, 8, 16];

export const SAMPLER: HandleType = { kind: 'handle', name: 'sampler_t' };
export const EVENT: HandleType = { kind: 'handle', name: 'event_t' };
export const QUEUE: HandleType = { kind: 'handle', name: 'queue_t' };
export const CLK_EVENT: HandleType = { kind: 'handle', name: 'clk_event_t' };

const sizes = (name: string, offset: number): Member => ({
  name,
  type: { kind: 'array', element: SIZE_T, length: 3 },
  offset,
  const: false,
  volatile: false,
});
/** An ordinary struct. A `local_size` of zeros leaves the choice to the driver. */
export const NDRANGE: StructType = {
  kind: 'struct',
  union: false,
  name: 'ndrange_t',
  members: [
    { name: 'dimensions', type: UINT, offset: 0, const: false, volatile: false },
    sizes('offset', 4),
    sizes('global_size', 16),
    sizes('local_size', 28),
  ],
  size: 40,
  align: 4,
};

const vectors = new Map<string, VectorType>();

export function vectorOf(element: ScalarType, lanes: number): VectorType {
  const name = element.name + lanes;
  let type = vectors.get(name);
  if (!type) vectors.set(name, (type = { kind: 'vector', element, lanes }));
  return type;
}

/** The scalar itself for one lane. */
export function withLanes(element: ScalarType, lanes: number): ScalarType | VectorType {
  return lanes === 1 ? element : vectorOf(element, lanes);
}

export function pointerTo(
  target: Type,
  space: AddressSpace,
  qualifiers?: { const?: boolean; volatile?: boolean; align?: number | null },
): PointerType {
  return {
    kind: 'pointer',
    target,
    space,
    const: qualifiers?.const ?? false,
    volatile: qualifiers?.volatile ?? false,
    ...(qualifiers?.align ? { align: qualifiers.align } : {}),
  };
}

export function integerOfSize(size: number, signed: boolean): ScalarType {
  return (signed ? [CHAR, SHORT, INT, LONG] : [UCHAR, USHORT, UINT, ULONG])[Math.log2(size)];
}

export function isNumeric(type: Type): type is ScalarType | VectorType {
  return type.kind === 'scalar' || type.kind === 'vector';
}

export function isInteger(type: Type): boolean {
  return type.kind === 'scalar' && !type.float;
}

export function elementOf(type: ScalarType | VectorType): ScalarType {
  return type.kind === 'vector' ? type.element : type;
}

export function lanesOf(type: Type): number {
  return type.kind === 'vector' ? type.lanes : 1;
}

/** A vector of three takes the room of four. */
export function sizeOf(type: Type): number {
  switch (type.kind) {
    case 'scalar':
    case 'struct':
      return type.size;
    case 'vector':
      return type.element.size * (type.lanes === 3 ? 4 : type.lanes);
    case 'array':
      return sizeOf(type.element) * (type.length ?? 0);
    case 'atomic':
      return type.value.size;
    case 'void':
      return 1;
    default:
      return POINTER_SIZE;
  }
}

/** The bytes from one element to the next, in each dimension from the outermost. */
export function stridesOf(type: Type): number[] {
  return type.kind === 'array' ? [sizeOf(type.element), ...stridesOf(type.element)] : [];
}

export function alignOf(type: Type): number {
  if (type.kind === 'struct') return type.align;
  return type.kind === 'array' ? alignOf(type.element) : sizeOf(type);
}

export function alignUp(offset: number, align: number): number {
  return Math.ceil(offset / align) * align;
}

export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case 'pointer':
      return (
        b.kind === 'pointer' &&
        a.space === b.space &&
        a.const === b.const &&
        a.volatile === b.volatile &&
        sameType(a.target, b.target)
      );
    case 'array':
      return (
        b.kind === 'array' &&
        (a.length === b.length || a.length === null || b.length === null) &&
        sameType(a.element, b.element)
      );
    case 'atomic':
      return b.kind === 'atomic' && a.value === b.value;
    case 'image':
      return b.kind === 'image' && a.name === b.name && a.access === b.access;
    case 'function':
    case 'block':
      return (
        b.kind === a.kind &&
        sameType(a.returns, b.returns) &&
        a.parameters.length === b.parameters.length &&
        a.parameters.every((parameter, i) => sameType(parameter, b.parameters[i]))
      );
    default:
      return false;
  }
}

/** The type as a user would write it. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'void':
      return 'void';
    case 'scalar':
    case 'struct':
    case 'handle':
      return type.name;
    case 'vector':
      return type.element.name + type.lanes;
    case 'atomic':
      return `atomic_${type.value.name}`;
    case 'image':
      return `${type.access} ${type.name}`;
    case 'array':
      return typeName(type.element).replace(/(\[\d*\])*$/, `[${type.length ?? ''}]$&`);
    case 'pointer': {
      const space = type.space === 'generic' ? '' : `${type.space} `;
      const qualifiers = `${space}${type.const ? 'const ' : ''}${type.volatile ? 'volatile ' : ''}`;
      const target = typeName(type.target);
      return type.target.kind === 'pointer' ? `${target}${qualifiers}*` : `${qualifiers}${target} *`;
    }
    case 'function':
    case 'block': {
      const parameters = type.parameters.map(typeName).join(', ') || 'void';
      return `${typeName(type.returns)} ${type.kind === 'block' ? '(^)' : ''}(${parameters})`;
    }
    default:
      return unreachable(type);
  }
}

/** `constant` memory lies in global memory. */
export const isGlobal = (space: AddressSpace): boolean => space === 'global' || space === 'constant';
