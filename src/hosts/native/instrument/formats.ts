// Calls of printf and scanf whose format is a literal.
//
// Programs written for 64-bit Linux print a cl_ulong with %lu and a size_t with %llu. Here `long` has 32 bits, and one
// such mismatch would garble every later argument, so each conversion is given the width of its argument.

import type { InstructionOf, IrModule, Operand } from './ir.ts';
import type { Touch } from './library-calls.ts';

const FORMAT_POSITIONS = new Map([
  ['@printf', 0],
  ['@fprintf', 1],
  ['@sprintf', 1],
  ['@snprintf', 2],
  ['@scanf', 0],
  ['@fscanf', 1],
  ['@sscanf', 1],
]);
const CONVERSION = /%([-+ #0']*[\d*]*(?:\.[\d*]*)?)(hh|ll|[hljztL]?)(\[\^?\]?[^\]]*\]|[a-zA-Z%])/g;

export interface FormattedCall {
  /** Still escaped. Present if it had to change. */
  format?: string;
  formatPosition: number;
  /** Positions of 64-bit arguments of which the conversion prints 32 bits or fewer. */
  narrowed: number[];
  touches: Touch[];
}

export function readFormat(
  { callee, args }: InstructionOf<'call'>,
  module: IrModule,
): FormattedCall | undefined {
  const formatPosition = FORMAT_POSITIONS.get(callee);
  const literal = module.globals.get(args[formatPosition ?? -1]?.value);
  if (formatPosition === undefined || !literal?.constant || literal.string === undefined) return undefined;
  const scans = callee.endsWith('scanf');
  const call: FormattedCall = { formatPosition, narrowed: [], touches: [] };
  let position = formatPosition;
  const format = literal.string.replace(
    CONVERSION,
    (whole, options: string, length: string, letter: string) => {
      const stars = options.split('*').length - 1;
      if (letter === '%' || (scans && stars > 0)) return whole;
      position += stars + 1;
      const argument = args[position] as Operand | undefined;
      if (scans && argument?.type === 'ptr')
        call.touches.push({ kind: 'write', pointer: argument.value, factors: [] });
      if (scans || !/[diouxXc]/.test(letter)) return whole;
      if (argument?.type === 'i32' && /ll|j|L/.test(length)) return `%${options}${letter}`;
      if (argument?.type === 'i64' && /[lztL]/.test(length)) return `%${options}ll${letter}`;
      if (argument?.type === 'i64' && length !== 'j') call.narrowed.push(position);
      return whole;
    },
  );
  return format === literal.string ? call : { ...call, format };
}
