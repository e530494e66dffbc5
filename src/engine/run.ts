import { ProgramCache } from '../runtime/api/index.ts';
import type { HostProgram } from '../runtime/host.ts';
import type { Settings } from '../scenario/scenario.ts';
import { emptyTrace } from '../trace/empty-trace.ts';
import type { Finding } from '../trace/finding.ts';
import type { RunResult } from '../trace/result.ts';
import type { Prepared } from './prepare.ts';
import { simulate, type SimulateOptions } from './simulate.ts';

/** `settings` may pick another driver, device or seed. The program's arguments and input stay as prepared. */
export function run(
  prepared: Prepared,
  { onProgress, onStart, cache = new ProgramCache() }: SimulateOptions = {},
  settings: Settings = prepared.scenario.settings,
): RunResult {
  const { program, findings } = prepared;
  if (!program) {
    const locations = findings.find(({ severity }) => severity === 'error')?.locations ?? [];
    const reason = { message: 'the host program did not build', locations };
    return { outcome: 'build-failed', exitCode: null, reason, findings, output: [], trace: emptyTrace() };
  }
  const { result, sawUnflushed } = simulate(program, settings, { onProgress, onStart, cache });
  const flushes =
    sawUnflushed && !result.findings.some(isMissingFlush) ? neededFlushes(program, settings, { cache }) : [];
  return { ...result, findings: [...flushes, ...result.findings, ...findings] };
}

/** A poll or a flag saw work that nobody had flushed. Whether the program would wait for it for ever shows on `lazy`. */
function neededFlushes(program: HostProgram, settings: Settings, options: SimulateOptions): Finding[] {
  const { result } = simulate(program, { ...settings, driver: 'lazy', schedule: undefined }, options);
  // Its rows of commands belong to the other run.
  return result.findings.filter(isMissingFlush).map((finding) => ({ ...finding, commands: [] }));
}

function isMissingFlush({ kind }: Finding): boolean {
  return kind === 'missing-flush';
}
