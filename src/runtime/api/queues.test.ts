import { describe, expect, test } from 'vitest';
import { CONFORMING_DRIVERS } from '../../scenario/scenario.ts';
import { printed, promises, ran, refuses } from './testing/scripts.ts';

describe('states and order', () => {
  test('STATE-1, STATE-2: a status only moves forward through queued, submitted, running and complete', async () => {
    const script = `
      const q = inOrder(), e = launch(q, 'slow', [ints(0)]), seen = [status(e)];
      clFlush(q);
      while (seen.at(-1) !== CL_COMPLETE) { const now = status(e); if (now !== seen.at(-1)) seen.push(now); }
      log(seen);`;
    expect(await printed(script)).toEqual(['3,2,1,0']);
    for (const driver of CONFORMING_DRIVERS)
      expect((await printed(script, { driver }))[0]).toMatch(/^(3,)?(2,)?(1,)?0$/);
  });

  promises(
    'STATE-3, STATE-4: sharing a buffer with a stuck command does not hold a command back',
    `
    const q = outOfOrder(), buf = ints(5), gate = clCreateUserEvent(context), out = new Int32Array(1);
    const stuck = clEnqueueReadBuffer(q, buf, CL_FALSE, 0, 4, out, [gate]);
    log(read(q, buf), status(stuck) > CL_RUNNING);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(q);`,
    ['5 true'],
  );

  test('STATE-5: a rejected enqueue leaves no command, and an accepted one has a row without an event', async () => {
    const { trace } = await ran(`
      const q = inOrder();
      attempt(() => clEnqueueFillBuffer(q, ints(1), new Int32Array(1), 0, 8));
      clEnqueueBarrier(q);`);
    expect(trace.commands.length).toBe(1);
  });

  promises(
    'QUEUE-1: an in-order queue runs commands of every kind one after another',
    `
    const q = inOrder(), a = ints(0, 0), b = ints(0, 0);
    clEnqueueWriteBuffer(q, a, CL_FALSE, 0, 8, new Int32Array([1, 2]));
    launch(q, 'add', [a, 10], 2);
    clEnqueueCopyBuffer(q, a, b, 0, 0, 8);
    fill(q, a, 7);
    log(read(q, b), read(q, a));`,
    ['11,12 7,7'],
  );

  promises(
    'QUEUE-2, QUEUE-3, XFER-3, FIN-2: blocking calls do not wait for other commands or queues',
    `
    const q = outOfOrder(), other = inOrder(), gate = clCreateUserEvent(context);
    const gated = fill(q, ints(0), 1, [gate]);
    read(q, ints(0));
    fill(other, ints(0), 1);
    clFinish(other);
    log(status(gated) > CL_RUNNING);
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(q);`,
    ['true'],
  );

  refuses(
    'QUEUE-4: a device without out-of-order queues refuses the property',
    '',
    {
      CL_INVALID_QUEUE_PROPERTIES: [
        'outOfOrder()',
        'clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, 1, 0])',
      ],
      CL_SUCCESS: ['inOrder()'],
    },
    { device: 'integrated-gpu' },
  );

  promises(
    'LIST-1, SHARE-1: a wait list orders commands across queues and devices, and the data follows',
    `
    const [first, second] = devices.map((each) => clCreateCommandQueue(context, each, 0)), buf = ints(1);
    const added = launch(first, 'add', [buf, 2]);
    clFlush(first);
    launch(second, 'add', [buf, 4], 1, [added]);
    log(read(second, buf));`,
    ['7'],
    { device: 'two-gpus' },
  );

  promises(
    'LIST-2: the list is copied during the call',
    `
    const q = outOfOrder(), buf = ints(0), list = [fill(q, buf, 3)];
    const added = launch(q, 'add', [buf, 1], 1, list);
    list[0] = clCreateUserEvent(context);
    log(read(q, buf, [added]));`,
    ['4'],
  );

  refuses(
    'LIST-3: a wait list holds live events of the same context',
    `
    const q = inOrder(), foreign = clCreateUserEvent(clCreateContext(null, devices)), gone = clEnqueueMarker(q);
    clReleaseEvent(gone);`,
    {
      CL_INVALID_EVENT_WAIT_LIST: [
        'clEnqueueMarkerWithWaitList(q, [null])',
        'clEnqueueMarkerWithWaitList(q, [q])',
        'clEnqueueMarkerWithWaitList(q, [gone])',
      ],
      CL_INVALID_CONTEXT: ['clEnqueueMarkerWithWaitList(q, [foreign])'],
    },
  );
});

describe('markers and barriers', () => {
  const gated = `const q = outOfOrder(), gate = clCreateUserEvent(context), buf = ints(0), early = fill(q, buf, 1, [gate]);`;
  const open = 'clSetUserEventStatus(gate, CL_COMPLETE);';

  promises(
    'MARK-1, MARK-2: a marker waits for its list, or else for all before it, and holds nothing back',
    `${gated}
    const all = clEnqueueMarkerWithWaitList(q), later = fill(q, ints(0), 2);
    clWaitForEvents([clEnqueueMarkerWithWaitList(q, [later])]);
    log(status(all) > CL_COMPLETE);
    ${open}
    log(read(q, buf, [all]));`,
    ['true', '1'],
  );

  promises(
    'MARK-3, MARK-5: a barrier holds back later commands, but neither the host nor another queue',
    `${gated}
    clEnqueueBarrierWithWaitList(q);
    const later = launch(q, 'add', [buf, 1]);
    clFlush(q);
    read(inOrder(), ints(0));
    sleep(1);
    log(status(later) > CL_RUNNING);
    ${open}
    log(read(q, buf, [later]));`,
    ['true', '2'],
  );

  promises(
    'MARK-3: a barrier with a list does not wait for unlisted commands',
    `${gated}
    const other = ints(0);
    clEnqueueBarrierWithWaitList(q, [fill(q, other, 9)]);
    log(read(q, other));
    ${open} clFinish(q);`,
    ['9'],
  );

  promises(
    'MARK-4: the 1.1 forms are a marker and two barriers',
    `${gated}
    clEnqueueWaitForEvents(q, [early]);
    launch(q, 'add', [buf, 2]);
    clEnqueueBarrier(q);
    launch(q, 'add', [buf, 4]);
    const marker = clEnqueueMarker(q);
    ${open}
    log(read(q, buf, [marker]), clGetEventInfo(marker, CL_EVENT_COMMAND_TYPE) === CL_COMMAND_MARKER);`,
    ['7 true'],
  );

  refuses('MARK-4: clEnqueueWaitForEvents needs a list of events', 'const q = inOrder();', {
    CL_INVALID_VALUE: ['clEnqueueWaitForEvents(q, [])'],
    CL_INVALID_EVENT: ['clEnqueueWaitForEvents(q, [null])'],
  });

  promises(
    'MARK-6: an empty range does no work, and does not wait for earlier commands',
    `${gated}
    const other = ints(5);
    log(read(q, other, [launch(q, 'set', [other, 1], 0)]));
    ${open} clFinish(q);`,
    ['5'],
  );
});

describe('flushing and waiting', () => {
  const polling = (call: string) => `
    const q = outOfOrder(), buf = ints(0), other = ints(0), host = new Int32Array(4), box = [[0, 0, 0], [1, 1, 1]];
    const image = clCreateImage2D(context, 0, { image_channel_order: CL_R, image_channel_data_type: CL_FLOAT }, 1, 1, 0);
    const svm = clSVMAlloc(context, 0, 4), earlier = clEnqueueMarker(q), user = clCreateUserEvent(context);
    const e = fill(q, buf, 1);
    ${call};
    while (status(e) !== CL_COMPLETE);`;
  const BLOCKING = [
    'clEnqueueReadBuffer(q, other, FLAG, 0, 4, host)',
    'clEnqueueWriteBuffer(q, other, FLAG, 0, 4, host)',
    'clEnqueueReadBufferRect(q, other, FLAG, box[0], ...box, 0, 0, 0, 0, host)',
    'clEnqueueWriteBufferRect(q, other, FLAG, box[0], ...box, 0, 0, 0, 0, host)',
    'clEnqueueReadImage(q, image, FLAG, ...box, 0, 0, host)',
    'clEnqueueWriteImage(q, image, FLAG, ...box, 0, 0, host)',
    'clEnqueueMapBuffer(q, other, FLAG, CL_MAP_READ, 0, 4)',
    'clEnqueueMapImage(q, image, FLAG, CL_MAP_READ, ...box)',
    'clEnqueueSVMMemcpy(q, FLAG, svm, host, 4)',
    'clEnqueueSVMMap(q, FLAG, CL_MAP_READ, svm, 4)',
  ];

  test.each([
    'clFlush(q)',
    'clFinish(q)',
    'clWaitForEvents([earlier])',
    'clRetainCommandQueue(q), clReleaseCommandQueue(q)',
    ...BLOCKING.map((call) => call.replace('FLAG', 'CL_TRUE')),
  ])('FLUSH-1 to FLUSH-3: %s flushes', async (call) => {
    expect((await ran(polling(call))).outcome).toBe('exited');
  });

  test('FLUSH-4: no other call flushes', async () => {
    const calls = [
      ...BLOCKING.map((call) => call.replace('FLAG', 'CL_FALSE')),
      'clEnqueueBarrier(q)',
      'clSetEventCallback(e, CL_COMPLETE, () => {})',
      'clSetUserEventStatus(user, CL_COMPLETE)',
      'attempt(() => time(e, CL_PROFILING_COMMAND_END))',
      'clReleaseMemObject(buf)',
      'clReleaseEvent(earlier)',
    ];
    expect((await ran(polling(calls.join(';')))).outcome).toBe('hung');
  });

  test('FLUSH-5: finishing a queue does not flush the queue that it waits for', async () => {
    const script = (flush: string) =>
      `const a = inOrder(), b = inOrder(); clEnqueueMarkerWithWaitList(b, [clEnqueueMarker(a)]); ${flush}; clFinish(b);`;
    expect((await ran(script(''))).outcome).toBe('hung');
    expect((await ran(script('clFlush(a)'))).outcome).toBe('exited');
  });

  promises(
    'FIN-1: clFinish returns with every command complete',
    `
    const q = outOfOrder(), events = [launch(q, 'slow', [ints(0)]), fill(q, ints(0), 1), clEnqueueMarkerWithWaitList(q)];
    clFinish(q);
    log(events.map(status));`,
    ['0,0,0'],
  );

  promises(
    'WAIT-1: clWaitForEvents returns with each listed event complete, whatever its queue',
    `
    const events = [launch(inOrder(), 'slow', [ints(0)]), fill(inOrder(), ints(0), 1)];
    clWaitForEvents(events);
    log(events.map(status));`,
    ['0,0'],
  );

  refuses(
    'WAIT-2: the errors of clWaitForEvents',
    `
    const failed = clCreateUserEvent(context), foreign = clCreateUserEvent(clCreateContext(null, devices));
    clSetUserEventStatus(failed, -1);`,
    {
      CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: ['clWaitForEvents([failed])'],
      CL_INVALID_VALUE: ['clWaitForEvents([])'],
      CL_INVALID_EVENT: ['clWaitForEvents([null])'],
      CL_INVALID_CONTEXT: ['clWaitForEvents([failed, foreign])'],
    },
  );
});

describe('device queues', () => {
  const setUp = `
    const ON_DEVICE = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, DEFAULT = ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    const create = (flags, ...more) => clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, flags, ...more, 0]);`;
  const kernels = `
    kernel void parent(global int *out) { out[0] = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ out[1] = 7; }); }
    kernel void given(global int *out, queue_t q) { out[0] = enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ out[1] = 8; }); }`;

  refuses(
    'DEV-1: a device may lack device queues',
    setUp,
    { CL_INVALID_QUEUE_PROPERTIES: ['create(ON_DEVICE)'] },
    { device: 'cpu' },
  );

  refuses(
    'DEV-2, DEV-5: bad combinations and sizes',
    setUp,
    {
      CL_INVALID_VALUE: [
        'create(CL_QUEUE_ON_DEVICE)',
        'create(CL_QUEUE_ON_DEVICE_DEFAULT)',
        'create(0, CL_QUEUE_SIZE, 1024)',
        'create(0, CL_QUEUE_PROPERTIES, 0)',
        'create(64)',
        'clCreateCommandQueue(context, device, ON_DEVICE)',
        'create(ON_DEVICE, CL_QUEUE_SIZE, clGetDeviceInfo(device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE) + 1)',
      ],
      CL_SUCCESS: ['create(ON_DEVICE)'],
      CL_OUT_OF_RESOURCES: ['create(ON_DEVICE)'],
    },
    { device: 'integrated-gpu' },
  );

  promises(
    'DEV-3, DEV-5: there is one default queue, of the preferred size, and it can be swapped',
    `${setUp}
    const first = create(DEFAULT), again = create(DEFAULT, CL_QUEUE_SIZE, 4096), other = create(ON_DEVICE, CL_QUEUE_SIZE, 4096);
    const info = clGetCommandQueueInfo;
    log(first === again, info(first, CL_QUEUE_REFERENCE_COUNT), info(first, CL_QUEUE_SIZE) === clGetDeviceInfo(device, CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE));
    clSetDefaultDeviceCommandQueue(context, device, other);
    log(info(inOrder(), CL_QUEUE_DEVICE_DEFAULT) === other, info(other, CL_QUEUE_SIZE));`,
    ['true 2 true', 'true 4096'],
  );

  refuses(
    'DEV-4: the host cannot use a device queue, nor a kernel a host queue',
    `${setUp} const dq = create(ON_DEVICE), q = inOrder(), k = kernel('given');`,
    {
      CL_INVALID_COMMAND_QUEUE: [
        'clFlush(dq)',
        'clFinish(dq)',
        'clEnqueueMarker(dq)',
        'fill(dq, ints(0), 1)',
        'clSetDefaultDeviceCommandQueue(context, device, q)',
        'clGetCommandQueueInfo(q, CL_QUEUE_SIZE)',
      ],
      CL_INVALID_DEVICE_QUEUE: ['clSetKernelArg(k, 1, q)', 'clSetKernelArg(k, 1, null)'],
      CL_SUCCESS: ['clSetKernelArg(k, 1, dq)', 'clRetainCommandQueue(dq)', 'clReleaseCommandQueue(dq)'],
    },
    { kernels },
  );

  promises(
    'DEV-10, LIFE-1: the host queue covers the children, even if their queue was released meanwhile',
    `${setUp}
    const q = inOrder(), a = ints(9, 9), b = ints(9, 9), queues = [create(DEFAULT), create(ON_DEVICE)];
    launch(q, 'parent', [a]);
    launch(q, 'given', [b, queues[1]]);
    queues.forEach((each) => clReleaseCommandQueue(each));
    log(read(q, a), read(q, b));`,
    ['0,7 0,8'],
    { kernels },
  );

  test('DEV-3, DEV-11: with no default queue an enqueue is refused, and the host hears nothing', async () => {
    expect(
      await printed(
        `const q = inOrder(), a = ints(9, 9), e = launch(q, 'parent', [a]); log(read(q, a), status(e));`,
        { kernels },
      ),
    ).toEqual(['-101,9 0']);
  });
});
