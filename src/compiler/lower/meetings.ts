// Built-ins at which work-items meet. Each stops the work-item; the machine acts once all have arrived.

import { ENUMERATORS, FENCE_FLAGS } from '../../spec/builtins/constants.ts';
import { FENCE_FLAG_BITS, type Meeting } from '../kernel.ts';
import { GROUP, RECORD } from '../layout.ts';
import { type PointerType, sizeOf, UINT } from '../types.ts';
import { canonical } from './arithmetic.ts';
import { fence } from './atomics.ts';
import type { Context } from './context.ts';
import { noteImageFence } from './image-writes.ts';
import type { Call } from './intrinsics.ts';
import { type Expr, INPUT } from './ir.ts';
import { add, and, apply, field, int, known, load, long, mix, not, op, or, ZERO } from './operations.ts';
import { addressOf, defined, loadName, scalarOf, storeName, type Value } from './values.ts';

/** A key that differs where the values do, above the bits that hold fence flags. */
export function meetingKey(values: Expr[]): Expr {
  return values.length ? and(op('i32.wrap_i64', values.reduce(mix, long(0))), ~FENCE_FLAG_BITS) : ZERO;
}

function meet(context: Context, { location }: Call, meeting: Meeting, key: Expr): void {
  context.stop({ ...meeting, location: context.blame(location) }, key);
}

function named({ name }: Call): { name: string; subGroup: boolean } {
  return { name, subGroup: name.startsWith('sub_group') };
}

function offer(context: Context, words: Expr[], start = 0): void {
  words.forEach((word, i) => context.store('i32.store', INPUT.record, RECORD.exchange + start + 4 * i, word));
}

function answer(context: Context, name: string): Value {
  return [defined(context.snapshot(load(name, INPUT.record, RECORD.exchange)))];
}

export function barrier(context: Context, call: Call): Value {
  context.use(call.args.flat(), 'argument', call.location);
  const [flags, scope] = call.args.map(([lane]) => context.share(lane.value));
  noteImageFence(context, flags, call.location);
  // WG-2: a barrier is also a release fence going in and an acquire fence coming out.
  const wide = scope && known(scope) !== ENUMERATORS.memory_scope_work_group;
  const fenceAs = (order: number): void => fence(context, flags, int(order), scope, call.location);
  if (wide) fenceAs(ENUMERATORS.memory_order_release);
  const { name, subGroup } = named(call);
  // WG-3: with the scope of a sub-group, the whole group waits, but only local memory is ordered for all of it.
  const narrow = !subGroup && scope && known(scope) === ENUMERATORS.memory_scope_sub_group;
  const ordered = and(flags, narrow ? FENCE_FLAGS.CLK_LOCAL_MEM_FENCE : FENCE_FLAG_BITS);
  meet(
    context,
    call,
    { kind: 'barrier', name, subGroup },
    or(ordered, scope ? apply('shl', scope, 3) : ZERO),
  );
  if (narrow) meet(context, call, { kind: 'barrier', name, subGroup: true }, and(flags, FENCE_FLAG_BITS));
  if (wide) fenceAs(ENUMERATORS.memory_order_acquire);
  return [];
}

export function collective(context: Context, call: Call): Value {
  const [[operand], ...ids] = call.args;
  const type = scalarOf(call.types[0]);
  const operation = call.name.replace(/^(work|sub)_group_/, '');
  const localSize = (dimension: number): Expr => field(INPUT.group, GROUP.localSize + 4 * dimension);
  // The linear id, which the machine checks, would hide one that runs on into the next row.
  ids.slice(0, -1).forEach(([id], dimension) => {
    const service = { kind: 'misuse', misuse: 'absent-id', location: call.location } as const;
    context.callIf(apply('ge_u', id.value, localSize(dimension)), service, []);
  });
  const source = ids.reduceRight<Expr>(
    (outer, [id], dimension) => add(apply('mul', outer, localSize(dimension)), id.value),
    ZERO,
  );
  // A broadcast only copies, and a scan hands an operand to later work-items alone, so the taint travels with the value.
  const isScan = operation.startsWith('scan');
  const travels = isScan || operation === 'broadcast';
  context.use(travels ? ids.flat() : [operand], 'argument', call.location);
  context.store(storeName(type), INPUT.record, RECORD.exchange, canonical(operand.value));
  if (travels) offer(context, [source, operand.taint], 8);
  meet(
    context,
    call,
    { kind: 'collective', operation, type, ...named(call) },
    meetingKey(ids.length ? [source] : []),
  );
  const [result] = answer(context, loadName(type));
  if (!travels) return [result];
  const taint = context.snapshot(load('i32.load', INPUT.record, RECORD.exchange + 12), 'taint');
  return [{ value: result.value, taint: isScan ? op('spread', taint) : taint }];
}

export function asyncCopy(context: Context, call: Call): Value {
  const [to, from, [bytes], ...counts] = call.args;
  context.use(call.args.flat(), 'argument', call.location);
  const size = known(bytes.value) ?? sizeOf((call.types[0] as PointerType).target);
  const [read, write] = (['read', 'write'] as const).map((kind) => context.site(kind, size, call.location));
  context.emit({ kind: 'reach', site: read, args: [from[0].value], results: [] });
  context.emit({ kind: 'reach', site: write, args: [to[0].value], results: [] });
  const numbers = counts.map(([lane]) => context.share(lane.value));
  const [, toStride, fromStride] = numbers;
  context.callIf(
    or(not(toStride), not(fromStride)),
    { kind: 'misuse', misuse: 'zero-stride', location: read.location },
    [],
  );
  offer(context, [...[...to, ...from].map((lane) => lane.value), ...numbers]);
  const key = meetingKey([addressOf(to).value, addressOf(from).value, ...numbers]);
  meet(
    context,
    call,
    { kind: 'async-copy', name: 'async_work_group_copy', subGroup: false, read, write },
    key,
  );
  return answer(context, 'i32.load');
}

export function waitGroupEvents(context: Context, call: Call): Value {
  const [[count], list] = call.args;
  context.use(call.args.flat(), 'argument', call.location);
  const read = context.site('read', UINT.size, call.location);
  context.emit({ kind: 'reach', site: read, args: [list[0].value], results: [] });
  offer(context, [list[0].value, list[1].value, count.value]);
  meet(context, call, { kind: 'async-wait', read, ...named(call) }, meetingKey([count.value]));
  return [];
}
