// Random programs, for the properties that must hold of any run.

import fc from 'fast-check';
import { commandGraphs, GRAPH_KERNELS, scriptOf } from '../../../engine/testing/command-graphs.ts';
import { runScript } from '../../../engine/testing/run-script.ts';
import type { RunResult } from '../../result.ts';

export function forRandomRuns(check: (result: RunResult) => void) {
  const property = fc.asyncProperty(
    commandGraphs,
    fc.constantFrom('lazy', 'eager', 'shuffle'),
    async (graph, driver) =>
      check(await runScript(scriptOf(graph).script, { kernels: GRAPH_KERNELS, driver })),
  );
  return fc.assert(property, { seed: 5, numRuns: 30 });
}
