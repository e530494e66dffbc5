// Keeps a pointer that came from a struct's array member within that member, through variables, calls and memory.
//
// A cast sets the pointer free, since that is how programs say that they mean the whole struct.

import type { AccessSite, MemberArray } from '../kernel.ts';
import type { Builder } from './builder.ts';
import { reversePostorder } from './flow.ts';
import { assignment, type Expr, type Register, register, type Statement } from './ir.ts';
import { and, apply, int, ZERO } from './operations.ts';
import { copyThrough, spreadOrigins } from './pointer-flow.ts';
import { isEscape, isReturn, keepTag, recallTag } from './pointer-tags.ts';
import { defined, type Value } from './values.ts';

interface Bounds extends MemberArray {
  /** Counts from 1. */
  number: number;
  start: Expr;
}

export class MemberBounds {
  /** The statements that copy a view in order to give it bounds, or to take them away. */
  private readonly changes = new Map<Statement, Bounds | null>();

  /** The accesses that the user wrote. `vloadn` and its kin are how programs read several members at once. */
  readonly sites = new Set<AccessSite>();

  constructor(private readonly code: Builder) {}

  /** `pointer` leads to the start of the member. */
  confine(pointer: Value, member: MemberArray): Value {
    return this.change(pointer, { ...member, number: this.changes.size + 1, start: pointer[1].value });
  }

  release(pointer: Value): Value {
    return this.changes.size && pointer[0].value.kind === 'register' ? this.change(pointer, null) : pointer;
  }

  private change([view, offset]: Value, bounds: Bounds | null): Value {
    const copy = assignment(register('i32', 'view'), view.value);
    this.code.emit(copy);
    this.changes.set(copy, bounds);
    return [defined(copy.results[0]), offset];
  }

  /** Once all is lowered: tests the accesses that such a pointer may reach. */
  enforce(): void {
    const { changes } = this;
    if (!changes.size) return;
    const blocks = reversePostorder([this.code.entry]);
    const memory = register('i32', 'view');
    const origins = spreadOrigins(
      [...changes].flatMap(([{ results }, bounds]) => (bounds ? [[results[0], bounds] as const] : [])),
      blocks.flatMap(({ statements }) =>
        statements.filter((each) => !changes.has(each)).flatMap((each) => copyThrough(memory, each)),
      ),
    );
    const companions = new Map<Expr, { number: Register; start: Register }>(
      [...origins.keys()].map((view) => [view, { number: register('i32'), start: register('i32') }]),
    );
    const rewrite = (statement: Statement): Statement[] => {
      const { args, results } = statement;
      const [from, to] = [companions.get(args[0]), companions.get(results[0])];
      if (isEscape(statement) && origins.has(memory)) {
        const stored = companions.get(args[1]);
        return [
          statement,
          keepTag(statement, 'member', stored?.number ?? ZERO),
          keepTag(statement, 'start', stored?.start ?? ZERO),
        ];
      }
      if (to && isReturn(statement))
        return [
          statement,
          ...recallTag(statement, 'member', to.number),
          ...recallTag(statement, 'start', to.start),
        ];
      if (to) {
        const bounds = changes.get(statement);
        const [number, start] = bounds
          ? [int(bounds.number), bounds.start]
          : [from?.number ?? ZERO, from?.start ?? ZERO];
        return [statement, assignment(to.number, number), assignment(to.start, start)];
      }
      if (!from || statement.kind !== 'locate' || !this.sites.has(statement.site)) return [statement];
      const bytes = apply('sub', args[1], from.start);
      const guards = [...origins.get(args[0])!].map(({ number, name, size, strides }): Statement => {
        const service = {
          kind: 'member-overrun',
          name,
          size,
          strides,
          location: statement.site.location,
        } as const;
        const broken = and(apply('eq', from.number, number), apply('ge_u', bytes, size));
        return { kind: 'service', service, args: [broken, bytes], results: [] };
      });
      return [...guards, statement];
    };
    for (const block of blocks) block.statements = block.statements.flatMap(rewrite);
  }
}
