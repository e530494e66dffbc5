import fc from 'fast-check';
import { expect, test } from 'vitest';
import { errorsOf, runScript, stdoutOf } from '../engine/testing/run-script.ts';

const scriptOf = (copies) => `
  import { TaskGraph } from './task-graph.ts';
  const graph = new TaskGraph(context, device);
  const b = [0, 1, 2, 3].map((n) => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, Int32Array.of(n)));
  for (const [from, to] of ${JSON.stringify(copies)}) {
    graph.add({ reads: [b[from]], writes: [b[to]] }, (queue, waitList) =>
      clEnqueueCopyBuffer(queue, b[from], b[to], 0, 0, 4, waitList));
  }
  graph.finish();
  const out = new Int32Array(4);
  b.forEach((buffer, i) => clEnqueueReadBuffer(graph.queue, buffer, CL_TRUE, 0, 4, out.subarray(i)));
  console.log(out.join());`;

const copyLists = fc.array(fc.uniqueArray(fc.nat(3), { minLength: 2, maxLength: 2 }), { maxLength: 10 });

test('tasks give the result of running in order, with no race and no event to spare', async () => {
  const property = fc.asyncProperty(copyLists, fc.nat(), async (copies, seed) => {
    const result = await runScript(scriptOf(copies), { driver: 'shuffle', seed });
    const values = [0, 1, 2, 3];
    for (const [from, to] of copies) values[to] = values[from];
    expect([stdoutOf(result), errorsOf(result)]).toEqual([`${values}\n`, []]);

    const { command, prerequisite } = result.trace.dependencies;
    const edges = [...command].map((to, i) => [prerequisite[i], to]);
    const reaches = (from, to, among) =>
      among.some(([a, b]) => a === from && (b === to || reaches(b, to, among)));
    const conflicts = (a, b) => copies[a].includes(copies[b][1]) || copies[b].includes(copies[a][1]);
    for (const edge of edges) {
      expect(conflicts(...edge)).toBe(true);
      expect(
        reaches(
          ...edge,
          edges.filter((other) => other !== edge),
        ),
      ).toBe(false);
    }
  });
  await fc.assert(property, { seed: 2014, numRuns: 40 });
});

test('a device without out-of-order queues gets an in-order one, and no events', async () => {
  const { trace, findings } = await runScript(
    scriptOf([
      [0, 1],
      [1, 2],
    ]),
    { device: 'integrated-gpu' },
  );
  expect([trace.queues[0].outOfOrder, findings]).toEqual([false, []]);
  expect([...trace.dependencies.kind]).not.toContain(0);
});
