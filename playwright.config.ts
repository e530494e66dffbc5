import { defineConfig } from '@playwright/test';
import { findBrowser } from './tools/find-programs.mjs';

const port = process.env.E2E_PORT ?? '4179';
const site = process.env.E2E_SITE ?? 'dist/site';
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
    // Or every test would download the whole site. The offline test turns them on.
    serviceWorkers: 'block',
    actionTimeout: 40_000,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findBrowser(), args: ['--disable-quic'] },
  },
  projects: [
    { name: 'chromium', testIgnore: ['slow/**', 'firefox/**'] },
    { name: 'slow', testMatch: 'slow/*.spec.ts', workers: 1 },
    { name: 'firefox', testMatch: 'firefox/*.spec.ts', workers: 1 },
  ],
  webServer: {
    command: `node e2e/serve.mjs ${site} ${baseURL}`,
    url: baseURL,
  },
});
