// Finds costly calls of the library that every work-item makes with the same arguments, as in `cos(angle * step)`.
// Their results are remembered in the workspace. A wrong guess here costs only time.

import type { KernelTables } from '../kernel.ts';
import { MEMO } from '../layout.ts';
import { reversePostorder } from './flow.ts';
import { type Block, type Expr, INPUT, type Register, type Routine } from './ir.ts';

/** In nodes of expressions. A smaller routine is as quick as looking it up. */
const LEAST_SIZE = 80;

function sizeOf(routine: Routine, seen = new Set<Routine>()): number {
  if (seen.has(routine)) return 0;
  seen.add(routine);
  const statements = reversePostorder([routine.entry]).flatMap((block) => block.statements);
  return statements.reduce(
    (sum, each) => sum + (each.kind === 'call' ? sizeOf(each.routine, seen) : (each.args.at(-1)?.size ?? 0)),
    0,
  );
}

export function rememberRepeatedCalls(blocks: Block[], { workspace }: KernelTables): void {
  const statements = blocks.flatMap((block) => block.statements);
  const calls = statements.filter((statement) => statement.kind === 'call');
  if (!calls.length) return;
  const own = new Set<Register>([INPUT.item, INPUT.record]);
  const isOwn = (expr: Expr): boolean =>
    expr.kind === 'register' ? own.has(expr) : 'args' in expr && expr.args.some(isOwn);
  for (let before = 0; before !== own.size;) {
    before = own.size;
    for (const statement of statements) {
      const isPrivate = statement.kind === 'locate' && statement.site.region.kind === 'private';
      if (isPrivate || statement.args.some(isOwn)) for (const result of statement.results) own.add(result);
    }
  }
  const tables = new Map<Routine, number>();
  for (const call of calls) {
    const { routine, args, results } = call;
    if (args.some(isOwn) || !args.length || args.length > 2 || results.length !== 1) continue;
    if (!tables.has(routine) && sizeOf(routine) >= LEAST_SIZE) {
      const bytes = new Uint8Array(MEMO.size << MEMO.hashBits);
      tables.set(routine, workspace.size);
      workspace.tables.push({ offset: workspace.size, bytes });
      workspace.size += bytes.length;
    }
    call.memo = tables.get(routine);
  }
}
