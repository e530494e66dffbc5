import { run } from '../engine/run.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { LimitExceeded } from '../spec/limits.ts';
import { digestOf } from '../trace/digest.ts';
import { prepareLocally } from './local-engine.ts';
import { Stuck, withWatchdog } from './watchdog.ts';

/** A quarter of a second of a busy script. Counted in work, so that a scenario gives the same link on every machine. */
const MAX_HEARTBEATS = 40;

/** The digest of a scenario's result, or undefined if its run is a long one. */
export async function quickDigest(scenario: Scenario): Promise<string | undefined> {
  let heartbeats = 0;
  const onProgress = (): void => {
    if (++heartbeats === MAX_HEARTBEATS) throw new LimitExceeded('the run is too long for a digest');
  };
  try {
    const result = await withWatchdog(async () => run(await prepareLocally(scenario), { onProgress }));
    return heartbeats < MAX_HEARTBEATS ? digestOf(result) : undefined;
  } catch (error) {
    if (error instanceof Stuck) return undefined;
    throw error;
  }
}
