// The built-ins that have no source in OpenCL C.

import { FENCE_FLAGS } from '../../spec/builtins/constants.ts';
import type { Location } from '../../trace/location.ts';
import { type ImageProblem, SPACE_CODES } from '../kernel.ts';
import { VIEW } from '../layout.ts';
import type { Expression } from '../tree.ts';
import type { Type } from '../types.ts';
import { canonical } from './arithmetic.ts';
import { atomic, fence, forbidWorkItemScope, legacyFence } from './atomics.ts';
import { reinterpret } from './bit-terms.ts';
import type { Context } from './context.ts';
import { enqueueMarker, eventCall } from './device-calls.ts';
import type { Expr } from './ir.ts';
import { asyncCopy, barrier, collective, waitGroupEvents } from './meetings.ts';
import { apply, field, int, known, not, op, select, ZERO } from './operations.ts';
import { accessThrough } from './places.ts';
import { defined, derived, registersFor, pointerAt, type Value } from './values.ts';
import { workItemQuery } from './work-items.ts';

export interface Call {
  name: string;
  args: Value[];
  types: Type[];
  type: Type;
  used: boolean;
  location: Location;
}

/** OpenCL's names for WebAssembly's own operations. */
const NATIVE: Record<string, string> = {
  sqrt: 'sqrt',
  fabs: 'abs',
  floor: 'floor',
  ceil: 'ceil',
  trunc: 'trunc',
  rint: 'nearest',
  copysign: 'copysign',
  clz: 'clz',
  ctz: 'ctz',
  popcount: 'popcnt',
};

export function isArithmetic(name: string): boolean {
  return name in NATIVE || name.startsWith('as_');
}

function spaceOf(context: Context, { args, location }: Call): Expr {
  return context.call({ kind: 'space-of', location }, [args[0][0].value]);
}

function toSpace(context: Context, call: Call): Value {
  const result = registersFor(call.type);
  const space = call.name.slice('to_'.length) as keyof typeof SPACE_CODES;
  context.either(
    apply('eq', spaceOf(context, call), SPACE_CODES[space]),
    () => context.assign(result, call.args[0]),
    () => context.assign(result, pointerAt(ZERO)),
  );
  return result;
}

function getFence(context: Context, call: Call): Value {
  const isLocal = apply('eq', spaceOf(context, call), SPACE_CODES.local);
  return [
    defined(select(isLocal, int(FENCE_FLAGS.CLK_LOCAL_MEM_FENCE), int(FENCE_FLAGS.CLK_GLOBAL_MEM_FENCE))),
  ];
}

function workItemFence(context: Context, { args, location }: Call): Value {
  const [flags, order, scope] = args.map(([lane]) => lane.value);
  context.callIf(not(flags), { kind: 'misuse', misuse: 'no-fence-flags', location }, []);
  forbidWorkItemScope(context, scope, location, apply('ne', flags, FENCE_FLAGS.CLK_IMAGE_MEM_FENCE));
  fence(context, flags, order, scope, location);
  return [];
}

function imageFault(context: Context, { name, args: [[view], [writes], at = []], location }: Call): Value {
  const problem = name.slice('__image_'.length) as ImageProblem;
  const access = known(writes.value) ? 'write' : 'read';
  context.call(
    { kind: 'image-fault', problem, access, location: context.blame(location) },
    [view, ...at].map((lane) => lane.value),
  );
  return [];
}

const BY_NAME: Record<string, (context: Context, call: Call) => Value> = {
  barrier,
  work_group_barrier: barrier,
  sub_group_barrier: barrier,
  mem_fence: legacyFence,
  read_mem_fence: legacyFence,
  write_mem_fence: legacyFence,
  atomic_work_item_fence: workItemFence,
  __async_copy: asyncCopy,
  wait_group_events: waitGroupEvents,
  to_global: toSpace,
  to_local: toSpace,
  to_private: toSpace,
  get_fence: getFence,
  enqueue_marker: enqueueMarker,
  get_default_queue: eventCall,
  create_user_event: eventCall,
  retain_event: eventCall,
  release_event: eventCall,
  is_valid_event: eventCall,
  set_user_event_status: eventCall,
  capture_event_profiling_info: eventCall,
  __image_info: (_, { args }) => [
    defined(field(args[0][0].value, VIEW.image + 4 * known(args[1][0].value)!)),
  ],
  __image_data: (_, { args }) => args[0],
  __image_outside: imageFault,
  __image_mismatch: imageFault,
  __image_linear: imageFault,
  __image_normalized: imageFault,
  __image_repeat: imageFault,
  __image_infinite: imageFault,
  __sampler_bits: (_, { args }) => args[0],
};

export function intrinsic(
  context: Context,
  expression: Expression & { kind: 'intrinsic' },
  used: boolean,
): Value {
  const { name, type, location } = expression;
  const args = expression.args.map((arg, i) =>
    i === 0 && name.startsWith('atom') && arg.type.kind === 'pointer'
      ? accessThrough(context, arg)
      : context.evaluate(arg),
  );
  const types = expression.args.map((arg) => arg.type);
  const call = { name, args, types, type, used, location };
  if (name in BY_NAME) return BY_NAME[name](context, call);
  if (name.startsWith('as_')) return reinterpret(context, args[0], types[0], type);
  if (name.startsWith('atom')) return atomic(context, call);
  if (/^(work|sub)_group_/.test(name)) return collective(context, call);
  const lanes = args.flat();
  if (name in NATIVE) {
    const [first, ...signs] = lanes.map((lane) => lane.value);
    return [derived(op(`${first.type}.${NATIVE[name]}`, first, ...signs.map(canonical)), ...lanes)];
  }
  const answer = workItemQuery(name, lanes.length ? context.share(lanes[0].value) : ZERO);
  if (!answer) throw new Error(`The back end does not know the built-in '${name}'.`);
  return [derived(answer, ...lanes)];
}
