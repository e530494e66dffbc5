import { run } from '../engine/run.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { emptyTrace } from '../trace/empty-trace.ts';
import type { RunResult, RunSnapshot } from '../trace/result.ts';
import { EXIT, exitStatusOf } from './exit.ts';
import { withPipedInput } from './load-scenario.ts';
import { prepareLocally } from './local-engine.ts';
import { noteProgress, Stuck, withWatchdog } from './watchdog.ts';

/** Builds and runs a scenario. One that the watchdog stops ends like any other past a limit, with its trace so far. */
export async function watchedRun(scenario: Scenario): Promise<{ result: RunResult; status: number }> {
  let soFar = (): RunSnapshot => ({ trace: emptyTrace(), output: [] });
  try {
    return await withWatchdog(async () => {
      const prepared = await prepareLocally(withPipedInput(scenario));
      const result = run(
        prepared,
        { onProgress: noteProgress, onStart: (snapshot) => (soFar = snapshot) },
        scenario.settings,
      );
      return { result, status: exitStatusOf(prepared, result) };
    });
  } catch (error) {
    if (!(error instanceof Stuck)) throw error;
    const reason = { message: error.message, locations: [] };
    return {
      result: { outcome: 'over-limit', exitCode: null, reason, findings: [], ...soFar() },
      status: EXIT.couldNotRun,
    };
  }
}
