// Finds local memory that every work-group uses in the same way: which work-item touches which bytes between which
// barriers depends neither on the group nor on any data. If one group finds no fault there, no other can.

import type { Region } from '../kernel.ts';
import { GROUP } from '../layout.ts';
import { type KernelPatterns, TERM, type Test } from '../patterns.ts';
import type { Cases } from './affine.ts';
import { type Block, type Expr, INPUT, type Register, type Statement } from './ir.ts';
import { meets } from './loops.ts';
import { known } from './operations.ts';
import type { Choice, Paths } from './paths.ts';

const hasGroupId = (test: Test): boolean =>
  test.relation === 'unknown' ||
  [test.left, test.right].some((sum) => sum.slice(TERM.groupId, TERM.localId).some((by) => known(by) !== 0));

export function findAlike(
  blocks: Block[],
  paths: Paths,
  decisions: Map<Block, Cases>,
): KernelPatterns['alike'] {
  const regions = new Set<Region>();
  for (const statement of blocks.flatMap((block) => block.statements)) {
    const region = statement.kind === 'locate' ? statement.site.region : null;
    if (region?.kind === 'local' && !region.atomics) regions.add(region);
  }
  if (!regions.size) return [];
  // A test such as `row < n` differs between groups only in some launches.
  const followed = new Set([...decisions.keys()].filter((block) => decisions.get(block)));
  const tests = [...followed].flatMap((block) => decisions.get(block)!.flatMap(({ when }) => when));
  const unless = [...new Set(tests.map(({ test }) => test))].filter(hasGroupId);
  const always = new Differences(blocks, paths, new Set()).alike(regions);
  const provided =
    always.regions.size < regions.size ? new Differences(blocks, paths, followed).alike(regions) : always;
  return [...provided.regions].map((region) =>
    always.regions.has(region)
      ? { region, unless: [], guards: always.guards }
      : { region, unless, guards: provided.guards },
  );
}

/** All that may differ between two work-items that have the same local id. */
class Differences {
  private readonly found = new Set<Register | Block | Choice>();

  /** The branches that end `agreed` are taken not to. */
  constructor(
    private readonly blocks: Block[],
    paths: Paths,
    private readonly agreed: Set<Block>,
  ) {
    const { found } = this;
    const choices = new Set([...paths.to.values()].flat().map(({ choice }) => choice));
    for (const { after } of choices) for (const { choice } of after) choices.add(choice);
    for (let before = -1; before !== found.size;) {
      before = found.size;
      for (const choice of choices) if (this.isOpen(choice)) found.add(choice);
      for (const block of blocks) {
        if (paths.to.get(block)!.some(({ choice }) => found.has(choice))) found.add(block);
        for (const { kind, args, results } of block.statements) {
          const isPure = kind === 'set' || kind === 'call';
          if (!isPure || found.has(block) || args.some((arg) => this.differs(arg)))
            for (const result of results) found.add(result);
        }
      }
    }
  }

  private differs(expr: Expr): boolean {
    if (expr.kind === 'register') return this.found.has(expr);
    if (expr.kind === 'load' && expr.fixed && expr.args[0] === INPUT.group)
      return expr.offset < GROUP.localSize || expr.offset >= GROUP.localSize + 12;
    if (expr.kind === 'load' && !expr.fixed) return true;
    return 'args' in expr && expr.args.some((arg) => this.differs(arg));
  }

  private leavesDifferently(block: Block): boolean {
    return (
      this.found.has(block) || (!this.agreed.has(block) && block.exit.args.some((arg) => this.differs(arg)))
    );
  }

  private isOpen(choice: Choice): boolean {
    if (choice.after.some((turn) => this.found.has(turn.choice))) return true;
    const deciding =
      choice.kind === 'start' ? [] : choice.kind === 'branch' ? [choice.block] : choice.loop.exits;
    return deciding.some((block) => this.leavesDifferently(block));
  }

  /** Those of `candidates` that all groups use alike, and the tests of an index that they all make alike. */
  alike(candidates: Set<Region>): { regions: Set<Region>; guards: Set<Statement> } {
    const [regions, guards] = [new Set(candidates), new Set<Statement>()];
    for (const block of this.blocks) {
      if (meets(block) && this.leavesDifferently(block)) regions.clear();
      const isAlike = (args: Expr[]): boolean =>
        !this.found.has(block) && !args.some((arg) => this.differs(arg));
      for (const statement of block.statements) {
        const { kind, args } = statement;
        if (kind === 'reach' || (kind === 'locate' && !isAlike(args.slice(0, 2))))
          regions.delete(statement.site.region);
        if (kind === 'service' && statement.service.kind === 'row-overrun' && isAlike(args))
          guards.add(statement);
      }
    }
    return { regions, guards };
  }
}
