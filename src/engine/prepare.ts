// Builds a scenario's host, once. It can then be run any number of times, on any driver.

import { buildScriptHost } from '../hosts/script/program.ts';
import type { HostBuild } from '../runtime/host.ts';
import { findHost } from '../scenario/host-files.ts';
import { missingLibraries } from '../scenario/libraries.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { type NativeBuilder, prepareNative } from './prepare-native.ts';

export interface Prepared extends HostBuild {
  scenario: Scenario;
}

/** Throws ScenarioError if the scenario has no host, or several. */
export async function prepare(scenario: Scenario, buildNative: NativeBuilder): Promise<Prepared> {
  const host = findHost(scenario);
  if (host.kind === 'script') {
    const files = [...scenario.files, ...(await missingLibraries(scenario.files))];
    return { scenario, ...(await buildScriptHost({ ...scenario, files }, host.main)) };
  }
  return { scenario, ...(await prepareNative(scenario, buildNative)) };
}
