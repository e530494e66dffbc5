// How the library is written.
//
// A body is OpenCL C: statements, or one expression to return. It uses the parameter names and type placeholders
// of the table in spec/builtins, BITS for the size of `sgentype`, and SPACE for the address space of its pointer.
// Nothing is parsed until a kernel calls it.

import type { Family, Overload } from '../../../spec/builtins/family.ts';

export type Body = string | ((overload: Overload) => string);
export type Bodies = Record<string, Body>;

/** A function that only the library can call. The back end provides those without a body. */
export interface Helper extends Family {
  body?: Body;
}

export function helper(signature: string, body?: Body): Helper {
  return { names: [], signatures: [signature], body };
}

/** Stands for a scalar that the back end provides, so that its vectors are lifted. */
export const INTRINSIC = '';

export function lane(vector: string, width: number, index: number): string {
  return width === 1 ? vector : `${vector}.s${index.toString(16)}`;
}

export function eachLane(width: number, text: (index: number) => string, separator = ', '): string {
  return Array.from({ length: width }, (_, index) => text(index)).join(separator);
}

/** A double has 29 bits to spare, so the float overload is the double one, rounded, unless it has a faster body. */
export function inDouble(double: string, float?: string): Body {
  return ({ name, element, parameters }) => {
    if (element === 'double') return double;
    const args = parameters.map(({ type, name }) => (type === 'float' ? `(double)${name}` : name));
    return float ?? `${name}(${args.join(', ')})`;
  };
}

/** Σ coefficient(n) xⁿ for n < terms. Even and odd powers are summed apart, which halves the wait for the result. */
export function series(x: string, terms: number, coefficient: (n: number) => number): string {
  const horner = (n: number): string => {
    const literal = coefficient(n).toExponential();
    return n + 2 < terms ? `${literal} + ${x} * ${x} * (${horner(n + 2)})` : literal;
  };
  return `(${horner(0)} + ${x} * (${horner(1)}))`;
}

export function factorial(n: number): number {
  return n > 1 ? n * factorial(n - 1) : 1;
}

/** (-1)ⁿ. The `**` operator is not the same on every engine. */
export function alternating(n: number): number {
  return n % 2 ? -1 : 1;
}
