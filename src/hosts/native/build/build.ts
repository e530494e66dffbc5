// Builds a C or C++ host, or finds it in the cache. A hit loads neither clang nor the code that drives it.

import { findHost } from '../../../scenario/host-files.ts';
import type { Scenario } from '../../../scenario/scenario.ts';
import type { BuildOptions, NativeBuild } from '../artifact.ts';
import { buildError } from './diagnostics.ts';
import { isCode } from './layout.ts';
import { Store } from './store.ts';
import { ToolchainError } from './toolchain.ts';

export async function buildNativeHost(scenario: Scenario, options: BuildOptions): Promise<NativeBuild> {
  const { files, settings } = scenario;
  const host = findHost(scenario);
  const sources = host.kind === 'native' ? host.sources : [];
  const store = new Store(options.cache, files);
  const paths = files.map(({ path }) => path).filter(isCode);
  const known = [
    'program',
    store.digestOf(host.main),
    sources,
    paths,
    settings.defines,
    settings.includePaths,
  ];
  try {
    const { value } = await store.remember(known, async () => {
      const { buildProgram } = await import('./program.ts');
      return buildProgram({ scenario, sources, store, options });
    });
    return value;
  } catch (error) {
    if (!(error instanceof ToolchainError)) throw error;
    return { findings: [buildError(error.message, [])] };
  }
}
