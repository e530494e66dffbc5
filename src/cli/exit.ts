import type { Prepared } from '../engine/prepare.ts';
import type { RunResult } from '../trace/result.ts';

export const EXIT = { clean: 0, errorsFound: 1, couldNotRun: 2 } as const;

/** A command cannot do its work. The message names the cause, for the user to read. */
export class CommandError extends Error {}

/** The program's own exit code plays no part. A kernel that does not build is an error found by running the host. */
export function exitStatusOf(
  host: Prepared,
  { outcome, findings }: Pick<RunResult, 'outcome' | 'findings'>,
): number {
  if (!host.program || outcome === 'over-limit') return EXIT.couldNotRun;
  const isClean = outcome === 'exited' && !findings.some(({ severity }) => severity === 'error');
  return isClean ? EXIT.clean : EXIT.errorsFound;
}
