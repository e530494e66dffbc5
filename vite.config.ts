import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';
import { leanSucrase } from './tools/lean-sucrase.ts';
import { nativeToolchain } from './tools/native-toolchain.ts';
import { offline } from './tools/offline.ts';

// A link is a stranger's code. We start workers from a blob, because one loaded by URL escapes this policy.
const CONTENT_SECURITY_POLICY = [
  // Firefox judges a prefetch by this one alone.
  "default-src 'self'",
  "object-src 'none'",
  "frame-src 'none'",
  "media-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // 'self' is for what a module worker imports.
  "worker-src 'self' blob:",
  "connect-src 'self'",
  // Monaco writes inline styles.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Only in a build: the development server injects scripts of its own. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace(
      /<meta charset.*>/,
      `$&\n    <meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}" />`,
    ),
};

/** Monaco's TypeScript support imports every editor feature through this module. We choose ours in ui/editor. */
const chosenMonacoFeatures: Plugin = {
  name: 'chosen-monaco-features',
  transform: {
    filter: { id: /monaco-editor\/esm\/vs\/internal\/common\/workers\.js/ },
    handler: (code) => ({ code: code.replace(/^import '.*';$/gm, ''), map: null }),
  },
};

/** The page starts the worker, which fetches QuickJS. Naming both here lets all three download at once. */
const prefetchEngine: Plugin = {
  name: 'prefetch-engine',
  transformIndexHtml: (_, { bundle = {} }) =>
    Object.keys(bundle)
      .filter((file) => /\/(run-worker-.*\.js|emscripten-module-.*\.wasm)$/.test(file))
      .map((file) => ({ tag: 'link', attrs: { rel: 'prefetch', href: `./${file}` }, injectTo: 'head' })),
};

export default defineConfig({
  base: './',
  plugins: [
    react(),
    contentSecurityPolicy,
    chosenMonacoFeatures,
    prefetchEngine,
    nativeToolchain(),
    offline(),
  ],
  worker: { format: 'es', plugins: () => [nativeToolchain(), leanSucrase()] },
  // The same functions, on the browser's own decoders.
  resolve: { alias: { '@exodus/bytes/encoding-lite.js': '@exodus/bytes/encoding-browser.js' } },
  optimizeDeps: { exclude: ['monaco-editor'] },
  build: {
    outDir: 'dist/site',
    target: 'es2023',
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // Monaco and its TypeScript service are large, and load behind the first timeline.
    chunkSizeWarningLimit: 8000,
  },
});
