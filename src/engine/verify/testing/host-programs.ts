// Small random hosts, and the truth about each by brute force.
//
// The model knows nothing of happens-before. It takes every step that the rules allow, in every order: a race is
// a state in which two conflicting accesses can both come next, and a hang one in which no step is owed.

import fc from 'fast-check';
import { anyRace, enumerate, type Touch } from './enumerate.ts';

export const HOST_KERNELS = 'kernel void store(global int *data) { data[0] = 1; }';

const COMMANDS = ['kernel', 'read', 'write', 'marker', 'barrier'] as const;
const ACTIONS = [...COMMANDS, 'load', 'store', 'flush'] as const;

const fields = { queue: fc.nat(1), buffer: fc.nat(1), array: fc.nat(1), event: fc.nat(11) };
const action = fc.record({ kind: fc.constantFrom(...ACTIONS), ...fields });
const step = fc.record({
  kind: fc.constantFrom(
    ...ACTIONS,
    'kernel',
    'read',
    'finish',
    'wait',
    'gate',
    'poll',
    'callback',
    'callback',
  ),
  ...fields,
  blocking: fc.boolean(),
  lists: fc.boolean(),
  /** What a callback does, or the main thread once a poll has or has not seen CL_COMPLETE. */
  inner: action,
  flag: fc.boolean(),
});

export const hostPrograms = fc.record({
  outOfOrder: fc.tuple(fc.boolean(), fc.boolean()),
  steps: fc.array(step, { minLength: 3, maxLength: 7, size: 'max' }),
});

type Sample = typeof hostPrograms extends fc.Arbitrary<infer Value> ? Value : never;
type Action = typeof action extends fc.Arbitrary<infer Value> ? Value : never;

type Op =
  | { op: 'enqueue'; id: number; kind: string; queue: number; list: number[]; touches: Touch[] }
  | { op: 'touch'; touch: Touch }
  | { op: 'flush'; queue: number }
  | { op: 'finish'; queue: number }
  | { op: 'wait'; id: number }
  | { op: 'set'; id: number }
  | { op: 'register'; thread: number; id: number }
  /** Skips the next op unless the answer is `expects`. */
  | { op: 'poll'; id: number; expects: boolean };

/** The same program twice: as a script, and as the model's threads, the first of which is the main one. */
export function writeHost({ outOfOrder, steps }: Sample) {
  const threads: Op[][] = [[]];
  const [main] = threads;
  const lines = [
    `const q = [${outOfOrder.map((any) => `clCreateCommandQueue(context, device, ${Number(any)})`)}];`,
    'const b = [0, 1].map(() => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, new Int32Array(1)));',
    'const k = b.map((buffer) => { const k = kernel("store"); clSetKernelArg(k, 0, buffer); return k; });',
    'const h = [new Int32Array(1), new Int32Array(1)];',
  ];
  const events: { id: number; queue?: number }[] = [];
  const gates: number[] = [];
  let ids = 0;

  function act({ kind, queue, buffer, array }: Action, ops: Op[], list: number[] = [], blocking = false) {
    if (kind === 'flush') ops.push({ op: 'flush', queue });
    else if (kind === 'load' || kind === 'store')
      ops.push({ op: 'touch', touch: { cell: `h${array}`, writes: kind === 'store' } });
    else {
      const onDevice = { cell: `b${buffer}`, writes: kind !== 'read' };
      const onHost = { cell: `h${array}`, writes: kind === 'read' };
      const touches = { kernel: [onDevice], read: [onDevice, onHost], write: [onDevice, onHost] }[
        kind as string
      ];
      ops.push({ op: 'enqueue', id: ids++, kind, queue, list, touches: touches ?? [] });
    }
    const waits = `[${list.map((id) => `e${id}`)}]`;
    const transfer = `(q[${queue}], b[${buffer}], ${Number(blocking)}, 0, 4, h[${array}], ${waits})`;
    return {
      kernel: `clEnqueueNDRangeKernel(q[${queue}], k[${buffer}], null, [1], [1], ${waits})`,
      read: `clEnqueueReadBuffer${transfer}`,
      write: `clEnqueueWriteBuffer${transfer}`,
      marker: `clEnqueueMarkerWithWaitList(q[${queue}], ${waits})`,
      barrier: `clEnqueueBarrierWithWaitList(q[${queue}], ${waits})`,
      load: `void h[${array}][0]`,
      store: `h[${array}][0] = 1`,
      flush: `clFlush(q[${queue}])`,
    }[kind];
  }
  function wait({ id, queue }: (typeof events)[0]) {
    if (queue !== undefined) main.push({ op: 'flush', queue });
    main.push({ op: 'wait', id });
  }
  function finish(queue: number) {
    main.push({ op: 'flush', queue }, { op: 'finish', queue });
    lines.push(`clFinish(q[${queue}]);`);
  }
  function createGate() {
    events.push({ id: ids });
    lines.push(`const e${ids} = clCreateUserEvent(context);`);
    return ids++;
  }
  function set(id: number, ops: Op[]) {
    ops.push({ op: 'set', id });
    return `clSetUserEventStatus(e${id}, CL_COMPLETE);`;
  }

  for (const { kind, event, blocking, lists, inner, flag, ...rest } of steps) {
    const target = events.at(-1 - (event % Math.max(events.length, 1)));
    if (kind === 'finish') finish(rest.queue);
    else if (kind === 'gate') {
      if (gates.length > 0) lines.push(set(gates.pop()!, main));
      else gates.push(createGate());
    } else if (kind === 'wait' || kind === 'poll' || kind === 'callback') {
      if (!target) continue;
      if (kind === 'wait') {
        wait(target);
        lines.push(`clWaitForEvents([e${target.id}]);`);
      } else if (kind === 'poll') {
        main.push({ op: 'poll', id: target.id, expects: flag });
        const done = `clGetEventInfo(e${target.id}, CL_EVENT_COMMAND_EXECUTION_STATUS) === CL_COMPLETE`;
        lines.push(`{ const done = ${done}; console.log(done); if (done === ${flag}) ${act(inner, main)}; }`);
      } else if (threads.length < 3) {
        const body: Op[] = [];
        const code = `${act(inner, body)}; ${flag ? set(createGate(), body) : ''}`;
        main.push({ op: 'register', thread: threads.push(body) - 1, id: target.id });
        lines.push(`clSetEventCallback(e${target.id}, CL_COMPLETE, () => { ${code} });`);
      }
    } else {
      const blocks = blocking && (kind === 'read' || kind === 'write');
      const id = ids;
      const code = act({ kind, event, ...rest }, main, lists && target ? [target.id] : [], blocks);
      lines.push(ids > id ? `const e${id} = ${code};` : `${code};`);
      if (ids > id) events.push({ id, queue: rest.queue });
      if (blocks) wait(events.at(-1)!);
    }
  }
  for (const id of gates) lines.push(set(id, main));
  for (const queue of [0, 1]) main.push({ op: 'flush', queue });
  lines.push('q.forEach((each) => clFlush(each));');
  for (const queue of [0, 1]) finish(queue);
  return { script: lines.join('\n'), truth: () => bruteForce(threads, outOfOrder) };
}

interface Pending {
  id: number;
  queue: number;
  waits: number[];
  flushed: boolean;
  isBarrier: boolean;
  touches: Touch[];
}

interface State {
  /** By thread: its next op, and the event that it awaits before starting (-1 if none, null until registered). */
  next: number[];
  after: (number | null)[];
  pending: Pending[];
  done: number[];
  /** What the clFinish in progress waits for. */
  finishing: number[] | null;
  printed: boolean[];
}

function bruteForce(threads: Op[][], outOfOrder: boolean[]) {
  const truth = { races: false, hangs: false, outputs: new Set<string>() };
  const start: State = {
    next: threads.map(() => 0),
    after: threads.map((_, thread) => (thread === 0 ? -1 : null)),
    pending: [],
    done: [-1],
    finishing: null,
    printed: [],
  };
  const complete = (state: State, id: number): State => ({
    ...state,
    pending: state.pending.filter((command) => command.id !== id),
    done: [...state.done, id].sort(),
  });

  /** Undefined if the thread cannot take its next step. */
  function perform(state: State, thread: number, op: Op): State | undefined {
    const { pending, done } = state;
    const on = (steps = 1): State => ({
      ...state,
      next: state.next.with(thread, state.next[thread] + steps),
    });
    const inQueue = pending.filter(({ queue }) => 'queue' in op && queue === op.queue);
    switch (op.op) {
      case 'touch':
        return on();
      case 'flush':
        return {
          ...on(),
          pending: pending.map((each) => (inQueue.includes(each) ? { ...each, flushed: true } : each)),
        };
      case 'wait':
        return done.includes(op.id) ? on() : undefined;
      case 'finish':
        if (!state.finishing) {
          const flushed = pending.map((each) => (inQueue.includes(each) ? { ...each, flushed: true } : each));
          return { ...state, pending: flushed, finishing: inQueue.map(({ id }) => id) };
        }
        return state.finishing.every((id) => done.includes(id)) ? { ...on(), finishing: null } : undefined;
      case 'set':
        return complete(on(), op.id);
      case 'register':
        return { ...on(), after: state.after.with(op.thread, op.id) };
      case 'poll': {
        const answer = done.includes(op.id);
        return { ...on(answer === op.expects ? 1 : 2), printed: [...state.printed, answer] };
      }
      case 'enqueue': {
        const { id, kind, queue, list, touches } = op;
        const waitsForAll = !outOfOrder[queue] || (touches.length === 0 && list.length === 0);
        const waits = [
          ...list,
          ...inQueue.filter((each) => waitsForAll || each.isBarrier).map((each) => each.id),
        ];
        const command = { id, queue, waits, flushed: false, isBarrier: kind === 'barrier', touches };
        return { ...on(), pending: [...pending, command] };
      }
    }
  }

  enumerate(start, (state) => {
    const ready = state.pending.filter(({ waits }) => waits.every((id) => state.done.includes(id)));
    const running = threads.flatMap((ops, thread) => {
      const op = ops[state.next[thread]];
      return op && state.done.includes(state.after[thread]!) ? [{ thread, op }] : [];
    });
    const touching = running.flatMap(({ op }) => (op.op === 'touch' ? [[op.touch]] : []));
    truth.races ||= anyRace([...ready.map(({ touches }) => touches), ...touching]);
    const steps = running.flatMap(({ thread, op }) => perform(state, thread, op) ?? []);
    if (state.next[0] === threads[0].length) truth.outputs.add(state.printed.join('\n'));
    else truth.hangs ||= steps.length === 0 && !ready.some(({ flushed }) => flushed);
    return [...steps, ...ready.map(({ id }) => complete(state, id))];
  });
  return { ...truth, outputs: [...truth.outputs].sort() };
}
