// What the compiled part of libc++ touches. The prelude has the members of `std::string` compiled from their header.

import type { Operand } from './ir.ts';

const STREAM = String.raw`^_ZNSt3__2\d+basic_\w+?IcNS_11char_traitsIcEEE`;

/** `"text" + string`, which is instantiated apart from the members. */
const PREPENDS = '^_ZNSt3__2plIc.*PKS6_RKS9_$';

/** In the notation of libc.ts. The first match counts. */
const TOUCHES = Object.entries({
  [`${STREAM}(4read|5sgetn)`]: 'w12',
  [`${STREAM}(5write|5sputn)`]: 'c12',
  [`${STREAM}(7getline|3get)\\w*EPcl`]: 'W12',
  [`${STREAM}4open\\w*EPKc`]: 'R1',
  [PREPENDS]: 'R1',
  '^_ZNSt3__26__sortI': 'r0-1 w0-1',
  '^_ZNSt3__213__hash_memory': 'r01',
  '^_ZNSt(3__2)?\\d+(\\w+_error|locale)C[12]EPKc$': 'R1',
  '^_ZNSt3__2\\d+sto[a-z]+ERK': 'w1:4?',
}).map(([pattern, touches]): [RegExp, string] => [new RegExp(pattern), touches]);

/** Their objects are the library's own affair, and no transfer's. */
const OWN_STATE = new RegExp(
  String.raw`^_Z(NK?)?St(3__2)?\d+(basic_(\w*stream|\w+buf|ios)I|ios_base|locale|__shared_\w*count|__call_once|` +
    String.raw`\w*mutex|condition_variable|this_thread|__thread|__assoc_sub_state|future|promise|random_device|` +
    String.raw`\w*exception|\w+_error|bad_|error_c|to_string|sto[a-z]+E|__libcpp_|__\w*atomic_)`,
);
/** `new`, `delete`, and what ends the run. */
export const HARMLESS_IN_LIBCXX = /^_Z(n[wa]|d[la]|NSt3__2\d+(__throw_|__libcpp_verbose_abort))/;
const TAKES_CHARACTERS = /PK?[cw]/;
const FILLS_REFERENCE = new RegExp(`${STREAM}(rs|3get)\\w*ER[a-z]$`);
/** Every formatted or unformatted operation is a member of these, or starts by making their sentry. */
const USES_STREAM = /^_ZNSt3__213basic_[io]streamIcNS_11char_traitsIcEEE(?![CD][012]|6sentryD)(6sentry)?/;
const STRING_BYTES = '12';

const referredBytes = ({ text }: Operand): string | undefined =>
  /dereferenceable(?:_or_null)?\((\d+)\)/.exec(text)?.[1];

export function libcxxTouches(name: string, args: Operand[]): string | undefined {
  if (FILLS_REFERENCE.test(name)) return `w1:${referredBytes(args[1])}`;
  return TOUCHES.find(([pattern]) => pattern.test(name))?.[1];
}

/** The arguments that are a `std::string`, which the compiled functions only read. */
export function stringsAmong(name: string, args: Operand[]): Operand[] {
  return (OWN_STATE.test(name) && name.includes('12basic_stringIc')) || name.match(PREPENDS)
    ? args.filter((each) => referredBytes(each) === STRING_BYTES)
    : [];
}

export function streamAmong(name: string, args: Operand[]): Operand | undefined {
  const match = USES_STREAM.exec(name);
  return match ? args.filter(({ text }) => !text.includes(' sret('))[match[1] ? 1 : 0] : undefined;
}

export function isOwnState(name: string, argument: Operand): boolean {
  return OWN_STATE.test(name) && (referredBytes(argument) !== undefined || !TAKES_CHARACTERS.test(name));
}
