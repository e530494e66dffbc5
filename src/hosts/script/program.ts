// Builds a TypeScript or JavaScript host.

import type { HostBuild } from '../../runtime/host.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { Location } from '../../trace/location.ts';
import { createSourceLocator } from '../locate-source.ts';
import { bundleScript, locateStack, type Bundle } from './build/bundle.ts';
import { ScriptError } from './build/script-error.ts';
import { GuestException, type Snapshot } from './quickjs.ts';
import { kernelSources } from './ready-made.ts';
import { runScript, type CompiledScript } from './run.ts';
import { sharedSandbox, type Sandbox } from './sandbox.ts';

export async function buildScriptHost(scenario: Scenario, main: string): Promise<HostBuild> {
  const sandbox = await sharedSandbox();
  try {
    const bundle = await bundleScript(scenario.files, main);
    const script: CompiledScript = {
      scenario,
      bundle,
      sandbox,
      snapshot: compile(sandbox, bundle, { file: main, line: 1 }),
      kernelSources: kernelSources(scenario.files),
      locateSource: createSourceLocator(scenario.files),
    };
    return { program: { run: (connect) => runScript(script, connect) }, findings: [] };
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    const { message, location } = error;
    return {
      findings: [
        {
          kind: 'build-error',
          severity: 'error',
          blame: 'program',
          message,
          locations: [location],
          count: 1,
          commands: [],
        },
      ],
    };
  }
}

function compile(sandbox: Sandbox, bundle: Bundle, start: Location): Snapshot {
  try {
    return sandbox.compile(bundle.modules);
  } catch (error) {
    if (!(error instanceof GuestException)) throw error;
    throw new ScriptError(error.message, locateStack(bundle, error.guestStack) ?? start);
  }
}
