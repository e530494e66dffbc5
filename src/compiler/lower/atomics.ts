// Atomics and fences. Work-items take turns, so an atomic is a plain read and write that is checked differently.

import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import type { Location } from '../../trace/location.ts';
import { CONTROL, TAG } from '../layout.ts';
import { integerOfSize, type PointerType, type ScalarType } from '../types.ts';
import { bitsOf, fromBits } from './arithmetic.ts';
import type { Context } from './context.ts';
import { noteImageFence } from './image-writes.ts';
import type { Call } from './intrinsics.ts';
import type { Expr } from './ir.ts';
import { locate, read, readAt, referenceTo, write } from './memory.ts';
import { add, and, apply, constant, int, known, load, ONE, op, or, select, ZERO } from './operations.ts';
import { defined, loadName, scalarOf, storeName, type Value, valueTypeOf } from './values.ts';

const {
  memory_order_relaxed: RELAXED,
  memory_order_acquire: ACQUIRE,
  memory_order_release: RELEASE,
  memory_order_acq_rel: ACQ_REL,
  memory_order_seq_cst: SEQ_CST,
  memory_scope_work_group: WORK_GROUP,
  memory_scope_device: DEVICE,
} = ENUMERATORS;

interface Atomic {
  /** `load`, `store`, `xchg`, `cmpxchg`, or an operation of WebAssembly or of TAG. */
  operation: string;
  /** The bits to store or combine with. */
  operand: Expr;
  expected?: Expr;
  order: Expr;
  failureOrder?: Expr;
  scope: Expr;
}

const C11_OPERATIONS: Record<string, string> = {
  exchange: 'xchg',
  compare_exchange_strong: 'cmpxchg',
  compare_exchange_weak: 'cmpxchg',
  flag_test_and_set: 'xchg',
  flag_clear: 'store',
};

const LEGACY = /^atom(?:ic)?_(add|sub|min|max|and|or|xor|xchg|inc|dec|cmpxchg)$/;

export function atomic(context: Context, call: Call): Value {
  const { name, args, types, location } = call;
  const type = scalarOf((types[0] as PointerType).target);
  if (name === 'atomic_init') {
    write(context, referenceTo(args[0], type, location), args[1]);
    return [];
  }
  context.use(args.slice(1).flat(), 'atomic', location);
  const rest = args.slice(1).map((arg) => bitsOf(arg[0].value));
  const one = constant(valueTypeOf(integerOfSize(type.size, false)), 1);
  const legacy = LEGACY.exec(name)?.[1];
  if (legacy) {
    // AMB-14: relaxed, and of device scope.
    const operation = { inc: 'add', dec: 'sub' }[legacy] ?? legacy;
    const expected = legacy === 'cmpxchg' ? rest[0] : undefined;
    const details = {
      operation,
      operand: rest.at(-1) ?? one,
      expected,
      order: int(RELAXED),
      scope: int(DEVICE),
    };
    return [defined(fromBits(perform(context, call, type, details).old, type))];
  }
  const stem = name.replace(/^atomic_(fetch_)?|_explicit$/g, '');
  const operation = C11_OPERATIONS[stem] ?? stem;
  if (operation === 'cmpxchg') return compareExchange(context, call, type, rest.slice(1));
  const implied = { load: one, flag_test_and_set: one, flag_clear: ZERO }[stem];
  const [operand, order = int(SEQ_CST), scope = int(DEVICE)] = implied ? [implied, ...rest] : rest;
  if (operation === 'load') forbid(context, call, order, isAny(order, RELEASE, ACQ_REL));
  if (operation === 'store') forbid(context, call, order, isAny(order, ACQUIRE, ACQ_REL));
  const { old } = perform(context, call, type, { operation, operand, order, scope });
  if (operation === 'store') return [];
  return [defined(stem === 'flag_test_and_set' ? apply('ne', old, 0) : fromBits(old, type))];
}

function compareExchange(context: Context, call: Call, type: ScalarType, rest: Expr[]): Value {
  const [operand, order = int(SEQ_CST), failureOrder = int(SEQ_CST), scope = int(DEVICE)] = rest;
  const stronger = or(
    and(apply('eq', failureOrder, SEQ_CST), apply('ne', order, SEQ_CST)),
    and(apply('eq', failureOrder, ACQUIRE), apply('eq', order, RELAXED)),
  );
  forbid(context, call, failureOrder, or(isAny(failureOrder, RELEASE, ACQ_REL), stronger), true);
  const slot = referenceTo(call.args[1], integerOfSize(type.size, false), call.location);
  const held = read(context, slot);
  context.use(held, 'atomic', call.location);
  const expected = held[0].value;
  const { old, wrote } = perform(context, call, type, {
    operation: 'cmpxchg',
    operand,
    expected,
    order,
    failureOrder,
    scope,
  });
  const failed = context.snapshot(apply('eq', wrote, 0));
  context.either(failed, () => write(context, slot, [defined(old)]));
  return [defined(apply('eq', failed, 0))];
}

function isAny(order: Expr, first: number, second: number): Expr {
  return or(apply('eq', order, first), apply('eq', order, second));
}

/** ATOM-7. */
function forbid(
  context: Context,
  { name, location }: Call,
  order: Expr,
  broken: Expr,
  failure = false,
): void {
  context.callIf(broken, { kind: 'atomic-order', name, failure, location }, [order]);
}

/** ATOM-6. */
export function forbidWorkItemScope(
  context: Context,
  scope: Expr,
  location: Location,
  when: Expr = ONE,
): void {
  const broken = and(apply('eq', scope, ENUMERATORS.memory_scope_work_item), when);
  context.callIf(broken, { kind: 'misuse', misuse: 'work-item-scope', location }, []);
}

/** `old` are the bits that it read. */
function perform(
  context: Context,
  { name, args, used, location }: Call,
  type: ScalarType,
  atomic: Atomic,
): { old: Expr; wrote: Expr } {
  const { operand, expected, order, scope } = atomic;
  forbidWorkItemScope(context, scope, location);
  const extreme = atomic.operation === 'min' || atomic.operation === 'max';
  const operation = extreme ? `${atomic.operation}_${type.signed ? 's' : 'u'}` : atomic.operation;
  const effect = operation === 'store' || operation === 'xchg' ? `store ${known(operand)}` : operation;
  const commuting = (TAG as Record<string, number>)[effect === 'sub' ? 'add' : effect];
  const reads = operation === 'load';
  const site = context.site(reads ? 'atomic-read' : 'atomic-write', type.size, location, {
    tag: reads || !used || operation === 'store' ? (commuting ?? TAG.ordered) : TAG.ordered,
    usesOld: operation !== 'store' && (used || operation !== 'xchg'),
  });
  const pointer = args[0].map((lane) => context.shareLane(lane));
  const { variant, tables } = context.shared;
  const seen = atomic.failureOrder !== undefined || (used && operation !== 'store');
  const mayBeStale = variant.stepAtomics && (reads || atomic.failureOrder !== undefined);
  const weak = name.includes('_weak');
  if (weak) tables.weakExchange ??= site.location;
  if (variant.stepAtomics) {
    const { block } = context;
    const stepped = { access: site, operation, seen, mayBeStale, weak };
    context.stop({ kind: 'park', atomic: stepped, location: site.location });
    block.exit.args.push(...pointer.map(({ value }) => value), operand, expected ?? ZERO);
  }
  const bits = integerOfSize(type.size, false);
  const object = locate(context, pointer, site, [scope, context.share(operand)]).value;
  const asked = [object, atomic.failureOrder ?? order, ...wordsOf(expected ?? ZERO)];
  const address = mayBeStale
    ? context.call({ kind: 'step', stage: 'read', location: site.location }, asked)
    : object;
  const old = readAt(context, load(loadName(bits), address), site);

  const matches = expected && apply('eq', old, expected);
  const wrote = matches
    ? mayBeStale
      ? and(matches, apply('eq', address, object))
      : matches
    : reads
      ? ZERO
      : ONE;
  if (!reads) {
    const next = context.share(combine(operation, old, context.share(operand), wrote));
    context.emit({
      kind: 'store',
      name: storeName(bits),
      offset: 0,
      args: [address, next],
      results: [],
      changes: site,
    });

    context.callIf(apply('ne', old, next), { kind: 'atomic-change', access: site, location: site.location }, [
      address,
      ...wordsOf(old),
    ]);
    const changes = add(load('i32.load', ZERO, CONTROL.changes), apply('ne', old, next));
    context.store('i32.store', ZERO, CONTROL.changes, changes);
  }
  const effective = atomic.failureOrder ? select(wrote, order, atomic.failureOrder) : order;
  const service = {
    kind: 'atomic',
    access: site,
    replaces: operation === 'store',
    seen: operation === 'cmpxchg' || (used && operation !== 'store'),
    location: site.location,
  } as const;
  context.callIf(ONE, service, [object, effective, scope, wrote]);
  return { old, wrote };
}

export function wordsOf(bits: Expr): Expr[] {
  return bits.type === 'i32'
    ? [bits]
    : [bits, apply('shr_u', bits, 32)].map((half) => op('i32.wrap_i64', half));
}

function combine(operation: string, old: Expr, operand: Expr, wrote: Expr): Expr {
  if (operation === 'store' || operation === 'xchg' || operation === 'cmpxchg')
    return select(wrote, operand, old);
  const extreme = /^m(in|ax)(_[su])$/.exec(operation);
  if (!extreme) return apply(operation, old, operand);
  return select(apply((extreme[1] === 'in' ? 'lt' : 'gt') + extreme[2], operand, old), operand, old);
}

export function fence(context: Context, flags: Expr, order: Expr, scope: Expr, location: Location): void {
  noteImageFence(context, flags, location);
  if (context.shared.variant.stepAtomics && [null, SEQ_CST].includes(known(order)))
    context.stop({ kind: 'park', atomic: null, location });
  context.callIf(ONE, { kind: 'fence', location }, [flags, order, scope]);
}

/** ATOM-4. */
export function legacyFence(context: Context, { name, args, location }: Call): Value {
  const order = { read_mem_fence: ACQUIRE, write_mem_fence: RELEASE }[name] ?? ACQ_REL;
  fence(context, args[0][0].value, int(order), int(WORK_GROUP), location);
  return [];
}
