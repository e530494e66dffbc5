// Recognizes a compare-exchange loop that amounts to one read-modify-write, such as a sum or a maximum, however
// it is written.
//
// The code after each read is run on symbols: LATEST for what the read gave, taken to be below, equal to or above the
// one value that it is compared with. It must come to the compare-exchange, expecting LATEST, or leave. However it
// leaves, it must be at one place, in one state, having checked the same accesses: so the retries leave no trace.

import type { SteppedAtomic } from '../kernel.ts';
import { flood, type Liveness, predecessorsIn } from './flow.ts';
import {
  type Block,
  type Expr,
  forEachRegister,
  forEachRegisterIn,
  register,
  type Register,
  type Statement,
} from './ir.ts';
import { known } from './operations.ts';
import { isAtomic } from './regions.ts';
import { type Operation, type Relation, RELATIONS, Terms } from './retry-terms.ts';

const MOST_STATES = 48;
const MOST_BLOCKS = 64;

export interface RetryLoop {
  /** Such as `i32.add` or `f32.max`, or `other` for one that need not commute. */
  operation: string;
  /** Where it parks to read, and to exchange. */
  reads: Block[];
  exchange: Block;
  /** Where the other operand is at hand: before this statement or exit, as this expression. */
  operands: Map<Statement | Block['exit'], Expr>;
}

export const atomicAt = ({ exit }: Block): SteppedAtomic | null =>
  exit.kind === 'stop' && exit.stop.kind === 'park' ? exit.stop.atomic : null;

/** A park's arguments are a key, a view, an offset, the operand and what is expected. */
function onlyReads(block: Block): boolean {
  const operation = atomicAt(block)?.operation;
  return (
    operation === 'load' || ((operation === 'or' || operation === 'add') && known(block.exit.args[3]) === 0)
  );
}

export function findRetryLoops(blocks: Block[], { liveIn }: Liveness): RetryLoop[] {
  const predecessors = predecessorsIn(blocks);
  const isStop = ({ exit }: Block): boolean => exit.kind === 'stop';
  return blocks.flatMap((exchange) => {
    if (atomicAt(exchange)?.operation !== 'cmpxchg') return [];
    const before = flood([exchange], (block) =>
      block !== exchange && isStop(block) ? [] : predecessors.get(block)!,
    );
    const reads = [...before].filter((block) => block !== exchange && isStop(block));
    const isBypassed = before.has(blocks[0]) && !reads.includes(blocks[0]);
    if (isBypassed || !reads.every(onlyReads)) return [];
    return new Recognizer(reads, exchange, liveIn).recognize() ?? [];
  });
}

interface State {
  park: Block;
  values: Map<Register, Expr>;
  /** The accesses and the taints that have been checked. */
  checked: Set<string>;
  relation: Relation;
}

class Recognizer {
  private readonly terms: Terms;
  private readonly operands: RetryLoop['operands'] = new Map();
  private readonly states = new Map<string, State>();
  private readonly objects = new Set<string>();
  private readonly endings = new Set<string>();
  private readonly outcomes = new Map<Relation, Operation>();
  private place: Statement | Block['exit'] | undefined;
  /** Stands for an atomic's real address, and for that of an older value. */
  private readonly addresses = [register('i32'), register('i32')];

  constructor(
    private readonly reads: Block[],
    private readonly exchange: Block,
    private readonly liveIn: Liveness['liveIn'],
  ) {
    this.terms = new Terms(exchange.exit.args[3].type, this.addresses);
  }

  recognize(): RetryLoop | null {
    const { reads, exchange, terms, states, operands } = this;
    for (const park of reads) this.reach({ park, values: new Map(), checked: new Set(), relation: 0 });
    for (const state of states.values()) {
      if (states.size > MOST_STATES) return null;
      if (state.park === exchange && !this.follow(state, true)) return null;
      if (!RELATIONS.every((relation) => this.follow({ ...state, relation }, false))) return null;
    }
    const operation = terms.operationOf(this.outcomes);
    return operation && this.objects.size === 1 && this.endings.size === 1
      ? { operation, reads, exchange, operands }
      : null;
  }

  private reach(state: State): void {
    const { park, values, checked, relation } = state;
    const { args, targets } = park.exit;
    const live = new Set(this.liveIn.get(targets[0]));
    forEachRegisterIn(args, (used) => live.add(used));
    this.objects.add(`${args.slice(1, 3).map((arg) => this.terms.keyOf(this.evaluate(arg, state)))}`);
    const key = `${this.terms.idOf(park)} ${relation} ${this.describe(live, values)} ${[...checked].sort()}`;
    if (!this.states.has(key)) this.states.set(key, state);
  }

  private describe(live: Iterable<Register>, values: State['values']): string {
    const { terms } = this;
    return `${[...live].map((each) => `${terms.keyOf(each)}=${terms.keyOf(values.get(each) ?? each)}`).sort()}`;
  }

  private evaluate(expr: Expr, { values, relation }: State): Expr {
    return this.terms.evaluate(expr, values, relation, (operand) => this.operands.set(this.place!, operand));
  }

  /** Runs from a park to the next, or to where the loop is left. False if it cannot be a retry loop. */
  private follow(from: State, succeeds: boolean): boolean {
    const { terms, exchange } = this;
    const fails = from.park === exchange && !succeeds;
    const values = new Map(
      [...from.values].map(([each, value]) => [each, succeeds ? value : terms.aged(value)]),
    );
    const state = { ...from, values, checked: new Set(from.checked) };
    terms.differs = fails && !atomicAt(exchange)!.mayBeStale;
    let performed = false;
    let block = from.park.exit.targets[0];
    for (let count = 0; count < MOST_BLOCKS; count++) {
      for (const [index, statement] of block.statements.entries()) {
        this.place = statement;
        if (!performed) performed = this.stepThroughAtomic(statement, state, fails);
        else if (!this.isPassed(statement, state)) return this.leave(block, index, state, succeeds);
      }
      const { exit } = block;
      this.place = exit;
      if (block === exchange) return !succeeds && this.arrive(state);
      if (this.reads.includes(block)) return fails && (this.reach({ ...state, park: block }), true);
      const condition = exit.kind === 'branch' ? known(this.evaluate(exit.args[0], state)) : null;
      if (exit.kind !== 'jump' && condition === null)
        return this.leave(block, block.statements.length, state, succeeds);
      block = exit.targets[condition === 0 ? 1 : 0];
    }
    return false;
  }

  /** Returns whether this is the atomic's last statement. */
  private stepThroughAtomic(statement: Statement, state: State, fails: boolean): boolean {
    const [result] = statement.results;
    if (statement.kind === 'locate') state.values.set(result, this.addresses[0]);
    if (statement.kind === 'set')
      state.values.set(result, statement.reads ? this.terms.latest : this.evaluate(statement.args[0], state));
    if (statement.kind !== 'service') return false;
    if (statement.service.kind === 'step') state.values.set(result, this.addresses[Number(fails)]);
    return statement.service.kind === 'atomic';
  }

  /** Runs a statement that does nothing but compute, check, or read what the kernel never writes. */
  private isPassed(statement: Statement, state: State): boolean {
    const { terms } = this;
    const { values, checked } = state;
    if (statement.kind === 'set' && (statement.reads || statement.taintOf))
      return [...checked].some((each) => each.startsWith(`${terms.keyOf(addressIn(statement))}@`));
    if (statement.kind === 'set')
      return !!values.set(statement.results[0], this.evaluate(statement.args[0], state));
    const args = statement.args.map((arg) => this.evaluate(arg, state));

    if (
      statement.kind === 'locate' &&
      !statement.site.region.written &&
      !isAtomic(statement.site) &&
      !args.some((arg) => terms.dependsOnReads(arg))
    )
      return !!checked.add(`${terms.keyOf(statement.results[0])}@${args.map((arg) => terms.keyOf(arg))}`);
    if (
      statement.kind !== 'service' ||
      !statement.service.kind.startsWith('undefined') ||
      terms.dependsOnReads(args[0])
    )
      return false;
    forEachRegister(args[0], (used) => checked.add(terms.keyOf(used)));
    return true;
  }

  private arrive(state: State): boolean {
    const { terms, exchange } = this;
    const [desired, expected] = exchange.exit.args.slice(3).map((arg) => this.evaluate(arg, state));
    this.reach({ ...state, park: exchange });
    return expected === terms.latest && this.settle(state.relation, terms.classify(desired));
  }

  private leave(block: Block, index: number, state: State, succeeds: boolean): boolean {
    const { terms } = this;
    const live = new Set(block.exit.targets.flatMap((target) => [...this.liveIn.get(target)!]));
    forEachRegisterIn(block.exit.args, (used) => live.add(used));
    for (const { args, results } of block.statements.slice(index).reverse()) {
      for (const result of results) live.delete(result);
      forEachRegisterIn(args, (used) => live.add(used));
    }
    if ([...live].some((each) => terms.dependsOnReads(state.values.get(each) ?? each))) return false;
    this.endings.add(
      `${terms.idOf(block)} ${index} ${this.describe(live, state.values)} ${[...state.checked].sort()}`,
    );
    return succeeds || this.settle(state.relation, 'keeps');
  }

  /** What becomes of the object must depend on nothing but how it stands to the operand. */
  private settle(relation: Relation, outcome: Operation | null): boolean {
    if (!outcome) return false;
    const meant = relation === 0 && outcome === 'replaces' ? 'keeps' : outcome;
    if (!this.outcomes.has(relation)) this.outcomes.set(relation, meant);
    return this.outcomes.get(relation) === meant;
  }
}

function addressIn({ taintOf, args }: Statement & { kind: 'set' }): Expr {
  const load = taintOf ?? args[0];
  return load.kind === 'load' ? load.args[0] : load;
}
