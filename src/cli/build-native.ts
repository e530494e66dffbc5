// Builds a C or C++ host under Node, with its cache on disk.

import { setFlagsFromString } from 'node:v8';
import type { NativeBuild } from '../hosts/native/artifact.ts';
import { buildNativeHost } from '../hosts/native/build/build.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { diskCache } from './disk-cache.ts';
import { noteCompiling, noteProgress } from './watchdog.ts';

/**
 * How long a WebAssembly function runs before V8 optimizes it. Kernels want that soon. For clang, which runs only
 * briefly, optimizing took over half of a C build's processor time.
 */
const TIERING_BUDGETS = { kernels: 1_800_000, clang: 400_000_000 };

export async function buildOnDisk(scenario: Scenario, cacheFolder: string): Promise<NativeBuild> {
  let tunedFor: keyof typeof TIERING_BUDGETS = 'kernels';
  const tuneFor = (work: typeof tunedFor): void => {
    if (work !== tunedFor) setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGETS[work]}`);
    tunedFor = work;
  };
  try {
    return await buildNativeHost(scenario, {
      cache: diskCache(cacheFolder),
      progress() {
        tuneFor('clang');
        noteCompiling();
      },
    });
  } finally {
    tuneFor('kernels');
    noteProgress();
  }
}
