import { defineConfig } from 'vitest/config';
import { nativeToolchain } from './tools/native-toolchain.ts';

export default defineConfig({
  plugins: [nativeToolchain()],
  test: { include: ['{src,conformance}/**/*.test.{ts,tsx}'], testTimeout: 120_000, hookTimeout: 120_000 },
});
