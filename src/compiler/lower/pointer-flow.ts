// Follows pointers from register to register, whatever the order of the statements.

import { addTo } from '../../trace/multimap.ts';
import type { Expr, Register, Statement } from './ir.ts';
import { isEscape, isReturn } from './pointer-tags.ts';

/** Which origins each register may come to hold. `copies` lead from a view to a register that is set to it. */
export function spreadOrigins<Origin>(
  seeds: Iterable<readonly [Register, Origin]>,
  copies: Iterable<readonly [Expr, Register]>,
): Map<Expr, Set<Origin>> {
  const targets = new Map<Expr, Register[]>();
  for (const [from, to] of copies) addTo(targets, from, to);
  const origins = new Map<Expr, Set<Origin>>();
  const pending = [...seeds];
  for (const [view, origin] of pending) {
    const held = origins.get(view) ?? new Set();
    if (held.has(origin)) continue;
    origins.set(view, held.add(origin));
    for (const target of targets.get(view) ?? []) pending.push([target, origin]);
  }
  return origins;
}

/** As `copyIn`, where the register `memory` stands for all pointers that are in memory. */
export function copyThrough(memory: Register, statement: Statement): (readonly [Expr, Register])[] {
  const { args, results } = statement;
  if (isEscape(statement)) return [[args[1], memory]];
  return isReturn(statement) ? [[memory, results[0]]] : copyIn(statement);
}

/** What a statement copies a pointer from and to, if it does. */
export function copyIn({ kind, args, results }: Statement): (readonly [Expr, Register])[] {
  if (kind !== 'set' || results[0].role !== 'view') return [];
  const [value] = args;
  return (value.kind === 'operation' && value.name === 'select' ? value.args.slice(0, 2) : args).map(
    (from) => [from, results[0]],
  );
}
