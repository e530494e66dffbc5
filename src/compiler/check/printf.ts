// Calls to printf, and whether the format suits the values.

import { PRINTF_CONVERSION } from '../../spec/builtins/constants.ts';
import { counted } from '../../trace/query/units.ts';
import type { ExpressionSyntax } from '../parse/syntax.ts';
import { locate, type Token } from '../token.ts';
import type { Expression } from '../tree.ts';
import { DOUBLE, elementOf, FLOAT, INT, isInteger, isNumeric, lanesOf, type Type } from '../types.ts';
import type { Checker } from './checker.ts';
import { convert, promote } from './nodes.ts';
import { evaluate } from './static-data.ts';
import { quoted, valueOf } from './values.ts';

const LENGTHS: Record<number, string> = { 1: 'hh', 2: 'h', 4: 'hl', 8: 'l' };

export function printf(checker: Checker, at: Token, [first, ...rest]: ExpressionSyntax[]): Expression {
  const { report } = checker;
  const pointer = first && checker.unevaluated(() => evaluate(checker, valueOf(checker, first)));
  if (!pointer || Array.isArray(pointer) || pointer.target.space !== 'constant' || !pointer.target.data) {
    return report.fail(first?.at ?? at, "the format of 'printf' must be a string literal");
  }
  const bytes = pointer.target.data.bytes.subarray(pointer.addend);
  const length = bytes.includes(0) ? bytes.indexOf(0) : bytes.length;
  report.countCopies(at, length);
  const format = Array.from(bytes.subarray(0, length), (byte) => String.fromCharCode(byte)).join('');
  const values = rest.map((syntax) => {
    const value = valueOf(checker, syntax);
    if (!isNumeric(value.type) && value.type.kind !== 'pointer') {
      report.fail(syntax.at, `'printf' cannot print ${quoted(value.type)}`);
    }
    return value;
  });
  warnOfMismatch(checker, at, format, values);
  const args = values.map((value) => (value.type === FLOAT ? convert(value, DOUBLE) : promote(value)));
  checker.frame.function.intrinsics.add('printf');
  return { kind: 'printf', type: INT, location: locate(at), format, args };
}

/** The simulator prints the value whatever the format says, so only this tells that a real driver may not. */
function warnOfMismatch({ report }: Checker, at: Token, format: string, args: Expression[]): void {
  const conversions = [...format.matchAll(PRINTF_CONVERSION)].filter(([text]) => !text.endsWith('%'));
  const unknown = /%\S{0,8}/.exec(format.replace(PRINTF_CONVERSION, ' '));
  if (unknown) return report.warn(at, `OpenCL C's 'printf' has no conversion '${unknown[0]}'`);
  if (conversions.length !== args.length) {
    const wanted = counted(conversions.length, 'value');
    return report.warn(at, `the format asks for ${wanted}, but 'printf' is given ${args.length}`);
  }
  for (const [i, conversion] of conversions.entries()) {
    const { type } = args[i];
    if (!suits(conversion, type))
      return report.warn(
        at,
        `'${conversion[0]}' is undefined for ${quoted(type)}; use '${conversionFor(type)}'`,
      );
  }
}

function suits([, , , , lanes, length = '', letter]: RegExpExecArray, type: Type): boolean {
  if (!isNumeric(type)) return 'sp'.includes(letter);
  const element = elementOf(type);
  if (!(isInteger(element) ? 'diouxXc' : 'fFeEgGaA').includes(letter)) return false;
  if (lanes || type.kind === 'vector')
    return Number(lanes) === lanesOf(type) && length === LENGTHS[element.size];
  return !isInteger(element) || length.startsWith('l') === (element.size === 8);
}

function conversionFor(type: Type): string {
  if (!isNumeric(type)) return '%p';
  const element = elementOf(type);
  const letter = isInteger(element) ? (element.signed ? 'd' : 'u') : 'f';
  if (type.kind === 'vector') return `%v${lanesOf(type)}${LENGTHS[element.size]}${letter}`;
  return isInteger(element) && element.size === 8 ? `%l${letter}` : `%${letter}`;
}
