import { expect, test } from 'vitest';
import { orderOf, Relation } from '../order.ts';
import { chainBetween } from './chain.ts';
import { subjectName } from './names.ts';
import { forRandomRuns } from './testing/graphs.ts';
import { DEVICE_QUEUE, named, runOf } from './testing/runs.ts';

const LAUNCH = 'const blurred = clEnqueueNDRangeKernel(a, blur, null, [64], [16]);';

async function chainIn(script, first, second) {
  const { trace } = await runOf(script);
  const chain = chainBetween(trace, named(trace, first).row, named(trace, second).row);
  return chain?.hops.map(({ rule, count, to }) => `${rule} ${count} ${subjectName(trace, to)}`);
}

test('clFinish orders two queues through the host, and clFlush does not', async () => {
  const handOff = (sync) => `${LAUNCH} ${sync}(a); clEnqueueReadBuffer(b, pixels, CL_TRUE, 0, 256, data);`;
  expect(await chainIn(handOff('clFinish'), 'read pixels', 'blur')).toEqual([
    'FIN-1 1 clFinish',
    'SYNC-1 1 read pixels',
  ]);
  expect(await chainIn(handOff('clFlush'), 'read pixels', 'blur')).toBeUndefined();
});

test('a long stretch of one queue is one hop', async () => {
  const script = `${LAUNCH}
    let last; for (let i = 0; i < 500; i++) last = clEnqueueWriteBuffer(a, other, CL_FALSE, 0, 4, data);
    clFlush(a); clEnqueueReadBuffer(b, pixels, CL_TRUE, 0, 256, new Int32Array(64), [last]);`;
  expect(await chainIn(script, 'blur', 'read pixels')).toEqual([
    'QUEUE-1 500 write other',
    'LIST-1 1 read pixels',
  ]);
});

test('a child precedes what follows its parent', async () => {
  const { trace } = await runOf(`${DEVICE_QUEUE} clEnqueueNDRangeKernel(a, spawn, null, [1], [1]);
    clEnqueueReadBuffer(a, pixels, CL_TRUE, 0, 4, data);`);
  const child = trace.commands.parent.indexOf(0);
  expect(chainBetween(trace, child, named(trace, 'read pixels').row).hops.map(({ rule }) => rule)).toEqual([
    'DEV-10',
    'QUEUE-1',
  ]);
});

test('there is a chain exactly where the timeline shades before or after', () =>
  forRandomRuns(({ trace }) => {
    for (let row = 1; row < trace.commands.length; row++) {
      const relation = orderOf(trace).relationsTo(0).commands[row];
      const expected = { [Relation.before]: row, [Relation.after]: 0 }[relation];
      expect(chainBetween(trace, 0, row)?.first).toBe(expected);
    }
  }));
