// WebAssembly's binary format, as far as kernels need it.

import type { ValueType } from '../lower/ir.ts';

function numbered(first: number, names: string[]): [string, number][] {
  return names.map((name, i) => [name, first + i]);
}

/** Each name for the first type, then each for the second. */
function typed(types: string, names: string): string[] {
  return types.split(' ').flatMap((type) => names.split(/\s+/).map((name) => `${type}.${name}`));
}

const CONVERTS = 'convert_i32_s convert_i32_u convert_i64_s convert_i64_u';
const OPCODES = new Map<string, number>([
  ['select', 0x1b],
  ...numbered(0x28, [
    ...typed('i32 i64 f32 f64', 'load'),
    ...typed('i32', 'load8_s load8_u load16_s load16_u'),
  ]),
  ...numbered(0x36, [...typed('i32 i64 f32 f64', 'store'), ...typed('i32', 'store8 store16')]),
  ...numbered(0x41, [
    ...typed('i32 i64 f32 f64', 'const'),
    ...typed('i32 i64', 'eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u'),
    ...typed('f32 f64', 'eq ne lt gt le ge'),
    ...typed(
      'i32 i64',
      'clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr',
    ),
    ...typed('f32 f64', 'abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign'),
    'i32.wrap_i64',
  ]),
  ...numbered(0xac, typed('i64', 'extend_i32_s extend_i32_u')),
  ...numbered(0xb2, [
    ...typed('f32', `${CONVERTS} demote_f64`),
    ...typed('f64', `${CONVERTS} promote_f32`),
    ...['i32.reinterpret_f32', 'i64.reinterpret_f64', 'f32.reinterpret_i32', 'f64.reinterpret_i64'],
    ...typed('i32', 'extend8_s extend16_s'),
  ]),
]);
const PREFIXED = new Map(
  numbered(0, typed('i32 i64', 'trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u')),
);

export const OP = {
  unreachable: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  drop: 0x1a,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  noResult: 0x40,
  prefix: 0xfc,
} as const;
export const MEMORY_COPY = [OP.prefix, 10, 0, 0];
export const MEMORY_FILL = [OP.prefix, 11, 0];

const TYPE_CODES: Record<ValueType, number> = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c };

export class Bytes {
  readonly data: number[] = [];

  raw(bytes: Iterable<number>): this {
    for (const byte of bytes) this.data.push(byte);
    return this;
  }

  unsigned(value: number): this {
    for (; value > 0x7f; value >>>= 7) this.data.push((value & 0x7f) | 0x80);
    this.data.push(value);
    return this;
  }

  /** An opcode and its unsigned immediate. */
  indexed(opcode: number, index: number): this {
    this.data.push(opcode);
    return this.unsigned(index);
  }

  instruction(name: string): this {
    const opcode = OPCODES.get(name);
    if (opcode !== undefined) this.data.push(opcode);
    else if (PREFIXED.has(name)) this.data.push(OP.prefix, PREFIXED.get(name)!);
    else throw new Error(`WebAssembly has no instruction '${name}'.`);
    return this;
  }

  memoryAccess(name: string, offset: number): this {
    return this.instruction(name).indexed(0, offset);
  }

  constant(type: ValueType, value: number | bigint): this {
    this.instruction(`${type}.const`);
    if (type[0] === 'f') {
      const floats = new (type === 'f32' ? Float32Array : Float64Array)([Number(value)]);
      // JavaScript does not say which NaN it stores.
      if (Number.isNaN(value))
        return this.raw(type === 'f32' ? [0, 0, 0xc0, 0x7f] : [0, 0, 0, 0, 0, 0, 0xf8, 0x7f]);
      return this.raw(new Uint8Array(floats.buffer));
    }
    let rest = BigInt(value);
    for (; rest < -64n || rest > 63n; rest >>= 7n) this.data.push(Number(rest & 0x7fn) | 0x80);
    this.data.push(Number(rest & 0x7fn));
    return this;
  }

  list<T>(items: readonly T[], write: (item: T, index: number) => void): this {
    this.unsigned(items.length);
    items.forEach(write);
    return this;
  }

  types(types: readonly ValueType[]): this {
    return this.list(types, (type) => this.data.push(TYPE_CODES[type]));
  }

  /** Declares a function's locals. */
  locals(types: readonly ValueType[]): this {
    return this.list(types, (type) => this.data.push(1, TYPE_CODES[type]));
  }

  sized({ data }: Bytes): this {
    return this.unsigned(data.length).raw(data);
  }

  name(text: string): this {
    return this.sized(new Bytes().raw(new TextEncoder().encode(text)));
  }
}

export interface Signature {
  parameters: ValueType[];
  results: ValueType[];
}

export interface FunctionBody extends Signature {
  /** The declarations of its locals, then its code. */
  bytes: Bytes;
  /** The offsets in `bytes` of branches that are seldom taken. */
  unlikely: number[];
}

/** A module that imports a memory and functions from `machine`, has one i32 global, and exports its last function. */
export function encodeModule(
  imports: Record<string, Signature>,
  functions: FunctionBody[],
): Uint8Array<ArrayBuffer> {
  const names = Object.keys(imports);
  const module = new Bytes().raw([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
  const section = (id: number, write: (bytes: Bytes) => void): void => {
    const bytes = new Bytes();
    write(bytes);
    module.raw([id]).sized(bytes);
  };
  const signatures = [...Object.values(imports), ...functions];
  section(1, (out) =>
    out.list(signatures, (type) => out.raw([0x60]).types(type.parameters).types(type.results)),
  );
  section(2, (out) => {
    out
      .unsigned(names.length + 1)
      .name('machine')
      .name('memory')
      .raw([2, 0, 1]);
    names.forEach((name, i) => out.name('machine').name(name).indexed(0, i));
  });
  section(3, (out) => out.list(functions, (_, i) => out.unsigned(names.length + i)));
  section(6, (out) => out.raw([1, TYPE_CODES.i32, 1]).constant('i32', 0).raw([OP.end]));
  section(7, (out) =>
    out
      .unsigned(1)
      .name('run')
      .indexed(0, signatures.length - 1),
  );
  section(0, (out) =>
    out.name('metadata.code.branch_hint').list(functions, ({ unlikely }, i) => {
      out.unsigned(names.length + i).list(unlikely, (offset) => out.unsigned(offset).raw([1, 0]));
    }),
  );
  section(10, (out) => out.list(functions, ({ bytes }) => out.sized(bytes)));
  return Uint8Array.from(module.data);
}
