import type { Settings } from '../scenario/scenario.ts';
import { emptyTrace } from '../trace/empty-trace.ts';
import type { RunResult } from '../trace/result.ts';
import type { Prepared } from './prepare.ts';
import { simulate, type SimulateOptions } from './simulate.ts';

/** `settings` may pick another driver, device or seed. The program's arguments and input stay as prepared. */
export function run(
  prepared: Prepared,
  options: SimulateOptions = {},
  settings: Settings = prepared.scenario.settings,
): RunResult {
  const { program, findings } = prepared;
  if (!program) {
    const locations = findings.find(({ severity }) => severity === 'error')?.locations ?? [];
    const reason = { message: 'the host program did not build', locations };
    return { outcome: 'build-failed', exitCode: null, reason, findings, output: [], trace: emptyTrace() };
  }
  const result = simulate(program, settings, options);
  return { ...result, findings: [...result.findings, ...findings] };
}
