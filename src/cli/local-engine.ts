// The engine in this process.

import { prepare, type Prepared } from '../engine/prepare.ts';
import type { Scenario } from '../scenario/scenario.ts';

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
