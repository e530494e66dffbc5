import { describe, expect, test } from 'vitest';
import { findings, promises, refuses } from './testing/scripts.ts';

describe('user events and failures', () => {
  promises(
    'USER-1: a user event has no queue, and starts as submitted',
    `
    const user = clCreateUserEvent(context);
    log(status(user), clGetEventInfo(user, CL_EVENT_COMMAND_QUEUE) === null, clGetEventInfo(user, CL_EVENT_COMMAND_TYPE) === CL_COMMAND_USER);
    clSetUserEventStatus(user, -7);
    log(status(user));`,
    ['2 true true', '-7'],
  );

  refuses(
    'USER-1: it is set once, to complete or a negative value',
    'const user = clCreateUserEvent(context);',
    {
      CL_INVALID_VALUE: ['clSetUserEventStatus(user, CL_RUNNING)'],
      CL_INVALID_EVENT: ['clSetUserEventStatus(clEnqueueMarker(inOrder()), CL_COMPLETE)'],
      CL_SUCCESS: ['clSetUserEventStatus(user, CL_COMPLETE)'],
      CL_INVALID_OPERATION: ['clSetUserEventStatus(user, CL_COMPLETE)'],
    },
  );

  promises(
    'USER-2: a waiting command sees what the host did before setting the event',
    `
    const q = inOrder(), gate = clCreateUserEvent(context), a = ints(0), b = ints(0);
    clEnqueueCopyBuffer(q, a, b, 0, 0, 4, [gate]);
    clFlush(q);
    clEnqueueWriteBuffer(inOrder(), a, CL_TRUE, 0, 4, new Int32Array([6]));
    clSetUserEventStatus(gate, CL_COMPLETE);
    log(read(q, b));`,
    ['6'],
  );

  const gated = (then: string) => `const q = inOrder(), spare = ints(0);
    const gate = clCreateUserEvent(context);
    clEnqueueMarkerWithWaitList(q, [gate]);
    ${then}`;

  test('USER-3: dropping an unset event that has waiters is a deadlock', async () => {
    expect(await findings('deadlock', gated('clReleaseEvent(gate);'))).toEqual([
      "error USER-3 4,2: event 'gate' is released before it is set, so the commands that wait for it can never run",
    ]);
    expect(await findings('deadlock', gated('clSetUserEventStatus(gate, 0); clReleaseEvent(gate);'))).toEqual(
      [],
    );
  });

  test('USER-4: nothing but an event may be released while a command lists an unset user event', async () => {
    expect(
      await findings('api-error', gated('clReleaseMemObject(spare); clSetUserEventStatus(gate, 0);')),
    ).toEqual([
      "error USER-4 4,2: buffer 'spare' is released while a command still waits for event 'gate', a user event that is not set; OpenCL leaves that undefined",
    ]);
    expect(
      await findings('api-error', gated('clSetUserEventStatus(gate, 0); clReleaseMemObject(spare);')),
    ).toEqual([]);
  });

  promises(
    'ERR-1, FIN-2: a command that lists a failed event never runs, and clFinish does not say so',
    `
    const q = outOfOrder(), gate = clCreateUserEvent(context), buf = ints(1), e = fill(q, buf, 2, [gate]);
    clSetUserEventStatus(gate, -1);
    log(attempt(() => clFinish(q)), status(e), read(q, buf));
    log(attempt(() => read(q, buf, [e])), attempt(() => clEnqueueMapBuffer(q, buf, CL_TRUE, CL_MAP_READ, 0, 4, [gate])));
    log(clGetMemObjectInfo(buf, CL_MEM_MAP_COUNT));`,
    [
      'CL_SUCCESS -14 1',
      'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST',
      '0',
    ],
  );
});

describe('callbacks', () => {
  const awaitCallback = (event: string, wanted: string, body: string) => `{
    const done = clCreateUserEvent(context);
    clSetEventCallback(${event}, ${wanted}, (event, given) => { ${body}; clSetUserEventStatus(done, CL_COMPLETE); });
    clWaitForEvents([done]);
  }`;

  promises(
    'CB-1: a callback fires for a status that has passed, and is handed the one that it asked for',
    `
    const q = inOrder(), e = fill(q, ints(0), 1);
    clFinish(q);
    for (const wanted of [CL_SUBMITTED, CL_RUNNING, CL_COMPLETE]) ${awaitCallback('e', 'wanted', 'log(given, event === e)')}`,
    ['2 true', '1 true', '0 true'],
  );

  promises(
    'CB-1: the completion callback is handed the code of a failure',
    `
    const user = clCreateUserEvent(context);
    clSetUserEventStatus(user, -5);
    ${awaitCallback('user', 'CL_COMPLETE', 'log(given)')}`,
    ['-5'],
  );

  promises(
    'CB-1, CB-2: it sees the results, and can use an event that the program has released',
    `
    const q = inOrder(), out = new Int32Array(1), done = clCreateUserEvent(context);
    const e = clEnqueueReadBuffer(q, ints(4), CL_FALSE, 0, 4, out);
    clSetEventCallback(e, CL_COMPLETE, (event) => { log(out, status(event)); clSetUserEventStatus(done, CL_COMPLETE); });
    clReleaseEvent(e);
    clFlush(q);
    clWaitForEvents([done]);`,
    ['4 0'],
  );

  refuses('CB-1: there is no callback for queued', 'const e = clCreateUserEvent(context);', {
    CL_INVALID_VALUE: [
      'clSetEventCallback(e, CL_QUEUED, () => {})',
      'clSetEventCallback(e, CL_COMPLETE, null)',
    ],
  });

  test.each([
    'clFinish(q)',
    'inOrder()',
    'clCreateContext(null, devices)',
    "clBuildProgram(clCreateProgramWithSource(context, 'kernel void k() {}'))",
  ])('CB-4: a callback may not call %s', async (call) => {
    const found = await findings(
      'deadlock',
      `const q = inOrder(), e = clEnqueueMarker(q); clFlush(q); ${awaitCallback('e', 'CL_COMPLETE', call)}`,
    );
    expect(found).toEqual([expect.stringMatching(/^error CB-4 /)]);
  });
});

describe('profiling', () => {
  promises(
    'PROF-1: the counters are in order, and a successor starts after its predecessor ends',
    `
    const q = inOrder(), first = launch(q, 'slow', [ints(0)]), second = fill(q, ints(0), 1);
    clFinish(q);
    const counters = [CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_COMPLETE];
    const times = [...counters.map((name) => time(first, name)), time(second, CL_PROFILING_COMMAND_START)];
    log(times.every((t, i) => Number.isInteger(t) && (i === 0 || times[i - 1] <= t)), times[2] < times[3]);`,
    ['true true'],
  );

  refuses(
    'PROF-2: counters need a profiling queue and a completed command',
    `
    const plain = clEnqueueMarker(clCreateCommandQueue(context, device, 0)), user = clCreateUserEvent(context);
    const q = inOrder(), polled = clEnqueueMarker(q), END = CL_PROFILING_COMMAND_END;
    clWaitForEvents([plain]);
    clSetUserEventStatus(user, CL_COMPLETE);
    clFlush(q);
    while (status(polled) !== CL_COMPLETE);`,
    {
      CL_PROFILING_INFO_NOT_AVAILABLE: [
        'time(plain, END)',
        'time(user, END)',
        'time(clEnqueueMarker(q), END)',
      ],
      CL_INVALID_VALUE: ['time(polled, 7)'],
      CL_SUCCESS: ['time(polled, END)'],
    },
  );
});
