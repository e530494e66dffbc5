import type { BuildProgress, NativeBuild } from '../../hosts/native/artifact.ts';
import { buildNativeHost } from '../../hosts/native/build/build.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { Progress } from '../progress.ts';
import { browserCache } from './browser-cache.ts';
import { notify, serve } from './serve.ts';

const cache = browserCache();

serve<Scenario, NativeBuild>((scenario) =>
  buildNativeHost(scenario, {
    cache,
    progress: (progress) => notify({ kind: 'progress', progress: describe(progress) }),
  }),
);

function describe(progress: BuildProgress): Progress {
  if (progress.phase === 'download') {
    return { phase: 'loading-clang', loadedBytes: progress.doneBytes, totalBytes: progress.totalBytes };
  }
  return { phase: 'compiling', step: progress.phase === 'link' ? 'Linking' : `Compiling ${progress.file}` };
}
