// Apart from prepare.ts, so that the command line can run a C or C++ host without loading all that scripts need.

import type { NativeBuild } from '../hosts/native/artifact.ts';
import type { HostBuild } from '../runtime/host.ts';
import type { Scenario } from '../scenario/scenario.ts';

/** Compiles a C or C++ host. The page does it in another worker, and the command line in its own thread. */
export type NativeBuilder = (scenario: Scenario) => NativeBuild | Promise<NativeBuild>;

export async function prepareNative(scenario: Scenario, build: NativeBuilder): Promise<HostBuild> {
  const [{ artifact, findings }, { nativeProgram }] = await Promise.all([
    build(scenario),
    import('../hosts/native/run/program.ts'),
  ]);
  return { findings, program: artifact && nativeProgram(artifact, scenario) };
}
