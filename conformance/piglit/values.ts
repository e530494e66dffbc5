// Turns piglit's written values into bytes, and judges the bytes that a kernel left.

import type { Argument } from './parse.ts';

const SIZES: Record<string, number> = { char: 1, short: 2, half: 2, int: 4, float: 4, long: 8, double: 8 };
/** Bits of the fraction and the least exponent. */
const FORMATS: Record<string, [number, number] | undefined> = {
  half: [10, -14],
  float: [23, -126],
  double: [52, -1022],
};

const elementSize = ({ element }: Argument): number => SIZES[element.replace(/^u/, '')];
const stride = ({ lanes }: Argument): number => (lanes === 3 ? 4 : lanes);
const byteSize = (argument: Argument): number => argument.length * stride(argument) * elementSize(argument);

function offsetOf(argument: Argument, index: number): number {
  const { lanes } = argument;
  return (Math.floor(index / lanes) * stride(argument) + (index % lanes)) * elementSize(argument);
}

/** As strtoll with base 0. */
function parseInteger(text: string): bigint {
  const magnitude = BigInt(text.replace(/^[-+]/, '').replace(/^0(?=\d)/, '0o'));
  return text.startsWith('-') ? -magnitude : magnitude;
}

/** As strtod. */
function parseReal(text: string): number {
  const sign = text.startsWith('-') ? -1 : 1;
  if (/nan/i.test(text)) return NaN;
  if (/inf/i.test(text)) return sign * Infinity;
  const [, whole, fraction = '', exponent = '0'] =
    /0x([\da-f]*)(?:\.([\da-f]*))?(?:p([-+]?\d+))?/i.exec(text) ?? [];
  if (whole === undefined) return parseFloat(text);
  return sign * (Number(`0x${whole}${fraction}`) / 16 ** fraction.length) * 2 ** Number(exponent);
}

function exponentOf(value: number, least: number): number {
  return Math.max(Math.floor(Math.log2(Math.abs(value))), least);
}

function halfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const exponent = Math.min(exponentOf(value, -14), 16);
  const magnitude = (exponent + 14) * 1024 + Math.round(Math.abs(value) * 2 ** (10 - exponent));
  return (value < 0 || Object.is(value, -0) ? 0x8000 : 0) | Math.min(magnitude, 0x7c00);
}

function halfValue(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = (exponent > 0 ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
  return (bits & 0x8000 ? -1 : 1) * (exponent < 31 ? finite : fraction > 0 ? NaN : Infinity);
}

export function encode(argument: Argument): Buffer {
  const bytes = Buffer.alloc(byteSize(argument));
  argument.values?.forEach((text, i) => {
    const at = offsetOf(argument, i);
    const size = elementSize(argument);
    if (argument.element === 'half') bytes.writeUInt16LE(halfBits(parseReal(text)), at);
    else if (argument.element === 'float') bytes.writeFloatLE(parseReal(text), at);
    else if (argument.element === 'double') bytes.writeDoubleLE(parseReal(text), at);
    else bytes.set(new Uint8Array(BigInt64Array.of(parseInteger(text)).buffer, 0, size), at);
    // A JavaScript NaN has no sign to keep.
    if (text === '-nan') bytes[at + size - 1] |= 0x80;
  });
  return bytes;
}

function decode(argument: Argument, bytes: Buffer, index: number): number | bigint {
  const at = offsetOf(argument, index);
  if (argument.element === 'half') return halfValue(bytes.readUInt16LE(at));
  if (argument.element === 'float') return bytes.readFloatLE(at);
  if (argument.element === 'double') return bytes.readDoubleLE(at);
  const size = elementSize(argument);
  const unsigned = size === 8 ? bytes.readBigUInt64LE(at) : BigInt(bytes.readUIntLE(at, size));
  return argument.element.startsWith('u') ? unsigned : BigInt.asIntN(8 * size, unsigned);
}

export interface Mismatch {
  message: string;
  /** piglit's own runner passes this: it reads ulps as an absolute tolerance, and takes any number for a NaN. */
  tolerated: boolean;
}

export function mismatches(argument: Argument, actual: Uint8Array): Mismatch[] {
  const [wanted, found] = [encode(argument), Buffer.from(actual)];
  const tolerance = Number(argument.properties.get('tolerance') ?? 0);
  const format = FORMATS[argument.element];
  return (argument.values ?? []).flatMap((_, i) => {
    const [expected, value] = [decode(argument, wanted, i), decode(argument, found, i)];
    if (value === expected || Object.is(value, expected)) return [];
    const difference = Math.abs(
      Number(typeof value === 'bigint' ? value - BigInt(expected) : value - Number(expected)),
    );
    // A tolerance with a fraction is absolute.
    const unit =
      format && Number.isInteger(tolerance) ? 2 ** (exponentOf(Number(expected), format[1]) - format[0]) : 1;
    if (Number.isFinite(difference) && difference <= tolerance * unit) return [];
    const message = `argument ${argument.index}[${i}] is ${value}, not ${expected}`;
    return [{ message, tolerated: difference <= tolerance || Number.isNaN(expected) }];
  });
}
