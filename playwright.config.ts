import { defineConfig } from '@playwright/test';
import { findBrowser } from './tools/find-programs.mjs';

const port = process.env.E2E_PORT ?? '4179';
const site = process.env.E2E_SITE ?? 'dist/site';
// Under a sub-path, as most static hosts would serve it.
const baseURL = `http://127.0.0.1:${port}/sub/path/`;

export default defineConfig({
  testDir: 'e2e',
  outputDir: `test-results/${port}`,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: 'list',
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findBrowser(), args: ['--disable-quic'] },
  },
  webServer: {
    command: `npx vite preview --outDir ${site} --base /sub/path/ --host 127.0.0.1 --port ${port} --strictPort`,
    url: baseURL,
  },
});
