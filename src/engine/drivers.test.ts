import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONFORMING_DRIVERS } from '../scenario/scenario.ts';
import { run } from './run.ts';
import { commandGraphs, GRAPH_KERNELS, scriptOf } from './testing/command-graphs.ts';
import { errorsOf, prepareScript, stdoutOf } from './testing/run-script.ts';

async function runOn(graph, replays) {
  const { script, expected } = scriptOf(graph);
  const prepared = await prepareScript(script, { kernels: GRAPH_KERNELS });
  return replays.map((replay) => {
    const result = run(prepared, {}, { ...prepared.scenario.settings, ...replay });
    return { result, expected, printed: stdoutOf(result).split('\n').slice(0, -1) };
  });
}

test('no conforming driver breaks a guarantee, and no race-free graph is accused', async () => {
  const property = fc.asyncProperty(commandGraphs, fc.nat(), async (graph, seed) => {
    const replays = [
      ...CONFORMING_DRIVERS.map((driver) => ({ driver, seed })),
      { driver: 'shuffle', seed, schedule: { stepped: true, choices: {} } },
      { driver: 'lazy', schedule: { stepped: true, choices: {} } },
    ];
    for (const { result, printed, expected } of await runOn(graph, replays)) {
      expect(errorsOf(result)).toEqual([]);
      expect(result.outcome).toBe('exited');
      expect(printed).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 2027, numRuns: 150 });
});

test.each([
  ['clover-2014', ['FLUSH-2', 'XFER-2'], 'FLUSH-2'],
  ['beignet-2013', ['FIN-1'], 'FIN-1'],
  ['clover-2017', ['MAP-1'], 'MAP-1'],
  ['staged-write', ['XFER-2'], 'XFER-2'],
])('%s is caught breaking its own guarantee, and no other', async (driver, allowed, own) => {
  const rules = new Set();
  let harmed = 0;
  for (const graph of fc.sample(commandGraphs, { seed: 2013, numRuns: 120 })) {
    const [{ result, printed, expected }] = await runOn(graph, [{ driver }]);
    const violations = result.findings.filter(({ kind }) => kind === 'driver-violation');
    for (const { rule } of violations) rules.add(rule);
    expect(
      result.findings.filter(({ blame, severity }) => blame === 'program' && severity === 'error'),
    ).toEqual([]);
    if (printed.join() === expected.join()) continue;
    harmed++;
    expect(violations).not.toEqual([]);
  }
  expect(harmed).toBeGreaterThan(0);
  expect([...rules]).toContain(own);
  expect(allowed).toEqual(expect.arrayContaining([...rules]));
});
