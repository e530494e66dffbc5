// Builds expressions, folding what is known. Floating point is left for the engine to fold.

import type { MemoryObject } from '../kernel.ts';
import { type Constant, type Expr, INPUT, LIFETIME, type Register, type ValueType } from './ir.ts';

export function constant(type: ValueType, value: number | bigint): Constant {
  const bits = (width: number): bigint => BigInt.asIntN(width, BigInt(value));
  const exact = type === 'i64' ? bits(64) : type === 'i32' ? Number(bits(32)) : Number(value);
  return { kind: 'constant', type, value: exact, lifetime: LIFETIME.constant, size: 1 };
}

export function int(value: number): Constant {
  return { kind: 'constant', type: 'i32', value: value | 0, lifetime: LIFETIME.constant, size: 1 };
}

export const long = (value: number | bigint): Constant => constant('i64', value);

export const ZERO = int(0);
export const ONE = int(1);

export function viewOf(object: MemoryObject): Expr {
  return { kind: 'object', type: 'i32', object, lifetime: LIFETIME.group, size: 1 };
}

/** The value of an i32 constant. */
export function known(expr: Expr): number | null {
  return expr.kind === 'constant' && expr.type === 'i32' ? Number(expr.value) : null;
}

const FOLDS: Record<string, (a: number, b: number) => number | boolean> = {
  'i32.add': (a, b) => a + b,
  'i32.sub': (a, b) => a - b,
  'i32.mul': Math.imul,
  'i32.and': (a, b) => a & b,
  'i32.or': (a, b) => a | b,
  'i32.xor': (a, b) => a ^ b,
  'i32.shl': (a, b) => a << b,
  'i32.shr_s': (a, b) => a >> b,
  'i32.shr_u': (a, b) => a >>> b,
  'i32.rotr': (a, b) => (a >>> b) | (a << (32 - b)),
  'i32.eqz': (a) => a === 0,
  'i32.eq': (a, b) => a === b,
  'i32.ne': (a, b) => a !== b,
  'i32.lt_s': (a, b) => a < b,
  'i32.le_s': (a, b) => a <= b,
  'i32.gt_s': (a, b) => a > b,
  'i32.ge_s': (a, b) => a >= b,
  'i32.lt_u': (a, b) => a >>> 0 < b >>> 0,
  'i32.le_u': (a, b) => a >>> 0 <= b >>> 0,
  'i32.gt_u': (a, b) => a >>> 0 > b >>> 0,
  'i32.ge_u': (a, b) => a >>> 0 >= b >>> 0,
  'i32.extend8_s': (a) => (a << 24) >> 24,
  'i32.extend16_s': (a) => (a << 16) >> 16,
  spread: (a) => a | -a,
};

const COMPUTED: Record<string, (a: number, b: number, c: number) => number | boolean> = {
  ...FOLDS,
  select: (a, b, c) => (c ? a : b),
  'i32.div_s': (a, b) => a / b,
  'i32.rem_s': (a, b) => a % b,
  'i32.div_u': (a, b) => (a >>> 0) / (b >>> 0),
  'i32.rem_u': (a, b) => (a >>> 0) % (b >>> 0),
};

export const isComputable = (name: string): boolean => name in COMPUTED;

/** The value of an i32 that is made of constants, loads and operations that are computable. */
export function compute(expr: Expr, read: (field: Expr & { kind: 'load' }) => number): number {
  if (expr.kind === 'load') return read(expr);
  if (expr.kind !== 'operation') return known(expr)!;
  const values = expr.args.map((arg) => compute(arg, read));
  return Number(COMPUTED[expr.name](values[0], values[1], values[2])) | 0;
}

const RIGHT_IDENTITY: Record<string, number> = {
  'i32.add': 0,
  'i32.sub': 0,
  'i32.or': 0,
  'i32.xor': 0,
  'i32.shl': 0,
  'i32.shr_s': 0,
  'i32.shr_u': 0,
  'i32.rotr': 0,
  'i32.mul': 1,
};

function fold(name: string, args: Expr[]): Expr | null {
  const a = known(args[0]);
  const b = args.length > 1 ? known(args[1]) : 0;
  if (name === 'select') {
    const condition = known(args[2]);
    if (condition !== null) return args[condition ? 0 : 1];
    return args[0] === args[1] || (a !== null && a === b) ? args[0] : null;
  }
  if (a !== null && b !== null && name in FOLDS) return int(Number(FOLDS[name](a, b)));
  if (b !== null && RIGHT_IDENTITY[name] === b) return args[0];
  if (a === 0 && (name === 'i32.add' || name === 'i32.or')) return args[1];
  if ((a === 0 || b === 0) && (name === 'i32.and' || name === 'i32.mul')) return ZERO;
  if (a !== null && name === 'i64.extend_i32_s') return long(a);
  if (a !== null && name === 'i64.extend_i32_u') return long(a >>> 0);
  if (name === 'i32.or' && args[0] === args[1]) return args[0];
  return null;
}

const TEST = /\.(eqz?|ne|[lg][te](_[su])?)$/;

export const isTruth = (expr: Expr): boolean => expr.kind === 'operation' && TEST.test(expr.name);

export function op(name: string, ...args: Expr[]): Expr {
  const folded = fold(name, args);
  if (folded) return folded;
  let lifetime: number = LIFETIME.constant;
  let size = 1;
  for (const arg of args) {
    lifetime = Math.max(lifetime, arg.lifetime);
    size += arg.size;
  }
  const type = name[3] !== '.' ? args[0].type : TEST.test(name) ? 'i32' : (name.slice(0, 3) as ValueType);
  return { kind: 'operation', type, name, args, lifetime, size };
}

/** An operation of the first operand's type. A number stands for a constant of that type. */
export function apply(name: string, left: Expr, right: Expr | number): Expr {
  if (typeof right !== 'number') return op(`${left.type}.${name}`, left, right);
  return op(`${left.type}.${name}`, left, left.type === 'i32' ? int(right) : constant(left.type, right));
}

export const add = (left: Expr, right: Expr | number): Expr => apply('add', left, right);
export const and = (left: Expr, right: Expr | number): Expr => apply('and', left, right);
export const or = (left: Expr, right: Expr | number): Expr => apply('or', left, right);
export const not = (operand: Expr): Expr => op(`${operand.type}.eqz`, operand);
export const select = (condition: Expr, yes: Expr, no: Expr): Expr => op('select', yes, no, condition);

/** Reads memory that can change, so it must be put in a register at once. */
export function load(name: string, base: Expr, offset = 0, fixed = false): Expr {
  const type = name.slice(0, 3) as ValueType;
  const lifetime = fixed ? Math.max(base.lifetime, LIFETIME.group) : LIFETIME.moment;
  return { kind: 'load', type, name, offset, fixed, args: [base], lifetime, size: base.size + 1 };
}

/** Reads memory that stays as it is while a batch of work-items runs. */
export function field(base: Expr, offset: number, name = 'i32.load'): Expr {
  const value = base.kind === 'object' ? base.object.known.get(offset) : undefined;
  return value === undefined ? load(name, base, offset, true) : int(value);
}

/** Puts an expression in the place of each register for which `replacement` has one. */
export function substitute(expr: Expr, replacement: (register: Register) => Expr | undefined): Expr {
  if (expr.kind === 'register') return replacement(expr) ?? expr;
  if (!('args' in expr) || expr.lifetime < LIFETIME.moment) return expr;
  const args = substituteIn(expr.args, replacement);
  if (args === expr.args) return expr;
  if (expr.kind === 'operation') return op(expr.name, ...args);
  return expr.fixed ? field(args[0], expr.offset, expr.name) : load(expr.name, args[0], expr.offset);
}

/** Yields the same array if nothing changes. */
export function substituteIn(exprs: Expr[], replacement: (register: Register) => Expr | undefined): Expr[] {
  let changed = exprs;
  for (let i = 0; i < exprs.length; i++) {
    const expr = substitute(exprs[i], replacement);
    if (expr !== exprs[i]) (changed = changed === exprs ? exprs.slice() : changed)[i] = expr;
  }
  return changed;
}

/** Where a hash starts. A small number could be cancelled by a small value, and give the 0 that means no hash yet. */
export const freshHash = (): Expr => long(0x243f_6a88_85a3_08d3n);

/** Any value as an i64. */
export function bitsIn(value: Expr): Expr {
  const float = value.type[0] === 'f';
  const bits = float ? op(`i${value.type.slice(1)}.reinterpret_${value.type}`, value) : value;
  return bits.type === 'i32' ? op('i64.extend_i32_u', bits) : bits;
}

/** Folds any value into a running i64 hash. Two runs that differ in one value always differ in their hash. */
export function mix(hash: Expr, value: Expr): Expr {
  return apply('rotl', apply('mul', apply('xor', hash, bitsIn(value)), long(0x9e37_79b9_7f4a_7c15n)), 29);
}

const INPUTS: Expr[] = Object.values(INPUT);

/** Equal for equal expressions, among those that read no register but the inputs. */
export function keyOf(expr: Expr): string {
  if (expr.kind === 'constant') return expr.type + (Object.is(expr.value, -0) ? '-0' : expr.value);
  if (expr.kind === 'register') return `input${INPUTS.indexOf(expr)}`;
  if (expr.kind === 'object') return `view${expr.object.index}`;
  return `${expr.name}${expr.kind === 'load' ? `+${expr.offset}` : ''}(${expr.args.map(keyOf).join()})`;
}
