// Builds a scenario's host, once. It can then be run any number of times, on any driver.

import type { NativeBuild } from '../hosts/native/artifact.ts';
import { buildScriptHost } from '../hosts/script/program.ts';
import type { HostBuild } from '../runtime/host.ts';
import { findHost } from '../scenario/host-files.ts';
import { missingLibraries } from '../scenario/libraries.ts';
import type { Scenario } from '../scenario/scenario.ts';

export interface Prepared extends HostBuild {
  scenario: Scenario;
}

/** Compiles a C or C++ host. The page does it in another worker, and the command line in its own thread. */
export type NativeBuilder = (scenario: Scenario) => NativeBuild | Promise<NativeBuild>;

/** Throws ScenarioError if the scenario has no host, or several. */
export async function prepare(scenario: Scenario, buildNative: NativeBuilder): Promise<Prepared> {
  const host = findHost(scenario);
  if (host.kind === 'script') {
    const files = [...scenario.files, ...(await missingLibraries(scenario.files))];
    return { scenario, ...(await buildScriptHost({ ...scenario, files }, host.main)) };
  }

  const [{ artifact, findings }, { nativeProgram }] = await Promise.all([
    buildNative(scenario),
    import('../hosts/native/run/program.ts'),
  ]);
  return { scenario, findings, program: artifact && nativeProgram(artifact, scenario) };
}
