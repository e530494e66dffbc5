import { diffLines } from 'diff';
import { describe, expect, test } from 'vitest';
import { CASES } from '../../hosts/native/testing/cases.ts';
import { scriptScenario, type ScriptOptions } from '../testing/run-script.ts';
import { withChanges, type Repair } from './advice.ts';
import { adviceOn, SET_UP, KERNELS } from './testing/advice-on.ts';

/** The changed lines, then the verdict with them. */
function summaryOf({ changes, verdict }: Repair) {
  const parts = changes.flatMap(({ before, after }) => diffLines(before, after));
  const lines = parts.flatMap(({ added, removed, value }) =>
    added || removed
      ? value
          .trimEnd()
          .split('\n')
          .map((line) => `${added ? '+' : '-'}${line}`)
      : [],
  );
  return [...lines, verdict];
}

async function repairsOf(script: string, options: ScriptOptions = {}) {
  const { verification, advice } = await adviceOn(
    scriptScenario(SET_UP + script, { kernels: KERNELS, ...options }),
  );
  expect(verification.verdict).toBe('faulty');
  return [...new Set(Object.values(advice.repairs))].map(summaryOf);
}

describe('in a script', () => {
  test('an event that exists goes in the wait list', async () => {
    const script = `const filled = clEnqueueNDRangeKernel(a, fill, null, [8]);
clFlush(a);
clEnqueueReadBuffer(b, buf, CL_TRUE, 0, 32, out);
clFinish(a);`;
    expect(await repairsOf(script)).toEqual([
      [
        '-clEnqueueReadBuffer(b, buf, CL_TRUE, 0, 32, out);',
        '+clEnqueueReadBuffer(b, buf, CL_TRUE, 0, 32, out, [filled]);',
        'correct',
      ],
    ]);
  });

  test('an event is named and its queue flushed, also where there are no semicolons', async () => {
    const script = `clEnqueueNDRangeKernel(a, fill, null, [8])
clEnqueueReadBuffer(b, buf, CL_TRUE, 0, 32,
  out, []) // (a comment, with a comma
clFinish(a)`;
    expect(await repairsOf(script)).toEqual([
      [
        '-clEnqueueNDRangeKernel(a, fill, null, [8])',
        '+const fillDone = clEnqueueNDRangeKernel(a, fill, null, [8])',
        '+clFlush(a);',
        '-  out, []) // (a comment, with a comma',
        '+  out, [fillDone]) // (a comment, with a comma',
        'correct',
      ],
    ]);
  });

  test('a marker becomes a barrier', async () => {
    const script = `clEnqueueNDRangeKernel(loose, fill, null, [8]);
clEnqueueMarkerWithWaitList(loose);
clEnqueueReadBuffer(loose, buf, CL_TRUE, 0, 32, out);
clFinish(loose);`;
    expect(await repairsOf(script)).toEqual([
      ['-clEnqueueMarkerWithWaitList(loose);', '+clEnqueueBarrierWithWaitList(loose);', 'correct'],
    ]);
  });

  test('the turns of a loop get a barrier, in braces where the body had none', async () => {
    const script = `for (let i = 0; i < 3; i++) clEnqueueNDRangeKernel(loose, fill, null, [8]);
clFinish(loose);`;
    expect((await repairsOf(script))[0].slice(1)).toEqual([
      '+for (let i = 0; i < 3; i++) { clEnqueueBarrierWithWaitList(loose); clEnqueueNDRangeKernel(loose, fill, null, [8]); }',
      'correct',
    ]);
  });

  test('a read becomes blocking', async () => {
    const script = `clEnqueueNDRangeKernel(a, fill, null, [8]);
clEnqueueReadBuffer(a, buf, CL_FALSE, 0, 32, out);
console.log(out[0]);
clFinish(a);`;
    expect((await repairsOf(script))[0].slice(1)).toEqual([
      '+clEnqueueReadBuffer(a, buf, CL_TRUE, 0, 32, out);',
      'correct',
    ]);
  });

  test('where the flag is computed, a wait goes ahead of the loop that uses the data', async () => {
    const script = `const blocks = args.length > 0;
clEnqueueNDRangeKernel(a, fill, null, [8]);
const read = clEnqueueReadBuffer(a, buf, blocks, 0, 32, out);
for (let i = 0; i < 8; i++) {
  console.log(out[i]);
}
clFinish(a);`;
    expect(await repairsOf(script)).toEqual([['+clWaitForEvents([read]);', 'correct']]);
  });

  test('each error gets its own fix, which says that the other remains', async () => {
    const script = `const filled = clEnqueueNDRangeKernel(a, fill, null, [8]);
clEnqueueReadBuffer(b, buf, CL_FALSE, 0, 32, out, [filled]);
console.log(out[0]);
clFinish(b);`;
    const repairs = await repairsOf(script);
    expect(repairs).toContainEqual(['+clFlush(a);', 'faulty']);
  });

  test('a fix keeps the line ends and the byte order mark of its file', async () => {
    const script = `${SET_UP}const filled = clEnqueueNDRangeKernel(a, fill, null, [8]); // é
clEnqueueReadBuffer(b, buf, CL_TRUE, 0, 32, out, [filled]);\n`;
    const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const scenario = scriptScenario(saved(script), { kernels: KERNELS });
    const [repair] = Object.values((await adviceOn(scenario)).advice.repairs);
    expect(withChanges(scenario.files, repair.changes)[0].content).toBe(
      saved(script.replace('é\n', 'é\nclFlush(a);\n')),
    );
  });

  test('an edit that would turn a race into a deadlock is not offered', async () => {
    const script = `const gate = clCreateUserEvent(context);
clEnqueueNDRangeKernel(a, fill, null, [8], null, [gate]);
clEnqueueReadBuffer(a, buf, CL_FALSE, 0, 32, out);
clSetUserEventStatus(gate, CL_COMPLETE);
console.log(out[0]);
clFinish(a);`;
    expect(await repairsOf(script)).toEqual(
      [['+clWaitForEvents([readDone]);', 'correct']].map((wanted) => expect.arrayContaining(wanted)),
    );
  });
});

describe('a call that is missing, early or late', () => {
  const FILL = 'clEnqueueNDRangeKernel(a, fill, null, [8])';
  const READ = 'clEnqueueReadBuffer(a, buf, CL_TRUE, 0, 32, out)';
  const MAP = 'clEnqueueMapBuffer(a, buf, CL_TRUE, CL_MAP_WRITE, 0, 32)';
  const UNMAP = 'clEnqueueUnmapMemObject(a, buf, view)';
  const GATED = [
    'const gate = clCreateUserEvent(context)',
    'clEnqueueNDRangeKernel(a, fill, null, [8], null, [gate])',
    READ,
  ];
  const OWN = [
    'const own = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 32, out)',
    'clSetKernelArg(fill, 0, own)',
  ];
  const RUN = ['const run = (queue, list) => clEnqueueNDRangeKernel(queue, fill, null, [8], null, list)'];

  test.each([
    ['Add clFinish(a) after line 3', [...RUN, 'run(a)', 'run(b)', 'clFinish(a), clFinish(b)']],
    ['Add clFlush(a) after line 3', [...RUN, 'const first = run(a)', 'run(b, [first])', 'clFinish(b)']],
    [
      'Move the clSetUserEventStatus on line 5 to before line 4',
      [...GATED, 'clSetUserEventStatus(gate, CL_COMPLETE)'],
    ],
    ['Add clSetUserEventStatus(gate, CL_COMPLETE) before line 4', GATED],
    [
      'Move the clReleaseMemObject on line 3 to after line 4',
      [FILL, 'clReleaseMemObject(buf)', READ, 'out[0]'],
    ],
    [
      'Move the clEnqueueUnmapMemObject on line 4 to before line 3',
      [`const view = ${MAP}`, FILL, UNMAP, READ],
    ],
    [`Add ${UNMAP} before line 3`, [`const view = ${MAP}`, FILL, 'clFinish(a)']],
    [
      'Unmap before line 3, and map again after it',
      [`let view = ${MAP}`, FILL, 'console.log(new Int32Array(view)[0])', UNMAP, 'clFinish(a)'],
    ],
    [
      'Move the clEnqueueUnmapMemObject on line 3 to after line 4',
      [`const view = ${MAP}`, UNMAP, 'new Int32Array(view).fill(1)', READ],
    ],
    [
      'Add clEnqueueReadBuffer(a, own, CL_TRUE, 0, 32, out) before line 6',
      [...OWN, FILL, 'clFinish(a)', 'console.log(out[0])'],
    ],
    [
      'Add clEnqueueWriteBuffer(a, own, CL_TRUE, 0, 32, out) before line 5',
      [...OWN, 'out[0] = 1', FILL, 'clFinish(a)'],
    ],
    [
      'Register the callback on line 4 for CL_COMPLETE',
      [
        FILL,
        `const read = ${READ.replace('TRUE', 'FALSE')}`,
        'clSetEventCallback(read, CL_RUNNING, () => out[0])',
        'clFinish(a)',
      ],
    ],
    [
      "Make the read of 'buf' on line 3 blocking; then add clFlush(a) after line 2",
      [
        `const filled = ${FILL}`,
        'clEnqueueReadBuffer(b, buf, CL_FALSE, 0, 32, out, [filled])',
        'console.log(out[0])',
      ],
    ],
  ])('%s', async (title, lines) => {
    const { advice } = await adviceOn(scriptScenario(`${SET_UP}${lines.join(';\n')};`, { kernels: KERNELS }));
    expect(Object.values(advice.repairs)).toContainEqual(
      expect.objectContaining({ title, verdict: 'correct' }),
    );
  });
});

describe('in a kernel', () => {
  const LAUNCH = `clSetKernelArg(k, 0, buf);
clEnqueueNDRangeKernel(a, k, null, [8], [8]);
clFinish(a);`;
  const kernelRepairs = (body: string) =>
    repairsOf(`const k = kernel('k');\n${LAUNCH}`, {
      kernels: `${KERNELS}\nkernel void k(global int* out) {\n  local int tile[8];\n  int i = get_local_id(0);\n${body}\n}`,
    });

  test('a barrier goes ahead of the branch that reads, not inside it', async () => {
    const body = '  tile[i] = i;\n  if (i > 0) {\n    out[i] = tile[i - 1];\n  }';
    expect(await kernelRepairs(body)).toEqual([['+  barrier(CLK_LOCAL_MEM_FENCE);', 'correct']]);
  });

  test('a reduction gets a barrier at the end of each turn', async () => {
    const body = `  tile[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 4; step > 0; step /= 2) {
    if (i < step)
      tile[i] += tile[i + step];
  }
  if (i == 0) out[0] = tile[0];`;
    expect(await kernelRepairs(body)).toEqual([['+    barrier(CLK_LOCAL_MEM_FENCE);', 'correct']]);
  });

  test('a scan in place is split round a barrier', async () => {
    const body = `  tile[i] = i;
  for (int step = 1; step < 8; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= step)
      tile[i] += tile[i - step];
  }`;
    expect((await kernelRepairs(body))[0].filter((line) => line[0] !== '-')).toEqual([
      '+    int operand = 0;',
      '+    if (i >= step) operand = tile[i - step];',
      '+    barrier(CLK_LOCAL_MEM_FENCE);',
      '+    if (i >= step) tile[i] += operand;',
      'correct',
    ]);
  });

  test("a loop's condition is kept from the next turn", async () => {
    const body = `  int turns = 2;
  do {
    if (i == 0) tile[0] = turns;
    barrier(CLK_LOCAL_MEM_FENCE);
    turns--;
  } while (tile[0] != 0);`;
    expect(await kernelRepairs(body)).toContainEqual(['+    barrier(CLK_LOCAL_MEM_FENCE);', 'correct']);
  });

  test('a barrier gets the flag that it lacks', async () => {
    const body = '  tile[i] = i;\n  barrier(CLK_GLOBAL_MEM_FENCE);\n  out[i] = tile[7 - i];';
    expect((await kernelRepairs(body))[0].slice(1)).toEqual([
      '+  barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);',
      'correct',
    ]);
  });

  test('an async copy gets an event, and a wait ahead of the use', async () => {
    const body = '  async_work_group_copy(tile, out, 8, 0);\n  int x = tile[i];';
    expect(await kernelRepairs(body)).toContainEqual(
      expect.arrayContaining([
        '+  event_t copied = async_work_group_copy(tile, out, 8, 0);',
        '+  wait_group_events(1, &copied);',
        'correct',
      ]),
    );
  });

  test.each([
    ['memory_scope_device', 'atomic_store_explicit(flag, i, memory_order_relaxed, memory_scope_work_item);'],
    [
      'memory_order_acquire',
      `if (i == 0) { out[1] = 1; atomic_store_explicit(flag, 1, memory_order_relaxed); }
  else if (i == 1 && atomic_load_explicit(flag, memory_order_relaxed) == 1) out[2] = out[1];`,
    ],
  ])('atomics that promise too little get %s', async (word, body) => {
    const start =
      '  global atomic_int *flag = (global atomic_int *)out;\n  if (i == 0) out[0] = 0;\n  barrier(CLK_GLOBAL_MEM_FENCE);\n  ';
    const [repair] = await kernelRepairs(start + body);
    expect(repair.filter((line) => line[0] === '+').join()).toContain(word);
    expect(repair.at(-1)).not.toBe('faulty');
  });

  test('a child gets an event, and its sibling a wait list', async () => {
    const child = (step: string) =>
      `  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ out[i] = ${step}; });`;
    const script = `clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES,
  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT]);\nconst k = kernel('k');\n${LAUNCH}`;
    const kernels = `${KERNELS}\nkernel void k(global int* out) {\n  int i = get_local_id(0);\n${child('1')}\n${child('2')}\n}`;
    expect((await repairsOf(script, { kernels }))[0].filter((line) => line[0] !== '-')).toEqual([
      '+  clk_event_t child_done;',
      `+${child('1').replace('^', '0, NULL, &child_done, ^')}`,
      `+${child('2').replace('^', '1, &child_done, NULL, ^')}`,
      '+  release_event(child_done);',
      'correct',
    ]);
  });

  test('a race that no barrier ends gets no fix', async () => {
    expect(await kernelRepairs('  out[0] = i;')).toEqual([]);
  });

  const LINES = [
    'kernel void k(global int* out) {',
    '  local int t[8]; // a "tile" {',
    '  t[get_local_id(0)] = 1;',
    '  out[get_local_id(0)] = t[0];',
    '}',
  ];
  test.each([
    ['a template', `\`\n${LINES.join('\n')}\``, '+  barrier(CLK_LOCAL_MEM_FENCE);'],
    [
      'joined literals',
      `\n${LINES.map((line) => `'${line}\\n'`).join(' +\n')}`,
      "+'  barrier(CLK_LOCAL_MEM_FENCE);\\n' +",
    ],
  ])('a kernel in %s is edited in place', async (_, literal, added) => {
    const script = `const program = clCreateProgramWithSource(context, ${literal});
clBuildProgram(program);
const k = clCreateKernel(program, 'k');
${LAUNCH}`;
    expect(await repairsOf(script)).toEqual([[added, 'correct']]);
  });
});

describe('in a C host', () => {
  test.each([
    ['upload-queue-and-compute-queue-faulty', /^\+ +clFlush\(upload\);$/],
    ['two-reads-one-wait-faulty', /^\+.*clEnqueueReadBuffer.*CL_TRUE/],
    ['child-reads-parent-table-faulty', /^\+.*CLK_ENQUEUE_FLAGS_WAIT_KERNEL/],
  ])('%s is mended', async (name, added) => {
    const { advice } = await adviceOn(CASES.find((each) => each.name === name)!.scenario);
    expect(summaryOf(Object.values(advice.repairs)[0]).slice(-2)).toEqual([
      expect.stringMatching(added),
      'correct',
    ]);
  });
});
