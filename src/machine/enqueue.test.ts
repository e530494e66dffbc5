import { expect, test } from 'vitest';
import { runBody } from './testing/errors.ts';

/** A runtime that gives `answer` to every enqueue, and runs no child. */
function runParent(body: string, { answer = 0, ...options } = {}) {
  const calls = [];
  const services = {
    defaultQueue: () => 7,
    captureProfilingInfo() {},
    enqueueKernel: (request, flags, range, block) => (
      calls.push({ ...request, flags, range, block }),
      answer
    ),
    enqueueMarker: (request) => (calls.push(request), answer),
  };
  return { calls, ...runBody(body, { services, ...options }) };
}

const enqueue = (rest: string) =>
  `enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ${rest})`;

test('DEV-19: the runtime hears of the caller, the range, the events and the size of the captures', () => {
  const body = `if (gid != 9) return; long big = 5; clk_event_t first, second;
    ${enqueue('ndrange_1D(3, 8, 4), 0, NULL, &first, ^{ data[gid] = big; }')};
    data[0] = enqueue_marker(get_default_queue(), 1, &first, &second);`;
  const { calls, errors } = runParent(body, { groups: 2, answer: 42 });
  expect(errors).toEqual([]);
  expect(calls).toMatchObject([
    {
      caller: { group: 1, item: 9, location: { line: 2 } },
      queue: 7,
      flags: 1,
      range: { dimensions: 1, offset: [3, 0, 0], global: [8, 1, 1], local: [4, 1, 1] },
      waitList: [],
      wantsEvent: true,
      resultUsed: false,
      block: { argumentBytes: 16 },
    },
    { waitList: [42], resultUsed: true },
  ]);
});

test('DEV-15: a refusal is CLK_ENQUEUE_FAILURE unless the program is built with -g', () => {
  const status = (build: string) =>
    runParent(`data[gid] = ${enqueue('ndrange_1D(1), ^{}')};`, { answer: -161, build }).data[0];
  expect(status('-cl-std=CL2.0')).toBe(-101);
  expect(status('-cl-std=CL2.0 -g')).toBe(-161);
});

test('DEV-13: a refused enqueue leaves its event undefined', () => {
  const body = `clk_event_t e; ${enqueue('ndrange_1D(1), 0, NULL, &e, ^{}')};\nenqueue_marker(get_default_queue(), 1, &e, &e);`;
  expect(runParent(body, { answer: 1 }).errors).toEqual([]);
  expect(runParent(body, { answer: -161 }).errors).toEqual(['uninitialized-read 2']);
});

test("DEV-20: a parent cannot read its child's times", () => {
  const errors = (index: number) =>
    runParent(`if (gid) return; clk_event_t e; ${enqueue('ndrange_1D(1), 0, NULL, &e, ^{}')};
      data[0] = 0; capture_event_profiling_info(e, CLK_PROFILING_COMMAND_EXEC_TIME, data);
      data[9] = data[${index}];`).errors;
  expect([errors(3), errors(4)]).toEqual([['child-race 3 2'], []]);
});

test('DEV-17: a child cannot be handed private or local memory', () => {
  const rules = (pointer: string) =>
    runParent(`int *p = ${pointer}; ${enqueue('ndrange_1D(1), ^{ *p = 1; }')};`).findings.map(
      ({ rule }) => rule,
    );
  expect([rules('data'), rules('tile'), rules('&lid')]).toEqual([[], ['DEV-17'], ['DEV-17']]);
});

test("DEV-9: a kernel that enqueues reports each group's touches apart", () => {
  const { touches } = runParent(`data[gid] = 1; if (!lid) ${enqueue('ndrange_1D(1), ^{}')};`, { groups: 2 });
  expect(touches.map(({ group, ranges }) => [group, ...ranges])).toEqual([
    [0, 0, 32],
    [1, 32, 64],
  ]);
});
