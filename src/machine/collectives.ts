// Work-group and sub-group functions. They exchange values and order no memory (AMB-13).

import type { Stop } from '../compiler/kernel.ts';
import { RECORD } from '../compiler/layout.ts';
import type { ScalarType } from '../compiler/types.ts';
import type { GroupState } from './state.ts';

type Value = number | bigint;

/** In a record's exchange area, after the operand of a broadcast. A scan has the taint too. */
const BROADCAST = { source: 8, taint: 12, size: 16 } as const;

export function readScalar(data: DataView, at: number, { float, size, signed }: ScalarType): Value {
  if (size === 1) return signed ? data.getInt8(at) : data.getUint8(at);
  if (size === 2) return signed ? data.getInt16(at, true) : data.getUint16(at, true);
  if (float) return size === 4 ? data.getFloat32(at, true) : data.getFloat64(at, true);
  if (size === 8) return signed ? data.getBigInt64(at, true) : data.getBigUint64(at, true);
  return signed ? data.getInt32(at, true) : data.getUint32(at, true);
}

function put(data: DataView, at: number, { float, size }: ScalarType, value: Value): void {
  if (typeof value === 'bigint') data.setBigInt64(at, value, true);
  else if (!float) data.setInt32(at, value, true);
  else if (Number.isNaN(value)) data.setBigInt64(at, size === 4 ? 0x7fc0_0000n : 0x7ff8n << 48n, true);
  else if (size === 4) data.setFloat32(at, value, true);
  else data.setFloat64(at, value, true);
}

function identity(operation: string, { float, size, signed }: ScalarType): Value {
  if (float) return operation === 'add' ? 0 : operation === 'min' ? Infinity : -Infinity;
  const half = 1n << BigInt(8 * size - 1);
  const [least, most] = signed ? [-half, half - 1n] : [0n, 2n * half - 1n];
  const value = operation === 'add' ? 0n : operation === 'min' ? most : least;
  return size === 8 ? value : Number(value);
}

function combine(operation: string, type: ScalarType, a: Value, b: Value): Value {
  if (operation !== 'add') return (operation === 'min' ? b < a : b > a) ? b : a;
  if (typeof a === 'bigint') return a + BigInt(b);
  return type.float && type.size === 4 ? Math.fround(a + Number(b)) : a + Number(b);
}

/** `items` are in order of their ids. */
export function exchange(
  group: GroupState,
  items: number[],
  { operation, type, name, location }: Stop & { kind: 'collective' },
  isEverybody: boolean,
): void {
  const { data, bytes } = group.heap;
  const slots = items.map((item) => group.recordOf(item) + RECORD.exchange);
  if (operation === 'broadcast') {
    const id = data.getUint32(slots[0] + BROADCAST.source, true);
    const size = slots.length;
    if (id >= size && isEverybody) {
      const fault = { kind: 'absent-source', name, source: id, size } as const;
      group.report(fault.kind, location.line, location, items[0], () => fault);
    }
    const source = slots[id % size];
    for (const slot of slots) bytes.copyWithin(slot, source, source + BROADCAST.size);
    return;
  }
  const values = slots.map((slot) => readScalar(data, slot, type));
  if (operation === 'all' || operation === 'any') {
    const answer = Number(operation === 'all' ? values.every(Boolean) : values.some(Boolean));
    for (const slot of slots) put(data, slot, type, answer);
    return;
  }
  const arithmetic = operation.slice(-3);
  const sums = [identity(arithmetic, type)];
  for (const value of values) sums.push(combine(arithmetic, type, sums.at(-1)!, value));
  const own = operation.startsWith('scan_inclusive') ? 1 : 0;
  slots.forEach((slot, i) =>
    put(data, slot, type, sums[operation.startsWith('reduce') ? values.length : i + own]),
  );
  if (!operation.startsWith('scan')) return;
  let before = 0;
  for (const slot of slots) {
    const including = before || data.getInt32(slot + BROADCAST.taint, true);
    data.setInt32(slot + BROADCAST.taint, own ? including : before, true);
    before = including;
  }
}
