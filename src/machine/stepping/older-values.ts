// Which older values an atomic load may still return (ATOM-1, ATOM-3).
//
// An object's writes are in the order that they ran. A load may go back past each that it need not know of: one that
// does not happen before it, that no load which happens before it has seen, and that seq_cst does not force on it.

import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import { GLOBAL, type GroupState, LOCAL } from '../state.ts';
import { type Actor, isLocal, type Step } from './steps.ts';

const SEQ_CST = ENUMERATORS.memory_order_seq_cst;

/** What an object held for a while. */
export interface Value {
  words: [number, number];
  /** Null for what it held when the launch began, or after a plain write. */
  writer: Step | null;
  readers: Step[];
}

interface Fence {
  turn: number;
  /** A bit for each SharedSpace. */
  spaces: number;
  /** Its scope covers other groups. */
  wide: boolean;
}

const spaceOf = (step: Step): typeof LOCAL | typeof GLOBAL => (isLocal(step) ? LOCAL : GLOBAL);

export class OlderValues {
  /** A value was ruled out by the order of seq_cst operations alone. */
  private forced = false;
  /** That order was tied to the order of weaker operations, as it need not be. */
  private tied = false;
  private readonly histories = new Map<number, Value[]>();
  private readonly fences = new Map<Actor, Fence[]>();
  /** Those who have made a seq_cst operation, and their groups. */
  private readonly sequenced = new Set<Actor | number>();
  private readonly followsSeqCst = new Set<Step>();

  get mayMissSome(): boolean {
    return this.forced && this.tied;
  }

  /** After a plain write, which all later atomics follow or race with. */
  forget(address: number): void {
    this.histories.delete(address);
  }

  /** Before a step. `words` are what its object holds. */
  latest({ address }: Step, words: Value['words']): Value {
    if (!this.histories.has(address)) this.histories.set(address, [{ words, writer: null, readers: [] }]);
    return this.histories.get(address)!.at(-1)!;
  }

  /** Those before the latest, newest first, and at most `most`. */
  offeredTo(step: Step, order: number, group: GroupState, most: number): Value[] {
    const history = this.histories.get(step.address)!;
    const space = spaceOf(step);
    const { ordering } = group.launch;
    const root = ordering?.knownTo(group, step.actor.item, space) ?? 0;
    const precedes = ({ actor, time }: Step): boolean =>
      actor === step.actor ||
      (actor.group === group.number && time < group.fences[space]) ||
      (ordering?.reaches(root, time, actor.item, space) ?? false);
    const older: Value[] = [];
    for (let i = history.length - 1; i > 0 && older.length < most; i--) {
      const { writer, readers } = history[i];
      if (precedes(writer!) || (most > 1 && readers.some(precedes))) break;
      if (this.isForced(writer!, step, order)) {
        this.forced = true;
        break;
      }
      older.push(history[i - 1]);
    }
    return older;
  }

  /** After a step that was given `read`, and left `words`. */
  performed(step: Step, read: Value, words: Value['words']): void {
    const { actor, order } = step;
    const { writer } = read;
    if (writer && writer.actor !== actor && (writer.order !== SEQ_CST || order !== SEQ_CST))
      this.tied ||= this.followsSeqCst.has(writer);
    if (order === SEQ_CST) this.sequenced.add(actor).add(actor.group);
    if (!step.wrote) return void read.readers.push(step);
    if (this.sequenced.has(actor.meetings > 0 ? actor.group : actor)) this.followsSeqCst.add(step);
    this.histories.get(step.address)!.push({ words, writer: step, readers: [] });
  }

  fenced(actor: Actor, fence: Fence): void {
    this.fences.set(actor, [...(this.fences.get(actor) ?? []), fence]);
    this.sequenced.add(actor).add(actor.group);
  }

  /** The write, or a fence after it, comes before the load, or a fence before it, in the one order of seq_cst. */
  private isForced(write: Step, load: Step, order: number): boolean {
    const counts = ({ spaces, wide }: Fence): boolean =>
      (spaces & (1 << spaceOf(load))) !== 0 && (wide || write.actor.group === load.actor.group);
    const after = this.fences.get(write.actor)?.find((fence) => fence.turn > write.turn && counts(fence));
    const published = write.order === SEQ_CST ? write : after;
    const acquired = order === SEQ_CST ? load : this.fences.get(load.actor)?.findLast(counts);
    return published !== undefined && acquired !== undefined && published.turn < acquired.turn;
  }
}
