// Small random kernels, with children or with atomics, and the truth about each by brute force.

import fc from 'fast-check';
import { anyRace, enumerate } from './enumerate.ts';

type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;

export const launchScript = (global: number, local: string) => `
const q = clCreateCommandQueue(context, device, 0);
const flags = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, flags]);
const out = new Int32Array(8);
const cells = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 32, out);
const k = kernel('sample');
clSetKernelArg(k, 0, cells);
clEnqueueNDRangeKernel(q, k, null, [${global}], ${local});
clEnqueueReadBuffer(q, cells, CL_TRUE, 0, 32, out);
console.log(out.join());`;

const touch = fc.record({ cell: fc.constantFrom('0', '1', '2'), writes: fc.boolean() });

/** Two groups of one work-item, each of which touches a cell and enqueues some children. */
export const families = fc.record({
  groups: fc.tuple(touch, touch),
  children: fc.array(
    fc.record({
      touch,
      group: fc.nat(1),
      flag: fc.constantFrom('NO_WAIT', 'WAIT_KERNEL', 'WAIT_WORK_GROUP'),
      /** It lists the event of the group's previous child. */
      follows: fc.boolean(),
    }),
    { minLength: 1, maxLength: 4 },
  ),
});

export function writeFamily({ groups, children }: ValueOf<typeof families>) {
  const code = ({ cell, writes }: ValueOf<typeof touch>) =>
    writes ? `cells[${cell}] = 1;` : `if (cells[${cell}] == 9) printf("nine");`;
  const actors = groups.map((each) => ({ touch: each, waits: [] as number[] }));
  const bodies = groups.map(code);
  const previous: number[] = [];
  for (const { touch, group, flag, follows } of children) {
    const listed = follows && previous[group] ? [previous[group]] : [];
    const waits = [...listed, ...{ NO_WAIT: [], WAIT_KERNEL: [0, 1], WAIT_WORK_GROUP: [group] }[flag]];
    const id = (previous[group] = actors.push({ touch, waits }) - 1);
    bodies[group] += `
      clk_event_t e${id};
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_${flag}, ndrange_1D(1), ${listed.length},
        ${listed.length ? `&e${listed}` : 'NULL'}, &e${id}, ^{ ${code(touch)} });`;
  }
  let races = false;
  enumerate(
    actors.map(() => false),
    (done) => {
      const ready = [...actors.keys()].filter(
        (id) => !done[id] && actors[id].waits.every((other) => done[other]),
      );
      races ||= anyRace(ready.map((id) => [actors[id].touch]));
      return ready.map((id) => done.with(id, true));
    },
  );
  const kernels = `kernel void sample(global int *cells) {
    if (get_group_id(0) == 0) { ${bodies[0]} } else { ${bodies[1]} }
  }`;
  return { kernels, races };
}

/** Up to four atomics on cells 0 and 1, dealt to three work-items. Each may keep its result in a cell of its own. */
export const atomicPrograms = fc.record({
  local: fc.constantFrom('[1]', '[3]', 'null'),
  steps: fc.array(
    fc.record({
      item: fc.nat(2),
      cell: fc.constantFrom(0, 0, 1),
      name: fc.constantFrom('add', 'xchg', 'max', 'cmpxchg'),
      operand: fc.integer({ min: 1, max: 3 }),
      result: fc.constantFrom('unused', 'kept', 'kept', 'overruns-if-two'),
    }),
    { minLength: 2, maxLength: 4, size: 'max' },
  ),
});

export function writeAtomics({ steps }: ValueOf<typeof atomicPrograms>) {
  const lines = steps.map(({ item, cell, name, operand, result }, id) => {
    const call = `atomic_${name}(&cells[${cell}], ${name === 'cmpxchg' ? '0, ' : ''}${operand})`;
    const use = {
      unused: `${call};`,
      kept: `cells[${2 + id}] = ${call};`,
      'overruns-if-two': `{ if (${call} == 2) cells[8] = 1; }`,
    }[result];
    return `if (get_global_id(0) == ${item}) ${use}`;
  });
  const outputs = new Set<string>();
  let overruns = false;
  enumerate({ cells: Array.from({ length: 8 }, () => 0), left: [...steps.keys()] }, ({ cells, left }) => {
    if (left.length === 0) outputs.add(cells.join());
    const next = left.filter((id) => id === left.find((other) => steps[other].item === steps[id].item));
    return next.map((id) => {
      const { cell, name, operand, result } = steps[id];
      const old = cells[cell];
      const value = {
        add: old + operand,
        xchg: operand,
        max: Math.max(old, operand),
        cmpxchg: old || operand,
      }[name];
      overruns ||= result === 'overruns-if-two' && old === 2;
      return {
        cells: cells.with(cell, value).with(2 + id, result === 'kept' ? old : 0),
        left: left.filter((other) => other !== id),
      };
    });
  });
  const kernels = `kernel void sample(global int *cells) {\n${lines.join('\n')}\n}`;
  return { kernels, overruns, outputs: [...outputs].sort() };
}
