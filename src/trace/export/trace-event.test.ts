import { expect, test } from 'vitest';
import { runScript } from '../../engine/testing/run-script.ts';
import { traceEventJson } from './trace-event.ts';

const kernels = 'kernel void work(global int* out) { out[get_global_id(0)] = 1; }';
const SCRIPT = `const queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const work = kernel('work'), gate = clCreateUserEvent(context);
  const launches = [0, 1, 2].map(() => {
    clSetKernelArg(work, 0, clCreateBuffer(context, 0, 4096));
    return clEnqueueNDRangeKernel(queue, work, null, [1024], [256], [gate]);
  });
  clSetEventCallback(launches[0], CL_COMPLETE, () => clFlush(queue));
  clEnqueueMarkerWithWaitList(queue, launches);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(queue);`;

type Event = {
  ph: string;
  name: string;
  cat?: string;
  id?: number;
  pid: number;
  tid: number;
  ts: number;
  dur: number;
};

async function eventsOf(script: string): Promise<Event[]> {
  return JSON.parse([...traceEventJson((await runScript(script, { kernels })).trace)].join('')).traceEvents;
}

test.each([
  ['exits', SCRIPT],
  ['runs many groups back to back', SCRIPT.replace('[256]', '[16]')],
  ['hangs', SCRIPT.replace('clSetUserEventStatus(gate, CL_COMPLETE);', '')],
])('when the program %s, all times are finite and no two slices of a thread cross', async (_, script) => {
  const events = (await eventsOf(script)).filter(({ ph }) => ph !== 'M');
  expect(
    events.filter(({ ts, dur = 0 }) => !(Number.isFinite(ts) && Number.isFinite(dur) && dur >= 0)),
  ).toEqual([]);
  const slices = events.filter(({ ph }) => ph === 'X');
  const end = ({ ts, dur }: Event) => ts + dur;
  const crosses = (a: Event, b: Event) => a.tid === b.tid && a.ts < b.ts && b.ts < end(a) && end(a) < end(b);
  expect(slices.map(({ name }) => name)).toContain('clFinish');
  expect(slices.filter((a) => slices.some((b) => crosses(a, b)))).toEqual([]);
});

test('arrows lead from calls and prerequisites to commands', async () => {
  const events = await eventsOf(SCRIPT);
  const sliceAt = ({ tid, ts }: Event) =>
    events.find((slice) => slice.ph === 'X' && slice.tid === tid && slice.ts === ts)?.name;
  const arrows = events
    .filter(({ ph }) => ph === 's')
    .map(
      (start) =>
        `${sliceAt(start)} > ${sliceAt(events.find(({ ph, id }) => ph === 'f' && id === start.id)!)}`,
    );
  const count = (arrow: string) => arrows.filter((each) => each === arrow).length;
  expect(['clEnqueueNDRangeKernel > work', 'gate > work', 'work > marker'].map(count)).toEqual([3, 3, 3]);
});
