// libc and the compiled part of libc++ are not instrumented, so what their functions touch is checked at the call.

import { sizeOf, split, type Operand } from './ir.ts';

export interface Touch {
  kind: 'read' | 'copy' | 'write' | 'paste';
  pointer: string;
  /** i32 values whose product is the size in bytes. */
  factors: string[];
  /** The size is that of the string found there, and the factors only bound it. */
  isString: boolean;
}

/**
 * Each entry is `r`ead, `c`opy, `w`rite or `p`aste, the pointer's argument, and then the arguments that multiply to the size.
 * A capital letter marks a string. A stream counts as a read of one byte, so that a null one faults.
 */
const TOUCHES: Record<string, string> = {
  memcpy: 'c12 w02',
  memmove: 'c12 w02',
  memset: 'w02',
  bzero: 'w01',
  memcmp: 'r02 r12',
  bcmp: 'r02 r12',
  memchr: 'r02',
  qsort: 'p012',
  bsearch: 'r123',
  strlen: 'R0',
  strnlen: 'R01',
  strdup: 'R0',
  strndup: 'R01',
  strcmp: 'R0 R1',
  strcasecmp: 'R0 R1',
  strncmp: 'R02 R12',
  strncasecmp: 'R02 R12',
  strchr: 'R0',
  strrchr: 'R0',
  strstr: 'R0 R1',
  strcpy: 'R1 W0',
  strncpy: 'R12 w02',
  strcat: 'R1 W0',
  strncat: 'R12 W0',
  atoi: 'R0',
  atol: 'R0',
  atof: 'R0',
  strtol: 'R0',
  strtoul: 'R0',
  strtod: 'R0',
  strtof: 'R0',
  sscanf: 'R0',
  sprintf: 'W0',
  snprintf: 'W01',
  vsprintf: 'W0',
  vsnprintf: 'W01',
  puts: 'R0',
  fputs: 'R0 r1',
  fgets: 'W01 r2',
  fread: 'w012 r3',
  fwrite: 'c012 r3',
  read: 'w12',
  write: 'c12',
  fprintf: 'r0',
  fscanf: 'r0',
  fseek: 'r0',
  ftell: 'r0',
  rewind: 'r0',
  feof: 'r0',
  fgetc: 'r0',
  getc: 'r0',
  fputc: 'r1',
  fclose: 'r0',
  _ZNSt3__213basic_istreamIcNS_11char_traitsIcEEE4readEPcl: 'w12',
  _ZNSt3__213basic_ostreamIcNS_11char_traitsIcEEE5writeEPKcl: 'c12',
  _ZNSt3__212basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE6__initEPKcm: 'r12',
  _ZNSt3__212basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE6appendEPKcm: 'r12 w0',
};

/** `stream >> number`, and the size of each type by its letter in the symbol. */
const EXTRACTION = /^_ZNSt3__213basic_istreamIcNS_11char_traitsIcEEErsER(\w)$/;
const NUMBER_SIZES: Record<string, number> = {
  b: 1,
  s: 2,
  t: 2,
  i: 4,
  j: 4,
  l: 4,
  m: 4,
  x: 8,
  y: 8,
  f: 4,
  d: 8,
  e: 16,
};

/** A member that changes a `std::string` writes the object, if not the characters that it points to. */
const STRING_CHANGE =
  /^_ZNSt3__212basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE(aS|pL|\d+(__)?(append|assign|insert|replace|erase|push_back|resize))/;

const KINDS: Record<string, Touch['kind']> = { r: 'read', c: 'copy', w: 'write', p: 'paste' };

export const MEMORY_COPY = /^@(llvm\.)?mem(cpy|move)\b/;

/** Such structs are copied only when machine code is made. */
export function passedByValue(operands: Operand[]): { pointer: string; type: string }[] {
  return operands.flatMap(({ text, value }) => {
    const type = split(text, ' ')
      .find((word) => word.startsWith('byval('))
      ?.slice('byval('.length, -1);
    return type ? [{ pointer: value, type }] : [];
  });
}

export function copiesOf(args: Operand[]): Touch[] {
  return passedByValue(args).map(({ pointer, type }) => ({
    kind: 'copy',
    pointer,
    factors: [sizeOf(type)],
    isString: false,
  }));
}

export function touchesOf(callee: string, args: Operand[]): Touch[] {
  const name = /^@(?:llvm\.)?(\w+)/.exec(callee)?.[1] ?? '';
  const size = NUMBER_SIZES[EXTRACTION.exec(name)?.[1] ?? ''];
  if (size) return [{ kind: 'write', pointer: args[1].value, factors: [String(size)], isString: false }];
  const entries = Object.hasOwn(TOUCHES, name)
    ? TOUCHES[name].split(' ')
    : STRING_CHANGE.test(name)
      ? ['w0']
      : [];
  return entries.flatMap(([letter, ...positions]): Touch[] => {
    const [pointer, ...factors] = positions.map((position) => args[Number(position)] as Operand | undefined);
    // A program may call a function of its own by one of these names.
    if (pointer?.type !== 'ptr' || factors.some((factor) => factor?.type !== 'i32')) return [];
    return [
      {
        kind: KINDS[letter.toLowerCase()],
        pointer: pointer.value,
        factors: factors.map((factor) => factor!.value),
        isString: letter < 'a',
      },
    ];
  });
}
