import { defineConfig } from 'vite';
import { bytecode } from './tools/bytecode.ts';
import { nativeToolchain } from './tools/native-toolchain.ts';

export default defineConfig({
  plugins: [nativeToolchain(), bytecode()],
  publicDir: false,
  // One bundle starts faster than many modules. QuickJS finds its WebAssembly file beside itself.
  ssr: { noExternal: true, external: ['@jitl/quickjs-wasmfile-release-sync'] },
  build: {
    ssr: true,
    outDir: 'dist/cli',
    target: 'node20',
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        syncpoint: 'src/cli/launcher.ts',
        main: 'src/cli/main.ts',
        'grade-worker': 'src/cli/grade/worker.ts',
      },
      // Node 20 keeps bytecode only for scripts, and its loader of ES modules is slow to start.
      output: {
        format: 'cjs',
        dynamicImportInCjs: false,
        strict: true,
        comments: false,
        entryFileNames: '[name].js',
        chunkFileNames: '[name]-[hash].js',
      },
    },
  },
});
