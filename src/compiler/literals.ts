// The values of number, character and string tokens (C99 6.4.4 and 6.4.5).

import type { Diagnostics } from './diagnostics.ts';
import { NO_HALF_ARITHMETIC } from './refusals.ts';
import type { Token } from './token.ts';
import { DOUBLE, FLOAT, INT, LONG, UINT, ULONG, type ScalarType } from './types.ts';

export interface NumberLiteral {
  value: bigint | number;
  type: ScalarType;
}

const INTEGER = /^(0x[\da-f]+|0b[01]+|\d+)(u?l{0,2}|l{1,2}u)$/i;
const DECIMAL_FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([fhl]?)$/i;
const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)([fhl]?)$/i;
const LONGEST_NUMBER = 2048;

/** `narrowest` is 8 in `#if`, where every integer has 64 bits. */
export function readNumber(token: Token, report: Diagnostics, narrowest = 4): NumberLiteral {
  const { text } = token;
  if (text.length > LONGEST_NUMBER) report.fail(token, `a number may have at most ${LONGEST_NUMBER} digits`);
  const integer = INTEGER.exec(text);
  if (integer) return readInteger(token, integer[1], integer[2].toLowerCase(), narrowest, report);

  const decimal = DECIMAL_FLOAT.exec(text);
  const parts = decimal ?? HEX_FLOAT.exec(text);
  if (!parts) {
    const hint = /^\d+f$/i.test(text) ? `; write ${text.slice(0, -1)}.0f` : '';
    report.fail(token, `'${text}' is not a valid number${hint}`);
  }
  const suffix = parts[parts.length - 1].toLowerCase();
  if (suffix === 'h') report.fail(token, NO_HALF_ARITHMETIC);
  if (suffix === 'l') report.fail(token, "OpenCL C has no 'long double'; drop the L");
  const value = decimal ? Number(decimal[1]) : hexFloat(parts[1], parts[2] ?? '', Number(parts[3]));
  if (!suffix) return { value, type: DOUBLE };
  const exact = (): Fraction =>
    decimal ? decimalFraction(decimal[1]) : hexFraction(parts[1], parts[2] ?? '', Number(parts[3]));
  return { value: nearestFloat(value, exact), type: FLOAT };
}

type Fraction = [numerator: bigint, denominator: bigint];

function scaled(digits: bigint, base: bigint, exponent: number): Fraction {
  return exponent < 0 ? [digits, base ** BigInt(-exponent)] : [digits * base ** BigInt(exponent), 1n];
}

function decimalFraction(text: string): Fraction {
  const [, whole, fraction, exponent = 0] = /(\d*)\.?(\d*)(?:e(.+))?/i.exec(text)!;
  return scaled(BigInt(whole + fraction), 10n, Number(exponent) - fraction.length);
}

function hexFraction(whole: string, fraction: string, exponent: number): Fraction {
  return scaled(BigInt(`0x${whole}${fraction}`), 2n, exponent - 4 * fraction.length);
}

/** Rounding the nearest double again goes wrong only if that lies halfway between two floats. Then the digits decide. */
function nearestFloat(double: number, exact: () => Fraction): number {
  const [below, above] = [1 - Number.EPSILON, 1 + Number.EPSILON].map((nudge) => Math.fround(double * nudge));
  if (below === above) return below;
  const [numerator, denominator] = exact();
  // Every float, and every point between two, is a multiple of 2^-150.
  const halfway = BigInt((below + Math.min(above, powerOfTwo(128))) * powerOfTwo(149));
  const side = (numerator << 150n) - halfway * denominator;
  return side === 0n ? Math.fround(double) : side < 0n ? below : above;
}

function readInteger(
  token: Token,
  digits: string,
  suffix: string,
  narrowest: number,
  report: Diagnostics,
): NumberLiteral {
  const octal = /^0\d/.test(digits);
  if (octal && /[89]/.test(digits)) {
    report.fail(token, `'${token.text}' starts with 0, so it is octal and cannot have the digit 8 or 9`);
  }
  const value = BigInt(octal ? `0o${digits}` : digits);
  const unsigned = suffix.includes('u');
  const size = suffix.includes('l') ? 8 : narrowest;
  const type = [INT, UINT, LONG, ULONG].find(
    (candidate) =>
      candidate.size >= size &&
      (candidate.signed ? !unsigned : unsigned || digits[0] === '0' || candidate === ULONG) &&
      value < 1n << BigInt(candidate.size * 8 - Number(candidate.signed)),
  );
  return type ? { value, type } : report.fail(token, `${token.text} does not fit in 64 bits`);
}

function hexFloat(whole: string, fraction: string, exponent: number): number {
  const mantissa = Number(BigInt(`0x${whole}${fraction}`));
  // In two halves, since 2 to the whole power can overflow or vanish where the product does not.
  const power = exponent - 4 * fraction.length;
  const half = Math.trunc(power / 2);
  return mantissa && mantissa * powerOfTwo(half) * powerOfTwo(power - half);
}

/** `2 ** n` may be inexact in some engines. */
function powerOfTwo(exponent: number): number {
  const magnitude = Number(1n << BigInt(Math.min(Math.abs(exponent), 1024)));
  return exponent < 0 ? 1 / magnitude : magnitude;
}

const ESCAPES: Partial<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const PIECE = /\\([0-7]{1,3})|\\x([\da-fA-F]*)|\\(u[\da-fA-F]{4}|U[\da-fA-F]{8})|\\([^])|[^\\]+/gu;
const utf8 = new TextEncoder();

/** The bytes between the quotes of a string or character token. */
export function readBytes(token: Token, report: Diagnostics): number[] {
  if (token.text[0] === 'L') report.fail(token, 'wide characters and strings are not supported');
  const bytes: number[] = [];
  const encode = (text: string): void => utf8.encode(text).forEach((byte) => bytes.push(byte));
  for (const [piece, octal, hex, universal, escaped] of token.text.slice(1, -1).matchAll(PIECE)) {
    if (octal !== undefined || hex !== undefined) {
      const byte = octal ? parseInt(octal, 8) : parseInt(hex, 16);
      if (!(byte <= 255)) report.fail(token, `the escape '${piece}' does not give a byte`);
      bytes.push(byte);
    } else if (universal) {
      const point = parseInt(universal.slice(1), 16);
      if (point > 0x10ffff) report.fail(token, `the escape '${piece}' does not give a character`);
      encode(String.fromCodePoint(point));
    } else if (escaped) {
      const known = ESCAPES[escaped];
      if (!known && !`\\'"?%`.includes(escaped)) report.warn(token, `'${piece}' is not an escape sequence`);
      encode(known ? String.fromCharCode(known) : escaped);
    } else encode(piece);
  }
  return bytes;
}

export function readCharacter(token: Token, report: Diagnostics): bigint {
  const bytes = readBytes(token, report);
  if (bytes.length === 0) report.fail(token, 'a character constant cannot be empty');
  if (/[\u0080-\uffff]/.test(token.text)) report.fail(token, `${token.text} does not fit in a 'char'`);
  if (bytes.length === 1) return BigInt.asIntN(8, BigInt(bytes[0]));
  report.warn(token, `${token.text} holds several characters; a string takes double quotes`);
  return BigInt(bytes.reduce((value, byte) => (value << 8) | byte, 0));
}
