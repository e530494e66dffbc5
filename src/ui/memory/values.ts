// Bytes as typed values.

import { f16round, Float16Array } from '@petamoriken/float16';
import { SCALAR_BYTES, type Format, type Scalar } from '../../trace/playback/memory-log.ts';

export type Scalars = ArrayLike<number | bigint>;

const ARRAYS: Record<Scalar, new (buffer: ArrayBuffer, offset: number, length: number) => Scalars> = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
  half: Float16Array,
  float: Float32Array,
  double: Float64Array,
};
/** The significant digits to try. The last tells every value of the type from its neighbours. */
const NARROW_FLOATS: Partial<Record<Scalar, { digits: number[]; round(value: number): number }>> = {
  half: { digits: [4, 5], round: f16round },
  float: { digits: [7, 8, 9], round: Math.fround },
};
const GUESSED_WORDS = 1024;

export function elementBytes({ scalar, lanes }: Format): number {
  return SCALAR_BYTES[scalar] * lanes;
}

/** A view of the bytes, which start their buffer. */
export function scalarsOf(bytes: Uint8Array, scalar: Scalar): Scalars {
  return new ARRAYS[scalar](bytes.buffer as ArrayBuffer, 0, Math.floor(bytes.length / SCALAR_BYTES[scalar]));
}

/** Two different values never read the same, or a stale one would look right. */
export function formatScalar(value: number | bigint, scalar: Scalar): string {
  const narrow = NARROW_FLOATS[scalar];
  if (!narrow) return String(value);
  const exact = narrow.round(Number(value));
  const candidates = narrow.digits.map((digits) => Number(exact.toPrecision(digits)));
  return String(candidates.find((each) => narrow.round(each) === exact) ?? exact);
}

export function formatElement(scalars: Scalars, element: number, { scalar, lanes }: Format): string {
  const parts = Array.from({ length: lanes }, (_, lane) =>
    formatScalar(scalars[element * lanes + lane], scalar),
  );
  return lanes === 1 ? parts[0] : `(${parts.join(', ')})`;
}

/** For memory that no kernel has named a type for. Read as floats, ordinary integers are absurdly small or no numbers. */
export function guessScalar(size: number, sample: Uint8Array): Scalar {
  if (size % 4 !== 0) return 'uchar';
  const floats = [
    ...new Float32Array(sample.slice(0, 4 * Math.min(GUESSED_WORDS, sample.length >> 2)).buffer),
  ];
  const telling = floats.filter((value) => value !== 0);
  return telling.length > 0 && telling.every((value) => Math.abs(value) > 1e-12 && Math.abs(value) < 1e12)
    ? 'float'
    : 'int';
}
