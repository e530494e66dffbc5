// The values and bytes of what is initialized before any kernel runs (C99 6.6, 6.7.8).

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { calculate, COMPARISONS, convertScalar, negateOrInvert, type Scalar } from '../arithmetic.ts';
import type { Token } from '../token.ts';
import type { Expression, Initializer, Place, StaticData, Variable } from '../tree.ts';
import { elementOf, FLOAT, isNumeric, lanesOf, sizeOf, UINT, type ScalarType, type Type } from '../types.ts';
import type { Checker, StaticValue } from './checker.ts';

const laneType = (type: Type): ScalarType => (isNumeric(type) ? elementOf(type) : UINT);

/** Null if the value is known only when the program runs. */
export function evaluate(checker: Checker, node: Expression): StaticValue | null {
  const type = laneType(node.type);
  /** Applies `operation` to each lane of the operands. */
  const lanewise = (
    operands: Expression[],
    operation: (...lanes: Scalar[]) => Scalar | null,
  ): Scalar[] | null => {
    const values = operands.map((operand) => lanes(checker, operand));
    if (!values.every((value) => value !== null)) return null;
    const results = values[0].map((_, lane) => operation(...values.map((value) => value[lane])));
    return results.every((result) => result !== null) ? results : null;
  };
  switch (node.kind) {
    case 'integer':
    case 'float':
      return [node.value];
    case 'splat':
      return pick(lanes(checker, node.operand), Array<number>(lanesOf(node.type)).fill(0));
    case 'shuffle':
      return pick(lanes(checker, node.operand), node.lanes);
    case 'vector': {
      const parts = node.parts.map((part) => lanes(checker, part));
      return parts.every((part) => part !== null) ? parts.flat() : null;
    }
    case 'unary':
      return lanewise([node.operand], (lane) => negateOrInvert(node.operator, lane, type));
    case 'binary':
      return lanewise([node.left, node.right], (a, b) => calculate(node.operator, a, b, type));
    case 'compare': {
      const truth = node.type.kind === 'vector' ? -1n : 1n;
      return lanewise([node.left, node.right], (a, b) => (COMPARISONS[node.operator](a, b) ? truth : 0n));
    }
    case 'convert':
      if (node.type.kind === 'pointer') return evaluate(checker, node.operand);
      return lanewise([node.operand], (lane) => convertScalar(lane, type));
    case 'intrinsic':
      return node.name.startsWith('as_') ? reinterpret(checker, node.args[0], node.type) : null;
    case 'address':
      return staticAddress(checker, node.place);
    case 'offset':
      return node.index.kind === 'integer'
        ? advance(evaluate(checker, node.pointer), Number(node.index.value) * node.scale)
        : null;
    case 'load':
      return contents(checker, node.place);
    default:
      return null;
  }
}

function lanes(checker: Checker, node: Expression): Scalar[] | null {
  const value = evaluate(checker, node);
  return Array.isArray(value) ? value : null;
}

function pick(value: StaticValue | null, chosen: number[]): Scalar[] | null {
  return Array.isArray(value) ? chosen.map((lane) => value[lane] ?? value[0]) : null;
}

function advance(value: StaticValue | null, bytes: number): StaticValue | null {
  if (Array.isArray(value)) return [BigInt(value[0]) + BigInt(bytes)];
  return value && { target: value.target, addend: value.addend + bytes };
}

function staticAddress(checker: Checker, place: Place): StaticValue | null {
  if (place.kind === 'dereference') return evaluate(checker, place.pointer);
  if (place.kind === 'member') return advance(staticAddress(checker, place.base), place.member.offset);
  const lasting = place.kind === 'variable' && (place.space === 'global' || place.space === 'constant');
  return lasting ? { target: place.variable, addend: 0 } : null;
}

function contents(checker: Checker, place: Place): StaticValue | null {
  if (place.kind === 'variable') return checker.constants.get(place.variable) ?? null;
  if (place.kind === 'swizzle') return pick(contents(checker, place.base), place.lanes);
  return place.kind === 'temporary' && place.type.kind !== 'struct'
    ? evaluate(checker, place.initializer[0].value)
    : null;
}

function reinterpret(checker: Checker, operand: Expression, to: Type): Scalar[] | null {
  const value = lanes(checker, operand);
  if (!value) return null;
  const view = new DataView(new ArrayBuffer(sizeOf(to)));
  writeLanes(view, 0, value, laneType(operand.type));
  const type = laneType(to);
  const result = Array.from({ length: lanesOf(to) }, (_, lane) => {
    const at = lane * type.size;
    if (type.float) return type === FLOAT ? view.getFloat32(at, true) : view.getFloat64(at, true);
    let bits = 0n;
    for (let i = type.size - 1; i >= 0; i--) bits = (bits << 8n) | BigInt(view.getUint8(at + i));
    return convertScalar(bits, type);
  });
  // A number here cannot keep the bits of a NaN, which may be meant as a mask.
  return result.some(Number.isNaN) ? null : result;
}

function writeLanes(view: DataView, offset: number, values: Scalar[], type: ScalarType): void {
  for (const [lane, value] of values.entries()) {
    const at = offset + lane * type.size;
    if (typeof value === 'bigint') {
      for (let i = 0; i < type.size; i++) view.setUint8(at + i, Number((value >> BigInt(8 * i)) & 255n));
    } else if (Number.isNaN(value)) {
      // Engines differ in the bits of the NaN that they store.
      writeLanes(view, at, [type === FLOAT ? 0x7fc00000n : 0x7ff8n << 48n], type);
    } else if (type === FLOAT) view.setFloat32(at, value, true);
    else view.setFloat64(at, value, true);
  }
}

/** Gives a `global` or `constant` variable its bytes, all zero. */
export function allocate(checker: Checker, variable: Variable, at: Token): StaticData {
  const size = sizeOf(variable.type);
  if ((checker.linkage.staticBytes += size) > BUILD_LIMITS.variableBytes) {
    const limit = `${BUILD_LIMITS.variableBytes / 2 ** 20} MiB`;
    checker.report.stop(at, `the program's global and constant variables pass the limit of ${limit}`);
  }
  return (variable.data = { bytes: new Uint8Array(size), addresses: [] });
}

export function initializeStatic(
  checker: Checker,
  variable: Variable,
  initializer: Initializer,
  at: Token,
): void {
  const data = allocate(checker, variable, at);
  const view = new DataView(data.bytes.buffer);
  const write = (parts: Initializer, base: number): void => {
    for (const { offset, value: node } of parts) {
      if (node.type.kind === 'struct' && node.kind === 'load' && node.place.kind === 'temporary') {
        write(node.place.initializer, base + offset);
        continue;
      }
      if (node.kind === 'intrinsic' && node.name.startsWith('as_')) {
        write([{ offset, value: node.args[0] }], base);
        continue;
      }
      const value = evaluate(checker, node);
      if (!value) {
        checker.report.fail(
          { ...at, location: node.location },
          `'${variable.name}' is set before any kernel runs, so its initializer must be a constant`,
        );
      }
      if (Array.isArray(value)) writeLanes(view, base + offset, value, laneType(node.type));
      else data.addresses.push({ offset: base + offset, ...value });
    }
  };
  write(initializer, 0);
}
