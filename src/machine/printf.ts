// OpenCL C's printf (6.15.14). Floating point is rounded exactly, ties to even, as C does and JavaScript does not.

import type { ScalarType } from '../compiler/types.ts';
import { PRINTF_CONVERSION } from '../spec/builtins/constants.ts';

export interface PrintfArgument {
  lanes: (number | bigint)[];
  type: ScalarType;
  /** What a pointer points to, one character for each byte. */
  text?(): string;
}

const LENGTH_BITS: Record<string, number> = { hh: 8, h: 16, l: 64, ll: 64 };
const RADIXES: Record<string, number> = { o: 8, x: 16, p: 16 };
/** Keeps one conversion from asking for gigabytes. The limit on output ends such a run anyway. */
const WIDEST = 2 ** 16;

/** `format` and the result have one character for each byte. */
export function format(format: string, args: PrintfArgument[]): string {
  let next = 0;
  return format.replace(
    PRINTF_CONVERSION,
    (_, flags: string, width: string, digits, vector, length, conversion: string) => {
      if (conversion === '%') return '%';
      const arg = args[next++];
      const precision = digits === undefined ? null : Math.min(Number(digits), WIDEST);
      const pad = (sign: string, text: string, zeros: boolean): string => {
        const room = Math.min(Number(width), WIDEST);
        if (flags.includes('-')) return (sign + text).padEnd(room);
        return zeros && flags.includes('0')
          ? sign + text.padStart(room - sign.length, '0')
          : (sign + text).padStart(room);
      };
      if (arg === undefined) return '';
      if (conversion === 's')
        return pad('', (arg.text?.() ?? '(null)').slice(0, precision ?? undefined), false);
      const lower = conversion.toLowerCase();
      const lane = (value: number | bigint): string => {
        if (lower === 'c') return pad('', String.fromCharCode(Number(value) & 0xff), false);
        if ('feag'.includes(lower))
          return pad(...floating(Number(value), lower, flags, precision), Number.isFinite(Number(value)));
        const whole =
          typeof value === 'bigint' || Number.isFinite(value)
            ? BigInt(typeof value === 'bigint' ? value : Math.trunc(value))
            : 0n;
        const bits = Math.min(LENGTH_BITS[length] ?? 32, vector ? 64 : 8 * Math.max(4, arg.type.size));
        return pad(...integer(whole, bits, lower, flags, precision), precision === null);
      };
      const text = arg.lanes
        .slice(0, Number(vector ?? 1))
        .map(lane)
        .join(',');
      return conversion === lower ? text : text.toUpperCase();
    },
  );
}

function signOf(negative: boolean, flags: string): string {
  return negative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

function integer(
  raw: bigint,
  bits: number,
  conversion: string,
  flags: string,
  precision: number | null,
): [string, string] {
  const signed = conversion === 'd' || conversion === 'i';
  const value = signed ? BigInt.asIntN(bits, raw) : BigInt.asUintN(bits, raw);
  const magnitude = (value < 0n ? -value : value).toString(RADIXES[conversion] ?? 10);
  const digits = value === 0n && precision === 0 ? '' : magnitude.padStart(precision ?? 0, '0');
  const alternate = flags.includes('#');
  if (conversion === 'p' || (conversion === 'x' && alternate && value !== 0n)) return ['0x', digits];
  if (conversion === 'o' && alternate && !digits.startsWith('0')) return ['', `0${digits}`];
  return [signed ? signOf(value < 0n, flags) : '', digits];
}

/** A finite magnitude as `mantissa` times two to the `exponent`. */
function decompose(value: number): { mantissa: bigint; exponent: number } {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer);
  const biased = Number(bits >> 52n);
  return {
    mantissa: BigInt.asUintN(52, bits) + (biased ? 1n << 52n : 0n),
    exponent: Math.max(biased, 1) - 1075,
  };
}

function divideToEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  const twice = 2n * (numerator % denominator);
  return quotient + (twice > denominator || (twice === denominator && quotient % 2n === 1n) ? 1n : 0n);
}

/** The magnitude times ten to the `power`, rounded to a whole number. */
function scaled(value: number, power: number): string {
  const { mantissa, exponent } = decompose(value);
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return divideToEven(mantissa * factor(exponent, power), factor(-exponent, -power)).toString();
}

function withPoint(digits: string, fraction: number, keepsPoint: boolean): string {
  const padded = digits.padStart(fraction + 1, '0');
  const whole = padded.length - fraction;
  return padded.slice(0, whole) + (fraction || keepsPoint ? '.' : '') + padded.slice(whole);
}

/** The power of ten of the first digit, once the value is rounded to `fraction` more digits. */
function decimalExponent(value: number, fraction: number): number {
  const exact = Number(value.toExponential(20).split('e')[1]);
  return value !== 0 && scaled(value, fraction - exact).length > fraction + 1 ? exact + 1 : exact;
}

function floating(
  value: number,
  conversion: string,
  flags: string,
  precision: number | null,
): [string, string] {
  const sign = signOf(value < 0 || Object.is(value, -0), flags);
  if (!Number.isFinite(value)) return [sign, Number.isNaN(value) ? 'nan' : 'inf'];
  const alternate = flags.includes('#');
  if (conversion === 'a') return [`${sign}0x`, hexadecimal(value, precision, alternate)];
  const fixed = (fraction: number): string => withPoint(scaled(value, fraction), fraction, alternate);
  if (conversion === 'f') return [sign, fixed(precision ?? 6)];
  const fraction = conversion === 'e' ? (precision ?? 6) : Math.max(1, precision ?? 6) - 1;
  const exponent = decimalExponent(value, fraction);
  const trim = (text: string): string =>
    conversion === 'g' && !alternate && text.includes('.') ? text.replace(/\.?0*$/, '') : text;
  if (conversion === 'g' && exponent >= -4 && exponent <= fraction)
    return [sign, trim(fixed(fraction - exponent))];
  const digits = trim(withPoint(scaled(value, fraction - exponent), fraction, alternate));
  return [sign, `${digits}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`];
}

function hexadecimal(value: number, precision: number | null, alternate: boolean): string {
  const { mantissa, exponent } = decompose(value);
  const fraction = precision ?? mantissa.toString(16).padStart(14, '0').slice(1).replace(/0*$/, '').length;
  const digits = divideToEven(mantissa << BigInt(4 * fraction), 1n << 52n).toString(16);
  const power = value === 0 ? 0 : exponent + 52;
  return `${withPoint(digits, fraction, alternate)}p${power < 0 ? '' : '+'}${power}`;
}
