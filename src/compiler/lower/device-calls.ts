// printf and device-side enqueue: the operands are staged in memory, and the machine does the rest.

import { LimitExceeded } from '../../spec/limits.ts';
import type { Location } from '../../trace/location.ts';
import { type DeviceEnqueueSite, PRINTF_SLOT, type Service, STAGED } from '../kernel.ts';
import { CONTROL } from '../layout.ts';
import type { Expression } from '../tree.ts';
import { CLK_EVENT, sizeOf } from '../types.ts';
import { canonical } from './arithmetic.ts';
import type { Context } from './context.ts';
import type { Call } from './intrinsics.ts';
import type { Expr } from './ir.ts';
import { realAddress, referenceTo, write } from './memory.ts';
import { and, apply, int, load, not, ZERO } from './operations.ts';
import { parameterSlots } from './parameters.ts';
import {
  addressOf,
  anyTaint,
  defined,
  isPointerLike,
  pointerAt,
  scalarOf,
  storeName,
  type Value,
} from './values.ts';

type Of<Kind> = Expression & { kind: Kind };

/** A struct is first copied to where nothing can go wrong in reading it. */
function settle(context: Context, expression: Expression): Value {
  const { type, location } = expression;
  const value = context.evaluate(expression);
  if (type.kind !== 'struct') return value;
  const copy = context.allocatePrivate(type.name, type);
  write(context, referenceTo(copy, type, location), value);
  return copy;
}

/** A pointer is staged as its offset and its view. */
function stage(context: Context, offset: number, { type, location }: Expression, value: Value): void {
  const start = CONTROL.staging + offset;
  if (start + 2 * sizeOf(type) + 16 > CONTROL.end) {
    throw new LimitExceeded(
      `a printf or block takes more than ${(CONTROL.end - CONTROL.staging) / 2} bytes of values`,
    );
  }
  if (type.kind === 'struct') {
    context.emit({
      kind: 'copy',
      size: type.size,
      args: [int(start), realAddress(context, value, location)],
      results: [],
    });
    return;
  }
  const scalar = scalarOf(type);
  const lanes = isPointerLike(type) ? value.toReversed() : value;
  lanes.forEach((lane, i) =>
    context.store(storeName(scalar), ZERO, start + i * scalar.size, canonical(lane.value)),
  );
}

/** Of a vector, only whether each lane has any. */
function stageUndefinedBits(
  context: Context,
  offset: number,
  { type, location }: Expression,
  value: Value,
): void {
  const start = CONTROL.staging + offset;
  if (type.kind === 'struct') {
    const args = [int(start), realAddress(context, value, location)];
    return context.emit({ kind: 'copy', size: type.size, undefinedBits: true, args, results: [] });
  }
  value.forEach(({ taint }, i) =>
    context.store('i32.store8', ZERO, start + i * scalarOf(type).size, apply('ne', taint, 0)),
  );
}

export function printf(context: Context, { format, args, location }: Of<'printf'>): Value {
  const values = args.map((arg) => settle(context, arg));
  context.use(values.flat(), 'printf', location);
  values.forEach((value, i) => stage(context, i * PRINTF_SLOT, args[i], value));
  return [defined(context.call({ kind: 'printf', format, args: args.map((arg) => arg.type), location }, []))];
}

/** `events` are the count, the wait list and where the new event goes. */
function enqueue(
  context: Context,
  service: (site: DeviceEnqueueSite) => Service,
  args: Expr[],
  [[count], waitList, result]: Value[],
  resultUsed: boolean,
  location: Location,
): Value {
  context.use([count, ...waitList, ...result], 'argument', location);
  const site = context.site('read', sizeOf(CLK_EVENT), location);
  context.emit({ kind: 'reach', site, args: [waitList[0].value], results: [] });
  const wantsEvent = context.share(apply('ne', addressOf(result).value, 0));
  const put = (offset: number, word: Expr): void =>
    context.store('i32.store', ZERO, CONTROL.staging + offset, word);
  put(STAGED.eventCount, count.value);
  put(STAGED.waitView, waitList[0].value);
  put(STAGED.waitOffset, waitList[1].value);
  put(STAGED.wantsEvent, wantsEvent);
  const status = context.call(service({ resultUsed, waitList: site }), args);
  context.either(and(wantsEvent, not(status)), () => {
    const event = context.snapshot(load('i32.load', ZERO, CONTROL.staging + STAGED.event));
    write(context, referenceTo(result, CLK_EVENT, location), [defined(event)]);
  });
  return [defined(status)];
}

export function enqueueKernel(context: Context, call: Of<'enqueue-kernel'>, used: boolean): Value {
  const { events, block, location } = call;
  const [[queue], [flags], range] = [call.queue, call.flags, call.range].map((arg) => settle(context, arg));
  const eventArgs = events
    ? [events.count, events.waitList, events.result].map((arg) => context.evaluate(arg))
    : [[defined(ZERO)], pointerAt(ZERO), pointerAt(ZERO)];
  const operands = [...block.captures, ...call.localSizes];
  const values = operands.map((operand) => settle(context, operand));
  context.use([queue, flags, ...values.slice(block.captures.length).flat()], 'argument', location);
  const { slots } = parameterSlots(block.function);
  slots.forEach(({ offset, flag, undefinedBits }, i) => {
    stage(context, STAGED.arguments + offset, operands[i], values[i]);
    if (undefinedBits !== null)
      stageUndefinedBits(context, STAGED.arguments + undefinedBits, operands[i], values[i]);
    if (flag !== null)
      context.store('i32.store', ZERO, CONTROL.staging + STAGED.arguments + flag, anyTaint(values[i]));
  });
  const service = (site: DeviceEnqueueSite): Service => ({
    kind: 'enqueue-kernel',
    block: block.function,
    slots,
    localCount: call.localSizes.length,
    location,
    ...site,
  });
  return enqueue(
    context,
    service,
    [queue.value, flags.value, realAddress(context, range, location)],
    eventArgs,
    used,
    location,
  );
}

export function enqueueMarker(context: Context, { args, used, location }: Call): Value {
  const [[queue], ...events] = args;
  context.use([queue], 'argument', location);
  return enqueue(
    context,
    (site) => ({ kind: 'enqueue-marker', location, ...site }),
    [queue.value],
    events,
    used,
    location,
  );
}

export function eventCall(context: Context, { name, args, type, location }: Call): Value {
  const lanes = args.flat();
  // Whatever an undefined event holds, asking whether it is valid is what the function is for.
  if (name !== 'is_valid_event') context.use(lanes, 'argument', location);
  const result = context.call(
    { kind: 'event', name, location },
    lanes.map((lane) => lane.value),
  );
  return type.kind === 'void' ? [] : [defined(result)];
}

export function kernelQuery(context: Context, { name, range, location }: Of<'kernel-query'>): Value {
  const address = range ? realAddress(context, settle(context, range), location) : ZERO;
  return [defined(context.call({ kind: 'kernel-query', name, location }, [address]))];
}
