import { expect, test } from 'vitest';
import { named, runOf } from '../../../trace/query/testing/runs.ts';
import { NEVER } from '../../../trace/table.ts';
import type { Trace } from '../../../trace/trace.ts';
import { Axis } from './axis.ts';
import { spanOf } from './layout.ts';
import { convertWindow, fitWindow, panWindow, zoomWindow } from './viewport.ts';

function widthOf(axis: Axis, trace: Trace, name: string) {
  const [start, end] = spanOf(trace, named(trace, name));
  return axis.position(end) - axis.position(start);
}

/** In pixels, on a 1280-pixel screen. */
const [PLOT_WIDTH, LABEL_WIDTH] = [580, 36];

const LONG_KERNEL = 'clEnqueueNDRangeKernel(a, blur, null, [4096], [64]); clFlush(a); clFinish(a);';

test('a flush that is a sliver of simulated time is legible in steps', async () => {
  const { trace } = await runOf(LONG_KERNEL);
  expect(widthOf(new Axis([trace], 'time'), trace, 'clFlush')).toBeLessThan(0.02);
  expect(widthOf(new Axis([trace], 'steps'), trace, 'clFlush') * PLOT_WIDTH).toBeGreaterThan(LABEL_WIDTH);
});

test('a long loop leaves room for the one command after it, and keeps its own order', async () => {
  const { trace } = await runOf(`
    for (let i = 0; i < 3000; i++) clEnqueueWriteBuffer(a, other, CL_TRUE, 0, 4, data);
    ${LONG_KERNEL}`);
  const axis = new Axis([trace], 'steps');
  const positions = [...trace.commands.completed].map((time) => axis.position(time));

  expect(widthOf(axis, trace, 'blur')).toBeGreaterThan(0.08);
  expect(positions.every((position, row) => row === 0 || position > positions[row - 1])).toBe(true);
  expect(Math.round(axis.time(positions[1234]))).toBe(trace.commands.completed[1234]);
});

test('only a run with something unfinished has a tail', async () => {
  const hung = (await runOf('clWaitForEvents([clCreateUserEvent(context)]);')).trace;
  const exited = (await runOf(LONG_KERNEL)).trace;
  for (const kind of ['time', 'steps'] as const) {
    expect(new Axis([hung], kind).position(hung.end)).toBeLessThanOrEqual(0.8);
    expect(new Axis([hung], kind).position(NEVER)).toBe(1);
    expect(new Axis([exited], kind).position(exited.end)).toBe(1);
  }
});

test('switching the axis keeps the span of time', async () => {
  const { trace } = await runOf(LONG_KERNEL);
  const [steps, time] = [new Axis([trace], 'steps'), new Axis([trace], 'time')];
  const [from, to] = convertWindow([0.25, 0.5], time, steps);
  expect(steps.time(from)).toBeCloseTo(trace.end / 4);
  expect(steps.time(to)).toBeCloseTo(trace.end / 2);
  expect(convertWindow([0, 1], steps, time)).toEqual([0, 1]);
});

test('a window zooms about its pivot and never leaves the run', () => {
  expect(zoomWindow([0, 1], 2, 0.5)).toEqual([0.25, 0.75]);
  expect(zoomWindow([0.5, 1], 2, 1)).toEqual([0.75, 1]);
  expect(zoomWindow([0.5, 1], 1 / 8)).toEqual([0, 1]);
  expect(panWindow([0.5, 0.75], 9)).toEqual([0.75, 1]);
  expect(fitWindow(1, 1)[0]).toBeLessThan(1);
});
