// Finds atomics that only count, by one and with the result unused. The order in which callbacks do that cannot show.

import { type Frame, isTemporary } from './frame.ts';
import { type Instruction, type InstructionOf, LOCAL_NAME } from './ir.ts';

const COUNT = /atomicrmw (?:volatile )?(add|sub) ptr .*, i\d+ (\S+) (?:seq_cst|acq_rel|release)/;

const COUNTING_METHOD = /^@_ZNV?St3__213__atomic_baseI\wLb1EE(pp|mm|pL|mI|9fetch_add|9fetch_sub)/;

export function countOf(frame: Frame, { text, result }: Instruction): 'up' | 'down' | undefined {
  const [, operation, operand] = COUNT.exec(text) ?? [];
  if (!operation || heldBy(frame, operand) !== '1' || !isDropped(frame, result!)) return undefined;
  return operation === 'add' ? 'up' : 'down';
}

/** The same through `std::atomic`. */
export function countByCall(
  frame: Frame,
  { callee, args, result }: InstructionOf<'call'>,
): 'up' | 'down' | undefined {
  const [, method] = COUNTING_METHOD.exec(callee) ?? [];
  const byOne = method === 'pp' || method === 'mm' || args[1]?.value === '1';
  if (!method || !byOne || !isDropped(frame, result!)) return undefined;
  return /^p|add/.test(method) ? 'up' : 'down';
}

function usersOf({ code }: Frame, value: string): Instruction[] {
  return code.body.filter(({ text, result }) => result !== value && text.match(LOCAL_NAME)?.includes(value));
}

/** clang passes an atomic's operand and its result through temporaries. */
function heldBy(frame: Frame, value: string): string | undefined {
  const load = frame.definitions.get(value);
  if (load?.op !== 'load' || !isTemporary(load.pointer)) return value;
  const stores = usersOf(frame, load.pointer).filter((user) => user.op === 'store');
  return stores.length === 1 ? stores[0].value : undefined;
}

function isDropped(frame: Frame, value: string): boolean {
  return usersOf(frame, value).every((user) => {
    if (user.op === 'other') return / = (add|sub) /.test(user.text) && isDropped(frame, user.result!);
    if (user.op !== 'store' || !user.pointer.startsWith('%atomic-temp')) return false;
    const others = usersOf(frame, user.pointer).filter((each) => each !== user);
    return others.every((each) => each.op === 'load' && isDropped(frame, each.result!));
  });
}
