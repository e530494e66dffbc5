import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandGraphs, GRAPH_KERNELS, scriptOf } from '../engine/testing/command-graphs.ts';
import { runScript } from '../engine/testing/run-script.ts';
import { completionOf, startOf } from '../trace/moments.ts';
import { Order } from '../trace/order.ts';
import { NONE } from '../trace/table.ts';
import { PlainOrder } from './plain-order.ts';

test('what is plainly ordered is ordered in the weakest reading', async () => {
  let acrossQueues = 0;
  const isSound = fc.asyncProperty(commandGraphs, async (graph) => {
    const { trace } = await runScript(scriptOf(graph).script, { kernels: GRAPH_KERNELS });
    const [plain, order] = [new PlainOrder(trace), new Order(trace, { stagedWrites: true })];
    const { queue, length } = trace.commands;
    const rows = Array.from({ length }, (_, row) => row).filter((row) => queue[row] !== NONE);
    for (const a of rows) {
      if (plain.isAwaited(a)) expect(order.firstCallAfter(completionOf(a))).not.toBe(NONE);
      for (const b of rows.filter((row) => plain.precedes(a, row))) {
        expect(order.precedes(completionOf(a), startOf(b))).toBe(true);
        if (queue[a] !== queue[b]) acrossQueues++;
      }
    }
  });
  await fc.assert(isSound, { seed: 1, numRuns: 40 });
  expect(acrossQueues).toBeGreaterThan(40);
});
