// Settles which checks one module of a kernel can do without, and which taints are then always 0.

import type { Region } from '../kernel.ts';
import type { Block, Expr, Register, Statement } from '../lower/ir.ts';
import { substituteIn, ZERO } from '../lower/operations.ts';
import { definitionsIn, mayBeTainted, taintedRegisters } from '../lower/simplify.ts';
import { type KernelPatterns, TRUST } from '../patterns.ts';

export class Trust {
  private tainted = new Set<Register>();

  /** `flags` are what the launch offers. A region that may be given an undefined value loses some of them. */
  constructor(
    blocks: Block[],
    private readonly flags: Map<Region, number>,
    private readonly alike: KernelPatterns['alike'],
  ) {
    const definitions = definitionsIn(blocks);
    const statements = blocks.flatMap((block) => block.statements);
    for (let settled = false; !settled;) {
      this.tainted = taintedRegisters(definitions, ({ region }) => !(this.of(region) & TRUST.defined));
      settled = true;
      for (const statement of statements) {
        if (!('site' in statement) || statement.site.kind !== 'write') continue;
        const { region } = statement.site;
        const left = region.kind === 'global' ? this.of(region) & TRUST.apart : 0;
        if (left === this.of(region)) continue;
        if (statement.kind === 'locate' && !mayBeTainted(statement.args[2], this.tainted)) continue;
        flags.set(region, left);
        settled = false;
      }
    }
  }

  of(region: Region): number {
    return this.flags.get(region) ?? 0;
  }

  /** What the inline check looks at. Local memory always has stamps, since they tell whether it is defined. */
  cellsOf(region: Region): Region['cells'] {
    return this.of(region) & TRUST.apart ? 'none' : region.kind === 'local' ? 'stamps' : region.cells;
  }

  private isClean(expr: Expr): boolean {
    return expr.kind === 'register' && expr.role === 'taint' && !this.tainted.has(expr);
  }

  /** Whether a group that stands for the others has passed it. */
  private hasPassed(guard: Statement): boolean {
    return this.alike.some(({ region, guards }) => this.of(region) & TRUST.placed && guards.has(guard));
  }

  /** The block without those taints and tests. */
  strip({ statements, exit }: Block): Block {
    const zero = (used: Register): Expr | undefined => (this.isClean(used) ? ZERO : undefined);
    const isDropped = (statement: Statement): boolean => {
      if (statement.kind === 'set') return this.isClean(statement.results[0]);
      if (statement.kind === 'service') return this.hasPassed(statement);
      return statement.kind === 'store' && statement.saves === true && this.isClean(statement.args[1]);
    };
    return {
      statements: statements
        .filter((statement) => !isDropped(statement))
        .map((statement) => ({ ...statement, args: substituteIn(statement.args, zero) })),
      exit: { ...exit, args: substituteIn(exit.args, zero) },
    };
  }
}
