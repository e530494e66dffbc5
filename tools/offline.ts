// Builds the service worker that keeps the site for offline use. src/ui/offline registers it.

import { join } from 'node:path';
import type { Plugin } from 'vite';

export function offline(): Plugin {
  return {
    name: 'offline',
    apply: 'build',
    async writeBundle({ dir }) {
      const { generateSW } = await import('workbox-build');
      const { warnings } = await generateSW({
        globDirectory: dir!,
        globPatterns: ['**/*'],
        // Clang's parts. Few visitors need them, and the compile worker keeps them itself.
        globIgnores: ['**/*.bin'],
        maximumFileSizeToCacheInBytes: 25_000_000,
        dontCacheBustURLsMatching: /^assets\//,
        ignoreURLParametersMatching: [/./],
        clientsClaim: true,
        swDest: join(dir!, 'service-worker.js'),
        inlineWorkboxRuntime: true,
        sourcemap: false,
      });
      if (warnings.length > 0) this.error(warnings.join('\n'));
    },
  };
}
