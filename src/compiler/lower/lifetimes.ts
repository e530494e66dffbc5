// Finds accesses to a private variable whose block has ended or whose function has returned.
//
// Every call is inlined, so which variables are alive at an access is known. Only where the pointer may lead to one
// that is not does anything run.

import type { AccessSite, MemoryObject, Scope } from '../kernel.ts';
import type { Binding, Context } from './context.ts';
import { liveness } from './flow.ts';
import {
  assignment,
  type Block,
  type Expr,
  forEachRegister,
  type Register,
  register,
  type Statement,
} from './ir.ts';
import { apply, ONE, select, viewOf, ZERO } from './operations.ts';
import { copyIn, spreadOrigins } from './pointer-flow.ts';

/** In the order of lowering. */
interface Lifetime {
  scope: Scope;
  start: number;
  end: number;
}

type Origins = Map<Expr, Set<MemoryObject>>;

export class Lifetimes {
  private clock = 0;
  private readonly lifetimes = new Map<MemoryObject, Lifetime>();
  /** When each access was lowered. */
  private readonly unjudged = new Map<AccessSite, number>();
  /** Empty statements that stand where variables come to life, until `guard` takes them out. */
  private readonly births = new Map<Statement, MemoryObject[]>();

  constructor(private readonly context: Context) {}

  /** Lowers the code in which these variables are alive. */
  within(scope: Scope, bindings: Iterable<Binding>, lower: () => void): void {
    const { context } = this;
    const views = [...bindings].map((binding) =>
      binding.kind === 'memory' ? binding.pointer[0].value : null,
    );
    const objects = views.flatMap((view) => (view?.kind === 'object' ? [view.object] : []));
    if (context.frame.library || !objects.length) return lower();
    // It names no object, which leaves each free to move into registers.
    const birth: Statement = { kind: 'copy', size: 0, args: [ZERO, ZERO], results: [] };
    context.emit(birth);
    this.births.set(birth, objects);
    const start = ++this.clock;
    lower();
    const lifetime = { scope, start, end: ++this.clock };
    // Those of an inner block have theirs already.
    for (const object of objects) if (!this.lifetimes.has(object)) this.lifetimes.set(object, lifetime);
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
    for (const block of blocks) {
      block.statements = block.statements.flatMap((each) =>
        this.births.has(each) ? (renewals?.get(each) ?? []) : each,
      );
    }
    this.judge(blocks, renewals?.size ? this.originsIn(blocks) : origins);
  }

  private originsIn(blocks: Block[]): Origins {
    const memory = register('i32', 'view');
    const copies = blocks.flatMap(({ statements }) =>
      statements.flatMap((statement): (readonly [Expr, Register])[] => {
        if (statement.kind !== 'service') return copyIn(statement);
        if (statement.service.kind === 'stray-pointer') return [[statement.args[1], memory]];
        return statement.service.kind === 'find-pointer' ? [[memory, statement.results[0]]] : [];
      }),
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

  /** An object in the same place that is never alive. */
  private ghostOf(object: MemoryObject): MemoryObject {
    const { objects } = this.context.shared.tables;
    const ghost = { ...object, index: objects.length, known: new Map(object.known) };
    objects.push(ghost);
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
