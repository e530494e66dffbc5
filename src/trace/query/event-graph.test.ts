import { expect, test } from 'vitest';
import { orderOf, Relation } from '../order.ts';
import { eventGraph } from './event-graph.ts';
import { subjectName } from './names.ts';
import { forRandomRuns } from './testing/graphs.ts';
import { DEVICE_QUEUE, runOf } from './testing/runs.ts';

const LAUNCH = 'const blurred = clEnqueueNDRangeKernel(a, blur, null, [64], [16]); clFlush(a);';

async function edgesOf(script) {
  const { trace, findings } = await runOf(script);
  const { nodes, edges } = eventGraph(trace, findings);
  const names = nodes.map(({ kind, table, rows }) =>
    kind === 'access'
      ? 'host'
      : `${table === 'commands' && trace.commands.parent[rows[0]] >= 0 ? 'child' : subjectName(trace, { table, row: rows[0] })}${kind === 'completions' ? ' complete' : ''}${rows.length > 1 ? ` x${rows.length}` : ''}`,
  );
  return edges
    .map(({ from, to, rule, race }) => `${names[from]} ${race ? 'races' : rule} ${names[to]}`)
    .sort();
}

test('a wait list is an edge, and without it the edge is drawn as missing', async () => {
  const read = (list) => `${LAUNCH} clEnqueueReadBuffer(b, pixels, CL_TRUE, 0, 256, data, ${list});`;
  expect(await edgesOf(read('[blurred]'))).toEqual(['blur LIST-1 read pixels']);
  expect(await edgesOf(read('[]'))).toEqual(['blur races read pixels']);
});

test('the host is a side of a race with a transfer that it did not wait for', async () => {
  expect(
    await edgesOf(
      `clEnqueueReadBuffer(a, pixels, CL_FALSE, 0, 256, data); console.log(data[0]); clFinish(a);`,
    ),
  ).toEqual(['read pixels FIN-1 clFinish', 'read pixels races host']);
});

test('a blocking call orders what is enqueued after it, on any queue', async () => {
  expect(
    await edgesOf(`clEnqueueWriteBuffer(b, pixels, CL_TRUE, 0, 256, data); ${LAUNCH} clFinish(a);`),
  ).toEqual(['blur FIN-1 clFinish', 'write pixels XFER-2 blur']);
});

test('repeats of a line and the children of a parent are one node each', async () => {
  const script = `${DEVICE_QUEUE} for (let i = 0; i < 900; i++) clEnqueueWriteBuffer(a, other, CL_FALSE, 0, 4, data);
    clEnqueueNDRangeKernel(a, spawn, null, [64], [16]); clFinish(a);`;
  expect(await edgesOf(script)).toEqual([
    'child x64 DEV-10 spawn complete',
    'spawn DEV-8 child x64',
    'spawn complete FIN-1 clFinish',
    'write other x900 QUEUE-1 spawn',
    'write other x900 QUEUE-1 write other x900',
  ]);
});

test('a callback follows its event, and what it releases follows the callback', async () => {
  const script = `const gate = clCreateUserEvent(context); ${LAUNCH}
    clSetEventCallback(blurred, CL_COMPLETE, () => clSetUserEventStatus(gate, CL_COMPLETE));
    clEnqueueReadBuffer(b, pixels, CL_TRUE, 0, 256, data, [gate]);`;
  expect(await edgesOf(script)).toEqual([
    'blur CB-2 callback of blur',
    'callback of blur USER-2 gate',
    'gate LIST-1 read pixels',
  ]);
});

test('the arrows lead from one command to another exactly if OpenCL orders them', () =>
  forRandomRuns(({ trace }) => {
    const { nodes, edges } = eventGraph(trace, []);
    const commands = [...nodes.entries()].filter(([, { table }]) => table === 'commands');
    expect(commands).toHaveLength(trace.commands.length);
    for (const [start, { rows }] of commands) {
      const reached = new Set([start]);
      for (const node of reached) for (const { from, to } of edges) if (from === node) reached.add(to);
      const relations = orderOf(trace).relationsTo(rows[0]).commands;
      const others = commands.filter(([index]) => index !== start);
      expect(others.map(([index]) => reached.has(index))).toEqual(
        others.map(([, other]) => relations[other.rows[0]] === Relation.after),
      );
    }
  }));

test('a graph that is too large loses its latest nodes, and no edge among the rest', async () => {
  const markers = Array.from(
    { length: 150 },
    (_, i) => `e.push(clEnqueueMarkerWithWaitList(loose, e.slice(${i < 3 ? 0 : -3})));`,
  );
  const { trace } = await runOf(`const e = [];\n${markers.join('\n')}\nclFinish(loose);`);
  const { nodes, edges, omitted } = eventGraph(trace, []);
  expect(omitted).toBe(151 - nodes.length);
  expect(edges.length).toBeLessThanOrEqual(200);
  expect(edges).toHaveLength(trace.dependencies.command.filter((row) => row < nodes.length).length);
});
