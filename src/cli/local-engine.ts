// The engine in this process. It loads only what the scenario's kind of host needs.

import { prepareNative } from '../engine/prepare-native.ts';
import type { Prepared } from '../engine/prepare.ts';
import type { NativeBuild } from '../hosts/native/artifact.ts';
import { findHost } from '../scenario/host-files.ts';
import type { Scenario } from '../scenario/scenario.ts';

export async function prepareLocally(scenario: Scenario): Promise<Prepared> {
  if (findHost(scenario).kind === 'native') return { scenario, ...(await prepareNative(scenario, build)) };
  const { prepare } = await import('../engine/prepare.ts');
  return prepare(scenario, build);
}

async function build(scenario: Scenario): Promise<NativeBuild> {
  const [{ buildOnDisk }, { default: envPaths }] = await Promise.all([
    import('./build-native.ts'),
    import('env-paths'),
  ]);
  return buildOnDisk(scenario, process.env.SYNCPOINT_CACHE ?? envPaths('syncpoint', { suffix: '' }).cache);
}
