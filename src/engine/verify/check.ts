import type { Prepared } from '../prepare.ts';
import { run } from '../run.ts';
import type { Search, Verification } from './verification.ts';
import { verify, type VerifyOptions } from './verify.ts';

/** The verdict on a scenario, with whatever its host's build had to say. */
export function* check(prepared: Prepared, options?: VerifyOptions): Search<Verification> {
  const { program, scenario } = prepared;
  const { driver, seed, schedule } = scenario.settings;
  const built = prepared.findings.map((finding) => ({ ...finding, foundIn: { driver, seed, schedule } }));
  if (program) {
    const verification = yield* verify(program, scenario.settings, options);
    return { ...verification, findings: [...verification.findings, ...built] };
  }
  const { outcome, exitCode, reason, output } = run(prepared);
  const own = { outcome, exitCode, reason, output };
  return {
    verdict: 'faulty',
    own,
    schedules: 0,
    work: 0,
    findings: built,
    uncovered: [],
    readsClock: false,
    behaviours: [],
  };
}
