// Random command graphs as host scripts, each with a model of its own that says what must come out.
// The model shares no code with the runtime: it orders commands straight from the rules, as sets of predecessors.

import fc from 'fast-check';

const BUFFERS = 2;

export const GRAPH_KERNELS = `kernel void mix(global int *data, int value) {
  for (int i = 0; i < 4000; i++) data[get_global_id(0)] = (data[get_global_id(0)] * 3 + value) % 1009;
}`;

const step = fc.record({
  kind: fc.constantFrom(
    'write',
    'read',
    'fill',
    'copy',
    'kernel',
    'map',
    'marker',
    'barrier',
    'flush',
    'finish',
    'wait',
    'gate',
  ),
  queue: fc.nat(2),
  buffer: fc.nat(BUFFERS - 1),
  blocking: fc.boolean(),
  waits: fc.array(fc.nat(30), { maxLength: 2 }),
});

export const commandGraphs = fc.record({
  outOfOrder: fc.array(fc.boolean(), { minLength: 1, maxLength: 3 }),
  steps: fc.array(step, { minLength: 1, maxLength: 24, size: 'max' }),
});

type Graph = typeof commandGraphs extends fc.Arbitrary<infer Value> ? Value : never;

/** The script prints a line for each promise that it sees broken, and the values that it reads. */
export function scriptOf({ outOfOrder, steps }: Graph) {
  const lines = [
    'const mix = kernel("mix");',
    'const done = (e, rule) => clGetEventInfo(e, CL_EVENT_COMMAND_EXECUTION_STATUS) === CL_COMPLETE || console.log(`broken ${rule}`);',
    'const at = (e, counter) => Number(clGetEventProfilingInfo(e, counter));',
    ...outOfOrder.map(
      (any, q) =>
        `const q${q} = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE | ${any ? 'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE' : 0});`,
    ),
    ...Array.from(
      { length: BUFFERS },
      (_, b) => `const b${b} = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, new Int32Array(1));`,
    ),
  ];
  const ending: string[] = [];
  const expected = { now: [] as string[], atEnd: [] as string[] };
  const values = Array.from({ length: BUFFERS }, () => 0);
  const commands: { queue: number; before: Set<number>; uses: number[]; barrier: boolean }[] = [];
  const known = new Set<number>();
  const gates: string[] = [];
  const ofQueue = (queue: number) => [...commands.keys()].filter((c) => commands[c].queue === queue);
  const withPast = (direct: number[]) => direct.flatMap((c) => [c, ...commands[c].before]);

  /** What a correct program does before it blocks: open its gates and flush the queues that the wait will not. */
  const prepareToBlock = (flushed: number) => {
    lines.push(...gates.splice(0).map((gate) => `clSetUserEventStatus(${gate}, CL_COMPLETE);`));
    for (const queue of outOfOrder.keys()) if (queue !== flushed) lines.push(`clFlush(q${queue});`);
  };
  const waited = (awaited: number[], rule: string) => {
    for (const c of awaited) lines.push(`done(e${c}, '${rule}');`);
    for (const c of withPast(awaited)) known.add(c);
  };
  const enqueue = (
    queue: number,
    listed: number[],
    uses: number[],
    call: (list: string) => string,
    kind = '',
  ) => {
    const earlier = ofQueue(queue);
    const waitsForAll = (kind === 'marker' || kind === 'barrier') && listed.length === 0;
    const implied = !outOfOrder[queue] || waitsForAll ? earlier : earlier.filter((c) => commands[c].barrier);
    const before = new Set([...known, ...withPast([...listed, ...implied])]);
    // Whatever shares a buffer with it, and is not yet ordered, joins the wait list: the program has no race.
    const needed = [...commands.keys()].filter(
      (c) => !before.has(c) && commands[c].uses.some((b) => uses.includes(b)),
    );
    for (const c of withPast(needed)) before.add(c);
    const id = commands.push({ queue, before, uses, barrier: kind === 'barrier' }) - 1;
    const events = [...[...listed, ...needed].map((c) => `e${c}`), ...(waitsForAll ? [] : gates.slice(-1))];
    lines.push(call(`[${events.join(', ')}]`).replaceAll('$', `${id}`));
    for (const c of before) {
      ending.push(
        `if (at(e${c}, CL_PROFILING_COMMAND_COMPLETE) > at(e${id}, CL_PROFILING_COMMAND_START)) console.log('broken order');`,
      );
    }
    return id;
  };

  steps.forEach(({ kind, blocking, buffer, waits, ...rest }, index) => {
    const queue = rest.queue % outOfOrder.length;
    const [q, b, other, value] = [`q${queue}`, `b${buffer}`, (buffer + 1) % BUFFERS, index + 1];
    const listed = commands.length === 0 ? [] : [...new Set(waits.map((c) => c % commands.length))];
    const flag = blocking ? 'CL_TRUE' : 'CL_FALSE';
    if (kind === 'write' || kind === 'read') {
      if (blocking) prepareToBlock(queue);
      const name = kind === 'write' ? 'Write' : 'Read';
      const id = enqueue(
        queue,
        listed,
        [buffer],
        (list) =>
          `const a$ = Int32Array.of(${value}); const e$ = clEnqueue${name}Buffer(${q}, ${b}, ${flag}, 0, 4, a$, ${list});`,
      );
      if (blocking) waited([id], kind);
      if (kind === 'write') values[buffer] = value;
      else {
        (blocking ? lines : ending).push(`console.log('read', a${id}[0]);`);
        expected[blocking ? 'now' : 'atEnd'].push(`read ${values[buffer]}`);
      }
    } else if (kind === 'fill') {
      enqueue(
        queue,
        listed,
        [buffer],
        (list) => `const e$ = clEnqueueFillBuffer(${q}, ${b}, Int32Array.of(${value}), 0, 4, ${list});`,
      );
      values[buffer] = value;
    } else if (kind === 'copy') {
      enqueue(
        queue,
        listed,
        [buffer, other],
        (list) => `const e$ = clEnqueueCopyBuffer(${q}, b${other}, ${b}, 0, 0, 4, ${list});`,
      );
      values[buffer] = values[other];
    } else if (kind === 'kernel') {
      lines.push(`clSetKernelArg(mix, 0, ${b}); clSetKernelArg(mix, 1, ${value});`);
      enqueue(
        queue,
        listed,
        [buffer],
        (list) => `const e$ = clEnqueueNDRangeKernel(${q}, mix, null, [1], null, ${list});`,
      );
      for (let i = 0; i < 4000; i++) values[buffer] = (values[buffer] * 3 + value) % 1009;
    } else if (kind === 'map') {
      prepareToBlock(queue);
      const id = enqueue(
        queue,
        listed,
        [buffer],
        (list) =>
          `const m$ = clEnqueueMapBuffer(${q}, ${b}, CL_TRUE, CL_MAP_READ, 0, 4, ${list}); const e$ = m$.event;`,
      );
      waited([id], kind);
      lines.push(`console.log('mapped', new Int32Array(m${id})[0]);`);
      expected.now.push(`mapped ${values[buffer]}`);
      enqueue(
        queue,
        [],
        [buffer],
        (list) => `const e$ = clEnqueueUnmapMemObject(${q}, ${b}, m${id}, ${list});`,
      );
    } else if (kind === 'marker' || kind === 'barrier') {
      const name = kind === 'marker' ? 'Marker' : 'Barrier';
      enqueue(queue, listed, [], (list) => `const e$ = clEnqueue${name}WithWaitList(${q}, ${list});`, kind);
    } else if (kind === 'flush') lines.push(`clFlush(${q});`);
    else if (kind === 'gate') {
      lines.push(`const gate${index} = clCreateUserEvent(context);`);
      gates.push(`gate${index}`);
    } else if (kind === 'finish') {
      prepareToBlock(queue);
      lines.push(`clFinish(${q});`);
      waited(ofQueue(queue), kind);
    } else if (listed.length > 0) {
      prepareToBlock(commands[listed[0]].queue);
      lines.push(`clWaitForEvents([${listed.map((c) => `e${c}`).join(', ')}]);`);
      waited(listed, kind);
    }
  });

  prepareToBlock(-1);
  if (commands.length > 0) lines.push(`clWaitForEvents([${commands.map((_, c) => `e${c}`).join(', ')}]);`);
  return { script: [...lines, ...ending].join('\n'), expected: [...expected.now, ...expected.atEnd] };
}
