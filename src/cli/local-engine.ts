// The engine in this process.

import { runInNewContext } from 'node:vm';
import { prepare, type Prepared } from '../engine/prepare.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { CommandError } from './exit.ts';

/** Every counted limit ends a run well before this. */
const WATCHDOG_MINUTES = 10;

export function prepareLocally(scenario: Scenario): Promise<Prepared> {
  return prepare(scenario, async () => {
    const [{ buildOnDisk }, { default: envPaths }] = await Promise.all([
      import('./build-native.ts'),
      import('env-paths'),
    ]);
    const folder = process.env.SYNCPOINT_CACHE ?? envPaths('syncpoint', { suffix: '' }).cache;
    return buildOnDisk(scenario, folder);
  });
}

/** Stops what fuel cannot count, such as a script that keeps calling one very slow built-in. */
export function withWatchdog<Result>(work: () => Result): Result {
  try {
    return runInNewContext(
      'work()',
      { work },
      { timeout: WATCHDOG_MINUTES * 60_000, displayErrors: false },
    ) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new CommandError(`The run was stopped after ${WATCHDOG_MINUTES} minutes.`);
  }
}
