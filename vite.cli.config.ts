import { defineConfig } from 'vite';
import { nativeToolchain } from './tools/native-toolchain.ts';

export default defineConfig({
  plugins: [nativeToolchain()],
  publicDir: false,
  // One bundle starts faster than many modules. These two find their WebAssembly files beside themselves.
  ssr: { noExternal: true, external: ['@jitl/quickjs-wasmfile-release-sync', '@yowasp/clang'] },
  build: {
    ssr: true,
    outDir: 'dist/cli',
    target: 'node20',
    reportCompressedSize: false,
    rolldownOptions: {
      input: { syncpoint: 'src/cli/main.ts', 'grade-worker': 'src/cli/grade/worker.ts' },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
