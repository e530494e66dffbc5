// The part of a loop that decides whether it goes round again. Counting turns, backing off and storing results do not.

import type { AccessSite, Region } from '../kernel.ts';
import { VIEW } from '../layout.ts';
import { type Loop, predecessorsIn, reversePostorder } from './flow.ts';
import {
  type Block,
  type Expr,
  forEachRegister,
  INPUT,
  LIFETIME,
  newBlock,
  type Register,
  type Statement,
} from './ir.ts';
import { add, and, apply, field, keyOf, known, ONE, or, substitute, ZERO } from './operations.ts';
import { isAtomic } from './regions.ts';
import { type Definitions, definitionsIn } from './simplify.ts';

type Locate = Statement & { kind: 'locate' };

export interface Slice {
  statements: Set<Statement>;
  /** The blocks whose choice of a successor counts. */
  branches: Set<Block>;
  /** Registers that bring a value from the iteration before. */
  carried: Register[];
  /** Statements whose result comes from memory or from the machine. */
  inputs: Statement[];
  /** Those of them that read memory which other work-items can reach. */
  reads: AccessSite[];
}

const LARGEST_ADDRESS = 64;

const isShared = ({ kind }: Region): boolean => kind !== 'private' && kind !== 'table';

function isInput({ kind, args: [value] }: Statement): boolean {
  return kind === 'service' || (kind === 'set' && value.kind === 'load' && !value.fixed);
}

export class Slicer {
  readonly definitions: Definitions;
  /** Stands for the start of the next iteration. */
  readonly again = newBlock();
  /** The first block that every way from a block to `again` passes: its immediate post-dominator. */
  readonly joins = new Map<Block, Block>();
  private readonly controllers = new Map<Block, Block[]>();
  private readonly homes = new Map<Statement, Block>();
  private readonly stores: Statement[];

  /** `live` are the registers that are live at the loop's header. */
  constructor(
    readonly loop: Loop,
    readonly live: Set<Register>,
  ) {
    this.definitions = definitionsIn(loop.body);
    for (const block of loop.body) for (const statement of block.statements) this.homes.set(statement, block);
    this.stores = [...this.homes.keys()].filter(({ kind }) => kind === 'store' || kind === 'reset');
    this.findJoins();
    for (const block of loop.body) this.controllers.set(block, []);
    for (const block of loop.body) {
      for (let next of this.successors(block)) {
        for (; next !== this.joins.get(block); next = this.joins.get(next)!)
          this.controllers.get(next)!.push(block);
      }
    }
  }

  private successors(block: Block): Block[] {
    const { header, body } = this.loop;
    return block.exit.targets
      .filter((next) => body.has(next))
      .map((next) => (next === header ? this.again : next));
  }

  /** Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", on the reversed graph. */
  private findJoins(): void {
    const { again, joins } = this;
    const predecessors = predecessorsIn([...this.loop.body, again], (block) => this.successors(block));
    const order = reversePostorder([again], (block) => predecessors.get(block)!);
    const rank = new Map(order.map((block, i) => [block, i]));
    const meet = (a: Block, b: Block): Block => {
      while (a !== b) {
        if (rank.get(a)! > rank.get(b)!) a = joins.get(a)!;
        else b = joins.get(b)!;
      }
      return a;
    };
    for (let changed = true; changed;) {
      changed = false;
      for (const block of order.slice(1)) {
        const join = this.successors(block)
          .filter((next) => next === again || joins.has(next))
          .reduce(meet);
        changed ||= joins.get(block) !== join;
        joins.set(block, join);
      }
    }
  }

  /** The statement that has located what this one reads or stores. */
  locateOf(statement: Statement): Locate | null {
    const [first] = statement.args;
    const address = statement.kind === 'set' && first.kind === 'load' ? first.args[0] : first;
    const found = address.kind === 'register' ? this.definitions.get(address)?.[0] : null;
    return found?.kind === 'locate' ? found : null;
  }

  /** What a read or a store shares with all that it may overlap. Collectives pass their operands in the record. */
  private memoryOf(statement: Statement): Region | 'record' | null {
    const [first] = statement.args;
    if (statement.kind === 'reset') return first.kind === 'object' ? first.object.region : null;
    if (statement.kind === 'set' && statement.reads) return statement.reads.region;
    if ((first.kind === 'load' ? first.args[0] : first) === INPUT.record) return 'record';
    return this.locateOf(statement)?.site.region ?? null;
  }

  /**
   * What the loop stores may be what it reads next. With `apart`, a store to shared memory is taken to miss every
   * read but that of its own atomic, which `overlap` can test.
   */
  slice(apart: boolean): Slice {
    const { body } = this.loop;
    const statements = new Set<Statement>();
    const branches = new Set<Block>();
    const registers = new Set<Register>();
    const memories = new Set<Region | 'record' | null>();
    const pending: { args: Expr[]; home: Block }[] = [];
    const take = (statement: Statement): void => {
      if (statements.has(statement)) return;
      statements.add(statement);
      const args =
        statement.kind === 'locate' || statement.kind === 'store'
          ? statement.args.slice(0, 2)
          : statement.args;
      pending.push({ args, home: this.homes.get(statement)! });
      if (statement.kind !== 'set' || !isInput(statement)) return;
      const memory = this.memoryOf(statement);
      const { reads } = statement;
      if (apart && reads && isShared(reads.region)) {
        if (reads.kind === 'atomic-write')
          this.stores.filter((store) => store.kind === 'store' && store.changes === reads).forEach(take);
      } else if (reads && isAtomic(reads) && !memories.has(memory)) {
        this.stores
          .filter((store) => this.memoryOf(store) === memory && !this.areApart(store, statement))
          .forEach(take);
      } else if (memory && !memories.has(memory)) {
        memories.add(memory);
        this.stores.filter((store) => this.memoryOf(store) === memory).forEach(take);
      }
    };
    const decide = (block: Block): void => {
      if (!branches.has(block)) pending.push({ args: block.exit.args, home: block });
      branches.add(block);
    };
    for (const block of body) if (block.exit.targets.some((next) => !body.has(next))) decide(block);
    // An async copy may bring anything that the loop stores to anything that it reads.
    if ([...body].some(({ exit }) => exit.kind === 'stop' && exit.stop.kind === 'async-copy'))
      this.stores.filter((store) => this.memoryOf(store)).forEach(take);
    for (let user = pending.pop(); user; user = pending.pop()) {
      this.controllers.get(user.home)!.forEach(decide);
      for (const arg of user.args) {
        forEachRegister(arg, (used) => {
          if (used.role === 'taint' || registers.has(used)) return;
          registers.add(used);
          this.definitions.get(used)?.forEach(take);
        });
      }
    }
    const inputs = [...statements].filter(isInput);
    const carried = [...registers].filter((used) => this.live.has(used) && this.definitions.has(used));
    const sites = inputs.flatMap((input) => (input.kind === 'set' ? (input.reads ?? []) : []));
    return { statements, branches, carried, inputs, reads: sites.filter(({ region }) => isShared(region)) };
  }

  /** A test, to be made before the loop, of whether a store that was left out of the slice may hit one of its reads. */
  overlap({ statements, inputs }: Slice): Expr {
    let any: Expr = ZERO;
    for (const store of this.stores) {
      const memory = statements.has(store) ? null : this.memoryOf(store);
      for (const read of memory ? inputs : []) {
        if (read.kind !== 'set' || read.reads?.region !== memory) continue;
        const [a, b] = [store, read].map((each) => this.bytesOf(each));
        if (!a || !b || any.size > 16 * LARGEST_ADDRESS) return ONE;
        any = or(any, and(apply('lt_u', a.start, b.end), apply('lt_u', b.start, a.end)));
      }
    }
    return any;
  }

  /** Whether two accesses lie at fixed distances from one address, as a lock and a counter beside it do, and do not meet. */
  private areApart(...accesses: Statement[]): boolean {
    const [a, b] = accesses.map((access) => {
      const locate = this.locateOf(access);
      if (!locate || locate.args[0].kind !== 'object' || locate.args[1].lifetime > LIFETIME.group)
        return null;
      const [view, offset] = locate.args;
      const start = offset.kind === 'operation' && offset.name === 'i32.add' ? known(offset.args[1]) : null;
      const base = start === null || !('args' in offset) ? offset : offset.args[0];
      return { base: keyOf(view) + keyOf(base), start: start ?? 0, end: (start ?? 0) + locate.site.size };
    });
    return a !== null && a.base === b?.base && (a.end <= b.start || b.end <= a.start);
  }

  /** Null unless they are the same in every iteration. */
  private bytesOf(access: Statement): { start: Expr; end: Expr } | null {
    const locate = this.locateOf(access);
    if (!locate) return null;
    const [view, offset] = locate.args.slice(0, 2).map((arg) => this.beforeLoop(arg, LARGEST_ADDRESS));
    const start = view && offset && add(field(view, VIEW.address), offset);
    return start && { start, end: add(start, locate.site.size) };
  }

  private beforeLoop(expr: Expr, room: number): Expr | null {
    let varies =
      expr.size > room || (expr.kind === 'load' && expr.lifetime === LIFETIME.moment && !expr.fixed);
    const value = substitute(expr, (used) => {
      const [only, ...others] = this.definitions.get(used) ?? [];
      if (!only || varies) return undefined;
      const isPlain = only.kind === 'set' && !others.length && !this.live.has(used);
      const inner = isPlain ? this.beforeLoop(only.args[0], room - expr.size) : null;
      varies = !inner;
      return inner ?? undefined;
    });
    return varies || value.size > room ? null : value;
  }
}
