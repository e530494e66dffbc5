// libc and the compiled part of libc++ are not instrumented, so what their functions touch is checked at the call.
// Where that is not known, the running host is shown the pointers, and gives up on `correct` if one could matter.

import { sizeOf, split, type Operand } from './ir.ts';
import { HARMLESS_IN_LIBC, LIBC_TOUCHES } from './libc.ts';
import { HARMLESS_IN_LIBCXX, isOwnState, libcxxTouches, streamAmong, stringsAmong } from './libcxx.ts';

export interface Touch {
  kind: 'read' | 'copy' | 'write' | 'paste';
  pointer: string;
  /** i32 values whose product is the size in bytes. */
  factors: string[];
  /** The pointer at which the range ends, instead of factors. */
  end?: string;
  /** The support code finds the size of such an object. The factors only bound that of a string. */
  object?: 'string' | 'std_string' | 'stream';
  mayBeNull?: boolean;
  /** The compiler itself may be copying or clearing a struct. */
  isIntrinsic?: boolean;
}

const KINDS: Record<string, Touch['kind']> = { r: 'read', c: 'copy', w: 'write', p: 'paste' };
const ENTRY = /^(\w)(\d+)(?:-(\d))?(?::(\d+))?(\?)?$/;

export const MEMORY_COPY = /^@(llvm\.)?mem(cpy|move)\b/;

const nameOf = (callee: string): string => /^@(?:llvm\.(?=mem))?(\w+)/.exec(callee)?.[1] ?? '';

function typeIn({ text }: Operand, attribute: 'byval' | 'sret'): string | undefined {
  return split(text, ' ')
    .find((word) => word.startsWith(`${attribute}(`))
    ?.slice(attribute.length + 1, -1);
}

/** Such structs are copied only when machine code is made. */
export function passedByValue(operands: Operand[]): { pointer: string; type: string }[] {
  return operands.flatMap((operand) => {
    const type = typeIn(operand, 'byval');
    return type ? [{ pointer: operand.value, type }] : [];
  });
}

export function copiesOf(args: Operand[]): Touch[] {
  return passedByValue(args).map(({ pointer, type }) => ({
    kind: 'copy',
    pointer,
    factors: [sizeOf(type)],
    isIntrinsic: true,
  }));
}

function entriesOf(name: string, args: Operand[]): string | undefined {
  return name.startsWith('_Z') ? libcxxTouches(name, args) : LIBC_TOUCHES.get(name);
}

/** `isCompiled` says that the unit has no body for the callee. */
export function touchesOf(callee: string, args: Operand[], isCompiled: boolean): Touch[] {
  const name = nameOf(callee);
  const listed = (entriesOf(name, args)?.split(' ') ?? []).flatMap((entry) => touchBy(entry, args) ?? []);
  if (callee.startsWith('@llvm.')) return listed.map((touch) => ({ ...touch, isIntrinsic: true }));
  return isCompiled && /^_Z(NK?)?St/.test(name) ? [...listed, ...declaredTouches(name, args)] : listed;
}

function touchBy(entry: string, args: Operand[]): Touch | undefined {
  const [, letter, positions, end, size, mayBeNull] = ENTRY.exec(entry)!;
  const [pointer, ...factors] = Array.from(positions, (at) => args[Number(at)] as Operand | undefined);
  // Another of the program's sources may define a function by one of these names.
  if (pointer?.type !== 'ptr' || factors.some((factor) => factor?.type !== 'i32')) return undefined;
  return {
    kind: KINDS[letter.toLowerCase()],
    pointer: pointer.value,
    factors: size ? [size] : factors.map((factor) => factor!.value),
    end: end && args[Number(end)].value,
    object: letter < 'a' ? 'string' : undefined,
    mayBeNull: mayBeNull !== undefined,
  };
}

function declaredTouches(name: string, args: Operand[]): Touch[] {
  const stream = streamAmong(name, args);
  const result = args[0] && typeIn(args[0], 'sret');
  const touches = stringsAmong(name, args).map(({ value }): Touch => ({
    kind: 'read',
    pointer: value,
    factors: [],
    object: 'std_string',
  }));
  if (stream) touches.push({ kind: 'paste', pointer: stream.value, factors: [], object: 'stream' });
  if (result) touches.push({ kind: 'write', pointer: args[0].value, factors: [sizeOf(result)] });
  return touches;
}

export function isHarmless(name: string): boolean {
  return name === 'llvm' || HARMLESS_IN_LIBC.test(name) || HARMLESS_IN_LIBCXX.test(name);
}

/** The pointers with which a function that has no body in the unit may do anything. */
export function unexplainedPointers(callee: string, args: Operand[], touches: Touch[]): string[] {
  const name = nameOf(callee);
  // What scanf writes is known only from a literal format.
  const isListed = entriesOf(name, args) !== undefined && !name.endsWith('scanf');
  if (isListed || isHarmless(name)) return [];
  return args
    .filter((each) => each.type === 'ptr' && !typeIn(each, 'byval') && !isOwnState(name, each))
    .map(({ value }) => value)
    .filter((value) => value !== 'null' && !touches.some(({ pointer }) => pointer === value));
}
