// Finds accesses to a private variable whose block has ended or whose function has returned.
//
// Every call is inlined, so which variables are alive at an access is known. Only where the pointer may lead to one
// that is not does anything run.

import type { AccessSite, MemoryObject, Scope } from '../kernel.ts';
import type { Binding, Context } from './context.ts';
import { liveness, reversePostorder } from './flow.ts';
import {
  assignment,
  type Block,
  type Expr,
  forEachRegister,
  type Register,
  register,
  type Statement,
} from './ir.ts';
import { add, and, apply, int, ONE, select, viewOf, ZERO } from './operations.ts';
import { copyThrough, spreadOrigins } from './pointer-flow.ts';
import { isEscape, isReturn, keepTag, recallTag } from './pointer-tags.ts';

/** In the order of lowering. */
interface Lifetime {
  scope: Scope;
  start: number;
  end: number;
}

type Origins = Map<Expr, Set<MemoryObject>>;

/** The tag of a pointer that was out of date before it was stored. */
const NO_LIFE = int(-1);

function objectsOf(binding: Binding): MemoryObject[] {
  const view = binding.kind === 'memory' ? binding.pointer[0].value : null;
  return view?.kind === 'object' ? [view.object] : [];
}

export class Lifetimes {
  private clock = 0;
  private readonly lifetimes = new Map<MemoryObject, Lifetime>();
  /** When each access was lowered. */
  private readonly unjudged = new Map<AccessSite, number>();
  /** Empty statements that stand where variables come to life, until `guard` takes them out. */
  private readonly births = new Map<Statement, MemoryObject[]>();

  private readonly ghosts = new Map<MemoryObject, MemoryObject>();
  /** Stands for all pointers that are in memory. */
  private readonly memory = register('i32', 'view');
  /** Those of the innermost scope that is being lowered. */
  private alive: MemoryObject[] = [];

  constructor(private readonly context: Context) {}

  /** Lowers the code in which these variables are alive. */
  within(scope: Scope, bindings: Iterable<Binding>, lower: () => void): void {
    const { context } = this;
    if (context.frame.library) return lower();
    const objects = [...bindings].flatMap(objectsOf);
    const { statements } = context.block;
    const [first, start, outer] = [statements.length, ++this.clock, this.alive];
    this.alive = objects;
    lower();
    this.alive = outer;
    if (!objects.length) return;
    // It names no object, which leaves each free to move into registers.
    const birth: Statement = { kind: 'copy', size: 0, args: [ZERO, ZERO], results: [] };
    statements.splice(first, 0, birth);
    this.births.set(birth, objects);
    const lifetime = { scope, start, end: ++this.clock };
    // Those of an inner block have theirs already.
    for (const object of objects) if (!this.lifetimes.has(object)) this.lifetimes.set(object, lifetime);
  }

  /** A compound literal lives as long as the block that it is in. */
  adopt(binding: Binding): void {
    if (!this.context.frame.library) this.alive.push(...objectsOf(binding));
  }

  noteAccess(site: AccessSite): void {
    this.unjudged.set(site, this.clock);
  }

  /** Judges the pointers that can lead to one object alone, which may be about to move into registers. */
  reportKnown(blocks: Block[]): void {
    this.judge(blocks, new Map());
  }

  /** Judges all the others. */
  guard(blocks: Block[]): void {
    if (!this.births.size) return;
    const origins = this.originsIn(blocks);
    const renewals = origins.size ? this.renewalsIn(blocks, origins) : null;
    this.renewStored(blocks, origins);
    for (const block of blocks) {
      block.statements = block.statements.flatMap((each) =>
        this.births.has(each) ? (renewals?.get(each) ?? []) : each,
      );
    }
    this.judge(blocks, this.ghosts.size ? this.originsIn(blocks) : origins);
  }

  private originsIn(blocks: Block[]): Origins {
    const copies = blocks.flatMap(({ statements }) =>
      statements.flatMap((each) => copyThrough(this.memory, each)),
    );
    const seeds = copies.flatMap(([from, to]) =>
      from.kind === 'object' && this.lifetimes.has(from.object) ? [[to, from.object] as const] : [],
    );
    return spreadOrigins(seeds, copies);
  }

  /** A pointer that is still in use when its variable comes to life again leads to the one of the round before. */
  private renewalsIn(blocks: Block[], origins: Origins): Map<Statement, Statement[]> {
    const { liveIn } = liveness(blocks);
    const renewals = new Map<Statement, Statement[]>();
    for (const { statements, exit } of blocks.filter((block) =>
      block.statements.some((each) => this.births.has(each)),
    )) {
      const live = new Set(exit.targets.flatMap((target) => [...liveIn.get(target)!]));
      for (const user of [exit, ...statements.toReversed()]) {
        if ('results' in user) for (const result of user.results) live.delete(result);
        for (const arg of user.args) forEachRegister(arg, (used) => live.add(used));
        const born = ('results' in user && this.births.get(user)) || [];
        const replacements = born.flatMap((object) =>
          [...live]
            .filter((view) => origins.get(view)?.has(object))
            .map((view) =>
              assignment(view, select(apply('eq', view, viewOf(object)), viewOf(this.ghostOf(object)), view)),
            ),
        );
        if ('results' in user && replacements.length) renewals.set(user, replacements);
      }
    }
    return renewals;
  }

  /** So does one that is in memory then. The lives of such a variable are counted, and a stored pointer is tagged with one. */
  private renewStored(blocks: Block[], origins: Origins): void {
    const stored = origins.get(this.memory);
    if (!stored) return;
    const lives = new Map<MemoryObject, Register>();
    const bornAt = (statement: Statement): MemoryObject[] =>
      this.births.get(statement)?.filter((object) => stored.has(object)) ?? [];
    for (const block of blocks) {
      const born = block.statements.flatMap(bornAt);
      if (born.length && reversePostorder(block.exit.targets).includes(block))
        for (const object of born) lives.set(object, register('i32'));
    }
    if (!lives.size) return;
    const leadsTo = (view: Expr, object: MemoryObject): Expr => apply('eq', view, viewOf(object));
    const following = (statement: Statement): Statement[] => {
      if (isEscape(statement)) {
        const [, view] = statement.args;
        const tag = [...lives].reduce<Expr>(
          (other, [object, life]) =>
            select(leadsTo(view, object), life, select(leadsTo(view, this.ghostOf(object)), NO_LIFE, other)),
          ZERO,
        );
        return [keepTag(statement, 'life', tag)];
      }
      if (!isReturn(statement))
        return bornAt(statement)
          .flatMap((object) => lives.get(object) ?? [])
          .map((life) => assignment(life, add(life, 1)));
      const [[view], tag] = [statement.results, register('i32')];
      const replacements = [...lives].map(([object, life]) => {
        const isStale = and(leadsTo(view, object), and(apply('ne', tag, life), apply('ne', tag, 0)));
        return assignment(view, select(isStale, viewOf(this.ghostOf(object)), view));
      });
      return [...recallTag(statement, 'life', tag), ...replacements];
    };
    for (const block of blocks)
      block.statements = block.statements.flatMap((each) => [each, ...following(each)]);
    blocks[0].statements.unshift(...[...lives.values()].map((life) => assignment(life, ZERO)));
  }

  /** An object in the same place that is never alive. */
  private ghostOf(object: MemoryObject): MemoryObject {
    if (this.ghosts.has(object)) return this.ghosts.get(object)!;
    const { objects } = this.context.shared.tables;
    const ghost = { ...object, index: objects.length, known: new Map(object.known) };
    objects.push(ghost);
    this.ghosts.set(object, ghost);
    this.lifetimes.set(ghost, { ...this.lifetimes.get(object)!, end: 0 });
    return ghost;
  }

  private judge(blocks: Block[], origins: Origins): void {
    const reportsFor = ({ site, args: [view] }: Statement & { kind: 'locate' }): Statement[] => {
      const time = this.unjudged.get(site);
      const objects = view.kind === 'object' ? [view.object] : [...(origins.get(view) ?? [])];
      if (time === undefined) return [];
      if (view.kind === 'object') this.unjudged.delete(site);
      return objects.flatMap((object): Statement[] => {
        const lifetime = this.lifetimes.get(object);
        if (!lifetime || (lifetime.start <= time && time < lifetime.end)) return [];
        const { kind: access, location } = site;
        const service = {
          kind: 'dangling',
          name: object.name,
          scope: lifetime.scope,
          access,
          location,
        } as const;
        const leadsThere = view.kind === 'object' ? ONE : apply('eq', view, viewOf(object));
        return [{ kind: 'service', service, args: [leadsThere], results: [] }];
      });
    };
    if (!this.lifetimes.size) return;
    for (const block of blocks) {
      block.statements = block.statements.flatMap((each) =>
        each.kind === 'locate' ? [...reportsFor(each), each] : each,
      );
    }
  }
}
