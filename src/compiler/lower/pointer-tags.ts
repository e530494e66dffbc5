// A pointer in memory is only an address. What else a check must know of it, the machine keeps as a tag.

import type { PointerTag } from '../kernel.ts';
import { assignment, type Expr, type Register, type Statement } from './ir.ts';
import { ZERO } from './operations.ts';

type Call<Kind> = Statement & { kind: 'service'; service: { kind: Kind } };
type Escape = Call<'stray-pointer'>;
type Return = Call<'find-pointer'>;

/** The statement that follows each store of a pointer, or its cast to a number. Its second argument is the view. */
export const isEscape = (statement: Statement): statement is Escape =>
  statement.kind === 'service' && statement.service.kind === 'stray-pointer';

/** The statement that yields the view of a pointer that has been loaded, or cast from a number. */
export const isReturn = (statement: Statement): statement is Return =>
  statement.kind === 'service' && statement.service.kind === 'find-pointer';

/** Where the pointer lies, which is 0 for a cast. */
const storedAt = ({ args }: Statement): Expr => args.at(-1)!;

export function keepTag(escape: Escape, tag: PointerTag, value: Expr): Statement {
  const service = { kind: 'keep-tag', tag, location: escape.service.location } as const;
  return { kind: 'service', service, args: [storedAt(escape), storedAt(escape), value], results: [] };
}

/** Sets `into` to 0 if the pointer has no such tag. */
export function recallTag(found: Return, tag: PointerTag, into: Register): Statement[] {
  const service = { kind: 'recall-tag', tag, location: found.service.location } as const;
  return [
    assignment(into, ZERO),
    { kind: 'service', service, args: [storedAt(found), storedAt(found)], results: [into] },
  ];
}
