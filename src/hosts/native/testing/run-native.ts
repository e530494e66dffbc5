import { fileURLToPath } from 'node:url';
import { buildOnDisk } from '../../../cli/build-native.ts';
import { prepare, type Prepared } from '../../../engine/prepare.ts';
import { run } from '../../../engine/run.ts';
import { DEFAULT_SETTINGS, type Scenario, type Settings } from '../../../scenario/scenario.ts';
import type { RunResult } from '../../../trace/result.ts';

export const ROOT = fileURLToPath(new URL('../../../../', import.meta.url));

export type Files = Record<string, string | Uint8Array>;

export function nativeScenario(files: Files, settings: Partial<Settings> = {}): Scenario {
  return {
    files: Object.entries(files).map(([path, content]) => ({ path, content })),
    settings: { ...DEFAULT_SETTINGS, ...settings },
  };
}

/** Compiles once, however many test files and test runs ask. */
export function prepareNative(scenario: Scenario): Promise<Prepared> {
  return prepare(scenario, () => buildOnDisk(scenario, `${ROOT}.cache/hosts`));
}

export async function runNative(files: Files, settings?: Partial<Settings>): Promise<RunResult> {
  return run(await prepareNative(nativeScenario(files, settings)));
}
