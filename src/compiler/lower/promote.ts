// Moves private objects into registers where every access to them has a known offset: most structs, small arrays,
// and variables whose address only goes to a function that has been inlined.

import type { MemoryObject } from '../kernel.ts';
import { TAINT } from '../layout.ts';
import { integerOfSize } from '../types.ts';
import { fromBits } from './arithmetic.ts';
import {
  assignment,
  type Block,
  type Expr,
  type Register,
  register,
  type Statement,
  type ValueType,
} from './ir.ts';
import { constant, field, int, known, not, op, select, ZERO } from './operations.ts';
import { undefinedPattern } from './values.ts';

/** Beyond this, registers cost more to save at a barrier than memory costs to check. */
const MOST_SLOTS = 128;

interface Slot {
  size: number;
  value: Register;
  taint: Register;
  /** Set if it is read as a pointer. */
  view?: Register;
  /** How many more stores it has than stores of a pointer. */
  plainStores: number;
}

/** One lane of an access, made through the address that a `locate` yielded. */
interface LaneAccess {
  address: Expr;
  offset: number;
  name: string;
}

function laneAccessOf(statement: Statement): LaneAccess | null {
  if (statement.kind === 'store')
    return { address: statement.args[0], offset: statement.offset, name: statement.name };
  const load = statement.kind === 'set' ? (statement.taintOf ?? statement.args[0]) : null;
  return load?.kind === 'load' && !load.fixed
    ? { address: load.args[0], offset: load.offset, name: load.name }
    : null;
}

const typeOf = (name: string): ValueType => name.slice(0, 3) as ValueType;
const sizeOf = (name: string): number =>
  Number(/\d+(?=_|$)/.exec(name.slice(3))?.[0] ?? name.slice(1, 3)) / 8;

class Promotion {
  readonly places = new Map<Expr, { object: MemoryObject; offset: number }>();
  /** By offset. Null for an object that must stay in memory. */
  readonly slots = new Map<MemoryObject, Map<number, Slot> | null>();

  private readonly copiedInto = new Set<MemoryObject>();

  /** The slot that a pointer is being stored in or read from. */
  private pointerSlot(statement: Statement): Slot | undefined {
    const kind = statement.kind === 'service' && statement.service.kind;
    const place =
      (kind === 'find-pointer' || kind === 'stray-pointer') && this.places.get(statement.args.at(-1)!);
    return place ? this.slots.get(place.object)?.get(place.offset) : undefined;
  }

  /** A pointer that may have been put there as a number must be looked up by its address. */
  finishSurvey(): void {
    for (const [object, slots] of this.slots) {
      const asNumber = ({ view, plainStores }: Slot): boolean =>
        Boolean(view) && (plainStores > 0 || this.copiedInto.has(object));
      if (slots && [...slots.values()].some(asNumber)) this.slots.set(object, null);
    }
  }

  survey(statement: Statement): void {
    const [view, offset] = statement.args;
    const object = view?.kind === 'object' && view.object.space === 'private' ? view.object : null;
    if (object && (statement.kind === 'locate' || statement.kind === 'reset')) {
      if (!this.slots.has(object)) this.slots.set(object, new Map());
      if (statement.kind === 'reset') return void (statement.args[1] && this.copiedInto.add(object));
      const start = known(offset) ?? -1;
      const { size, kind } = statement.site;
      if (start < 0 || start + size > object.size! || kind.startsWith('atomic')) this.slots.set(object, null);
      this.places.set(statement.results[0], { object, offset: start });
      return;
    }
    const lane = laneAccessOf(statement);
    const place = lane && this.places.get(lane.address);
    const pointer = this.pointerSlot(statement);
    if (place) {
      this.addSlot(place.object, place.offset + lane.offset, lane.name);
      const slot = this.slots.get(place.object)?.get(place.offset + lane.offset);
      if (slot && statement.kind === 'store') slot.plainStores++;
    } else if (pointer) {
      if (statement.results.length) pointer.view ??= register('i32', 'view');
      else pointer.plainStores--;
      this.pin(statement.args[1]);
    } else {
      statement.args.forEach((arg) => this.pin(arg));
    }
  }

  /** Any other mention of an object, or of an address in it, keeps it in memory. */
  private pin(expr: Expr): void {
    const object = expr.kind === 'object' ? expr.object : this.places.get(expr)?.object;
    if (object) this.slots.set(object, null);
    if ('args' in expr) expr.args.forEach((arg) => this.pin(arg));
  }

  private addSlot(object: MemoryObject, offset: number, name: string): void {
    const slots = this.slots.get(object);
    const size = sizeOf(name);
    if (!slots) return;
    const slot = slots.get(offset);
    if (slot?.size === size) {
      // Structs are copied as integers, which says nothing of what a member is used as.
      if (name[0] === 'f') slot.value.type = typeOf(name);
      return;
    }
    const overlaps = [...slots].some(
      ([start, other]) => start < offset + size && offset < start + other.size,
    );
    if (overlaps || slots.size === MOST_SLOTS) this.slots.set(object, null);
    else
      slots.set(offset, {
        size,
        value: register(typeOf(name)),
        taint: register('i32', 'taint'),
        plainStores: 0,
      });
  }

  rewrite(statement: Statement): Statement[] {
    const { args, results } = statement;
    if (statement.kind === 'locate' || statement.kind === 'reset') {
      const slots = args[0].kind === 'object' && this.slots.get(args[0].object);
      if (!slots) return [statement];
      return statement.kind === 'reset'
        ? [...slots].flatMap(([offset, slot]) => [
            ...resetSlot(statement, offset, slot),
            ...(slot.view ? [assignment(slot.view, ZERO)] : []),
          ])
        : [];
    }
    const pointer = this.pointerSlot(statement);
    if (pointer && results.length) return [assignment(results[0], pointer.view!)];
    if (pointer) return pointer.view ? [assignment(pointer.view, args[1])] : [];
    const lane = laneAccessOf(statement);
    const place = lane && this.places.get(lane.address);
    const slot = place && this.slots.get(place.object)?.get(place.offset + lane.offset);
    if (!slot) return [statement];
    if (statement.kind === 'store') {
      const value =
        args[1].kind === 'operation' && args[1].name === 'canonical' && slot.value.type[0] === 'f'
          ? args[1].args[0]
          : args[1];
      return [assignment(slot.taint, args[2]), assignment(slot.value, retype(value, slot.value.type))];
    }
    if (results[0].role === 'taint') return [assignment(results[0], slot.taint)];
    const narrow = slot.size < 4 && integerOfSize(slot.size, lane.name.endsWith('_s'));
    return [
      assignment(results[0], narrow ? fromBits(slot.value, narrow) : retype(slot.value, results[0].type)),
    ];
  }
}

function retype(value: Expr, type: ValueType): Expr {
  if (value.type === type) return value;
  return op(`${type}.reinterpret_${value.type}`, type[0] === 'i' ? op('canonical', value) : value);
}

function resetSlot(
  { args, undefines }: Statement & { kind: 'reset' },
  offset: number,
  { size, value, taint }: Slot,
): Statement[] {
  const { type } = value;
  const unset = { ...assignment(taint, int(1 << TAINT.firstVariable)), declares: undefines };
  if (args[1]) {
    const width = size < 4 ? `${size * 8}_u` : '';
    const copy = assignment(value, field(args[1], offset, `${type}.load${width}`));
    if (!args[2]) return [copy, assignment(taint, ZERO)];
    const bits = field(args[2], offset, `${size === 8 ? 'i64' : 'i32'}.load${width}`);
    return [copy, unset, assignment(taint, select(not(bits), ZERO, taint))];
  }
  if (!undefines) return [assignment(value, constant(type, 0)), assignment(taint, ZERO)];
  return [assignment(value, retype(undefinedPattern(size), type)), unset];
}

/** `blocks` are in reverse postorder. False if there was nothing to move. */
export function promotePrivateObjects(blocks: Block[]): boolean {
  const promotion = new Promotion();
  for (const block of blocks) for (const statement of block.statements) promotion.survey(statement);
  promotion.finishSurvey();
  if (![...promotion.slots.values()].some(Boolean)) return false;
  for (const block of blocks)
    block.statements = block.statements.flatMap((statement) => promotion.rewrite(statement));
  return true;
}
