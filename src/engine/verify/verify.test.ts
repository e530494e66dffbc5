import { describe, expect, test } from 'vitest';
import { run } from '../run.ts';
import { prepareScript, stdoutOf } from '../testing/run-script.ts';
import { checkScript } from './testing/check-script.ts';
import { complete } from './verification.ts';
import { verify } from './verify.ts';

const KERNELS = `
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
kernel void tickets(global int *next, global int *out) { out[atomic_inc(next)] = get_global_id(0); }
kernel void count(global int *total) { atomic_inc(total); }
kernel void firstWins(global int *next, global int *out) { if (atomic_inc(next) == 0 && get_global_id(0) == 2) out[99] = 1; }
kernel void neighbour(global int *out) {
  local int tile[8];
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (tile[7] > 0) out[get_global_id(0)] = 1;
}`;

const SET_UP = `const q = clCreateCommandQueue(context, device, 0);
const any = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
const zeros = (n) => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * n, new Int32Array(n));
const [buf, next, out] = [zeros(8), zeros(1), new Int32Array(8)];
const bound = (name, ...args) => { const k = kernel(name); args.forEach((a, i) => clSetKernelArg(k, i, a)); return k; };
const status = (e) => clGetEventInfo(e, CL_EVENT_COMMAND_EXECUTION_STATUS);
`;

async function check(script, settings = {}, options = {}) {
  const prepared = await prepareScript(SET_UP + script, { kernels: KERNELS, ...settings });
  const verification = complete(verify(prepared.program, prepared.scenario.settings, options));
  const errors = verification.findings.filter(({ severity }) => severity === 'error');
  return {
    ...verification,
    errors,
    kinds: errors.map(({ kind }) => kind),
    outputs: verification.behaviours.map(({ stdout }) => stdout.trim()).sort(),
    replay: (replay) => run(prepared, {}, { ...prepared.scenario.settings, ...replay }),
  };
}

describe('witnesses', () => {
  test('a race that this run got away with has a short schedule that prints the wrong value', async () => {
    const { verdict, errors, replay } = await check(
      `clEnqueueNDRangeKernel(any, bound('fill', buf), null, [8]);
      clFlush(any); sleep(1);
      clEnqueueReadBuffer(any, buf, CL_TRUE, 0, 32, out);
      console.log(out[0]);`,
    );
    expect(verdict).toBe('faulty');
    expect(stdoutOf(replay({}))).toBe('7\n');
    expect(stdoutOf(replay(errors[0].witness.replay))).toBe('0\n');
    expect(errors[0].witness.replay.schedule.choices).toEqual({ 'pace host.ts:7#0': 1 });
  });

  test.each([
    ['HPTR-2', 'const used = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 32, out), seen = out;'],
    [
      'MAP-5',
      'const used = buf, seen = new Int32Array(clEnqueueMapBuffer(q, buf, CL_TRUE, CL_MAP_READ, 0, 32));',
    ],
  ])('%s: a copy goes stale where memory that is used in place would not', async (rule, setUp) => {
    const { errors } = await check(
      `${setUp}
      clEnqueueNDRangeKernel(q, bound('fill', used), null, [8]); clFinish(q);
      console.log(seen[0]);`,
    );
    expect(errors).toMatchObject([
      { rule, witness: { effect: 'the program prints "0" where another legal run prints "7"' } },
    ]);
  });

  test('OPEN-8: of two kernels on disjoint bytes of one buffer, one can lose its update', async () => {
    const { errors } = await check(
      `clEnqueueNDRangeKernel(any, bound('fill', buf), [0], [4]);
      clEnqueueNDRangeKernel(any, bound('fill', buf), [4], [4]); clFinish(any);
      clEnqueueReadBuffer(q, buf, CL_TRUE, 0, 32, out); console.log(out[0], out[4]);`,
    );
    expect(errors).toMatchObject([
      {
        kind: 'shared-buffer',
        witness: { effect: 'the program prints "7 0" where another legal run prints "7 7"' },
      },
    ]);
  });

  test('a line that prints a time is no evidence of harm', async () => {
    const { errors } = await check(
      `clEnqueueNDRangeKernel(any, bound('fill', buf), null, [8]);
      clEnqueueNDRangeKernel(any, bound('fill', buf), null, [8]);
      clFinish(any);
      console.log(performance.now());`,
    );
    expect(errors.map(({ kind, witness }) => [kind, witness])).toEqual([['command-race', undefined]]);
  });

  test('FLUSH-4: a polling loop that ends on eager has a run that hangs', async () => {
    const script = `const e = clEnqueueMarkerWithWaitList(q); while (status(e) !== CL_COMPLETE);`;
    const { kinds, errors, replay } = await check(script, { driver: 'eager' });
    expect(kinds).toEqual(['missing-flush']);
    expect(replay({})).toMatchObject({ outcome: 'exited', findings: [{ kind: 'missing-flush' }, {}] });
    expect(replay(errors[0].witness.replay).outcome).toBe('hung');
  });
});

describe('OPEN-2', () => {
  test('one poll may give any status', async () => {
    const { verdict, outputs } = await check(
      `const e = clEnqueueNDRangeKernel(q, bound('fill', buf), null, [8]); console.log(status(e)); clFinish(q);`,
    );
    expect([verdict, outputs]).toEqual(['correct', ['0', '1', '2', '3']]);
  });

  test('a loop on a flushed command is one wait', async () => {
    const { verdict } = await check(
      `const e = clEnqueueNDRangeKernel(q, bound('fill', buf), null, [8]); clFlush(q); while (status(e) !== CL_COMPLETE);`,
    );
    expect(verdict).toBe('correct');
  });

  test('a loop that waits for CL_RUNNING may miss it', async () => {
    const { verdict } = await check(
      `const e = clEnqueueNDRangeKernel(q, bound('fill', buf), null, [8]); clFlush(q); while (status(e) !== CL_RUNNING);`,
    );
    expect(verdict).toBe('faulty');
  });

  test('a fault behind the time-out of a loop is found', async () => {
    const { kinds } = await check(
      `const e = clEnqueueReadBuffer(q, buf, CL_FALSE, 0, 32, out); clFlush(q);
      for (let i = 0; i < 200 && status(e) !== CL_COMPLETE; i++) sleep(1);
      console.log(out[0]);`,
    );
    expect(kinds).toEqual(['host-race']);
  });
});

describe('OPEN-11', () => {
  test('clFinish need not wait for a callback', async () => {
    const { verdict, outputs } = await check(
      `let seen = false;
      clSetEventCallback(clEnqueueMarkerWithWaitList(q), CL_COMPLETE, () => { seen = true; });
      clFinish(q); console.log(seen);`,
    );
    expect([verdict, outputs]).toEqual(['correct', ['false', 'true']]);
  });

  test.each([
    ['clFlush(q);', []],
    ['', ['missing-flush']],
  ])('CB-5: waiting for what a callback sets, after "%s"', async (flush, expected) => {
    const { kinds, uncovered } = await check(
      `const done = clCreateUserEvent(context);
      clSetEventCallback(clEnqueueMarkerWithWaitList(q), CL_COMPLETE, () => clSetUserEventStatus(done, CL_COMPLETE));
      ${flush} clWaitForEvents([done]);`,
    );
    expect([kinds, uncovered]).toEqual([expected, []]);
  });
});

describe('OPEN-15 and OPEN-18', () => {
  const launch = (call, size) => `clEnqueueNDRangeKernel(q, bound(${call}), null, [${size}]);
    clEnqueueReadBuffer(q, buf, CL_TRUE, 0, 32, out); console.log(out.slice(0, 3).join());`;

  test('a kernel that assumes the group size that the driver usually picks is faulty', async () => {
    expect((await check(launch(`'neighbour', buf`, 8))).kinds).toEqual(['uninitialized-read']);
  });

  test('tickets come in every order, which is no fault', async () => {
    const { verdict, outputs } = await check(launch(`'tickets', next, buf`, 3));
    expect([verdict, outputs]).toEqual(['correct', ['0,1,2', '0,2,1', '1,0,2', '1,2,0', '2,0,1', '2,1,0']]);
  });

  test('a fault in one order of the atomics is found', async () => {
    expect((await check(launch(`'firstWins', next, buf`, 4))).kinds).toEqual(['out-of-bounds']);
  });

  test('atomics that commute are no choice', async () => {
    const { verdict, schedules } = await check(launch(`'count', buf`, 4096));
    expect(verdict).toBe('correct');
    expect(schedules).toBeLessThan(5);
  });

  test('a wait that keeps changing memory is a wait all the same', async () => {
    const kernels = `kernel void k(global int *at) {
      if (get_global_id(0) == 0) atomic_xchg(at, 1); else while (!atomic_or(at, 0)) atomic_inc(at + 1); }`;
    const script = `const q = clCreateCommandQueue(context, device, 0), k = kernel('k');
      clSetKernelArg(k, 0, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8, new Int32Array(2)));
      clEnqueueNDRangeKernel(q, k, null, [2], [1]); clFinish(q);`;
    expect((await checkScript(script, { kernels })).errors).toMatchObject([{ kind: 'forward-progress' }]);
  }, 60_000);

  test('too many orders are sampled, and named as uncovered', async () => {
    const { verdict, uncovered } = await check(launch(`'tickets', next, buf`, 8), {}, { budget: 10_000 });
    expect(verdict).toBe('no-fault-found');
    expect(uncovered).toEqual(['every order of the atomics in the kernel launched at host.ts:7 (OPEN-18)']);
  });
});

test("a faulty driver's violation is reported, and the program stays correct", async () => {
  const { verdict, errors } = await check(
    `clEnqueueReadBuffer(q, buf, CL_FALSE, 0, 32, out); clFinish(q); console.log(out[0]);`,
    { driver: 'beignet-2013' },
  );
  expect(verdict).toBe('correct');
  expect(errors).toMatchObject([{ kind: 'driver-violation', blame: 'driver', rule: 'FIN-1' }]);
});

test('OPEN-15: a launch has the sub-groups that a query has promised, of any size', async () => {
  const kernels = `kernel void mark(global int *out) {
    if (get_sub_group_local_id() == 0) out[get_sub_group_id()] = 1;
  }`;
  const sizedBy = (count: string) => `
    const q = clCreateCommandQueue(context, device, 0), mark = kernel('mark');
    const told = clGetKernelSubGroupInfo(mark, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, [64]);
    clSetKernelArg(mark, 0, clCreateBuffer(context, 0, 4 * ${count}));
    clEnqueueNDRangeKernel(q, mark, null, [64], [64]);
    clFinish(q);
    console.log(told);`;
  const asked = await checkScript(sizedBy('told'), { kernels });
  expect([asked.verdict, asked.outputs]).toEqual(['correct', ['1', '16', '2', '32', '4', '64', '8']]);
  const assumed = await checkScript(sizedBy('2'), { kernels });
  expect(assumed.errors.map(({ kind }) => kind)).toEqual(['out-of-bounds']);
});

test('OPEN-15: a child has the sub-groups that its parent was told of', async () => {
  const withRoomFor = (count: string) => `kernel void parent(global int *out) {
    void (^child)(void) = ^{ if (get_sub_group_local_id() == 0) out[get_sub_group_id()] = 1; };
    uint told = get_kernel_sub_group_count_for_ndrange(ndrange_1D(64, 64), child);
    if (${count} <= 8) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(64, 64), child);
  }`;
  const script = `
    const flags = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, flags]);
    clEnqueueTask(q, bound('parent', buf));
    clFinish(q);`;
  expect((await check(script, { kernels: withRoomFor('told') })).verdict).toBe('correct');
  expect((await check(script, { kernels: withRoomFor('2') })).kinds).toEqual(['out-of-bounds']);
});
