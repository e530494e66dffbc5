// Words for the ways in which a C or C++ host dies.

import { errorName } from '../../../spec/constants.ts';
import { identifiersIn } from '../instrument/places.ts';
import type { Process } from './process.ts';

const UNCAUGHT = 'Syncpoint cannot unwind the stack, so it could not be caught';
/** As libc++ words it where it was built without exceptions. */
const LIBRARY_THROW = /^(\w+) was thrown in -fno-exceptions mode(?: with .*?"(.*)")?/s;
const STRING_TYPE = /^NSt3__212basic_stringIc/;

/** The addresses are those of the mangled type name, the result of what() and the object. Each may be 0. */
export function describeThrow(process: Process, typeName: number, what: number, object: number): string {
  const message = what ? process.string(what) : undefined;
  if (!typeName) {
    const [, type, text] = LIBRARY_THROW.exec(message!) ?? [];
    return type ? threw(`std::${type}`, text) : `the C++ library ended the program: ${message}`;
  }
  const mangled = process.string(typeName);
  if (mangled === 'i') return threw('an int', String(process.word(object) | 0));
  if (/^PK?c$/.test(mangled)) return threw('a string', process.string(process.word(object)));
  if (STRING_TYPE.test(mangled)) {
    // A short string lies in the object itself. The top bit of a long one is set.
    const isLong = process.word(object + 8) >= 2 ** 31;
    return threw('a std::string', process.string(isLong ? process.word(object) : object));
  }
  const names = identifiersIn(mangled).filter((name) => name !== '__2');
  const type = [...(/^N?St/.test(mangled) ? ['std'] : []), ...names].join('::') || 'a value';
  // The bindings' errors hold the failed function's name as their message, and its code as their first member.
  const code = /^cl::(Build)?Error$/.test(type) ? errorName(process.word(object + 4) | 0) : undefined;
  return threw(type, code ? `${message}: ${code}` : message);
}

function threw(type: string, message: string | undefined): string {
  return `the program threw ${type}${message ? ` (${message})` : ''}. ${UNCAUGHT}`;
}

/** For an error of the JavaScript engine's that the program caused. Engines word theirs differently, and we must not. */
export function describeTrap(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if (/call stack|too much recursion/i.test(error.message))
    return 'the stack overflowed: the calls nest too deeply';
  if (!(error instanceof WebAssembly.RuntimeError)) return undefined;
  if (/signature|null|table|indirect/i.test(error.message)) {
    return 'the program called a null pointer, or a function with arguments of the wrong types';
  }
  if (/bounds/i.test(error.message)) return 'the program used a pointer that leads outside its memory';
  if (/divi|remainder|overflow/i.test(error.message))
    return 'the program made an impossible integer division';
  return 'the program reached a trap, or called a function in a way that its definition does not allow';
}
