// Bundles a benchmark that runs the engine in its own process, as the site and the command are bundled.
// vite-node reads each imported name through a getter, which slows the engine.

import { pathToFileURL } from 'node:url';
import { defineConfig, type Plugin } from 'vite';
import { nativeToolchain } from '../tools/native-toolchain.ts';

/** A benchmark finds its programs beside its source. */
const sourceUrls: Plugin = {
  name: 'source-urls',
  transform: {
    filter: { id: { exclude: /node_modules/ }, code: 'import.meta.url' },
    handler: (code, id) => code.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(id))),
  },
};

export default defineConfig({
  plugins: [nativeToolchain(), sourceUrls],
  publicDir: false,
  logLevel: 'warn',
  ssr: { noExternal: true, external: ['@jitl/quickjs-wasmfile-release-sync', '@playwright/test'] },
  build: {
    ssr: true,
    outDir: '.cache/bench',
    emptyOutDir: false,
    target: 'node20',
    rolldownOptions: { input: ['bench/peers.ts', 'bench/verdict.ts', 'bench/analysis.ts'] },
  },
});
