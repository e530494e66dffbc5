import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProgramCache } from '../runtime/api/index.ts';
import { Order } from '../trace/order.ts';
import { NONE } from '../trace/table.ts';
import { run } from './run.ts';
import { prepareScript } from './testing/run-script.ts';
import { HOST_KERNELS, hostPrograms, writeHost } from './verify/testing/host-programs.ts';
import { families, launchScript, writeFamily } from './verify/testing/kernel-programs.ts';

const programs = fc.oneof(
  {
    weight: 3,
    arbitrary: hostPrograms.map((host) => ({ script: writeHost(host).script, kernels: HOST_KERNELS })),
  },
  {
    weight: 1,
    arbitrary: families.map((family) => ({ script: launchScript(2, '[1]'), ...writeFamily(family) })),
  },
);

test('the order is the transitive closure of the promised edges, whichever way it is asked', async () => {
  const cache = new ProgramCache();
  const property = fc.asyncProperty(programs, async ({ script, kernels }) => {
    const { trace, outcome } = run(await prepareScript(script, { kernels, driver: 'eager' }), { cache });
    // A deadlock may be a cycle, whose moments never came.
    fc.pre(outcome === 'exited');
    const order = new Order(trace);
    const after = Array.from({ length: order.moments.count }, (_, moment) => new Set([moment]));
    const next = after.map(() => []);
    order.moments.forEachEdge({}, (from, to) => next[from].push(to));
    for (const reached of after) for (const moment of reached) for (const to of next[moment]) reached.add(to);

    // A search resumes while its target stays the same, so ask both by target and by source.
    const moments = [...after.keys()];
    const isWrong = (source, target) => order.precedes(source, target) !== after[source].has(target);
    expect(moments.filter((target) => moments.some((source) => isWrong(source, target)))).toEqual([]);
    expect(moments.filter((source) => moments.some((target) => isWrong(source, target)))).toEqual([]);
    const follows = (join, ...both) => join === NONE || both.every((moment) => after[moment].has(join));
    expect(moments.filter((a) => moments.some((b) => !follows(order.join(a, b), a, b)))).toEqual([]);
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
}, 120_000);
