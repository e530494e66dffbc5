// What every benchmark of the page starts from: the built site on loopback, and Chromium.

import { chromium, type Browser } from '@playwright/test';
import { program } from 'commander';
import { findBrowser } from '../../tools/find-programs.mjs';
import { serveSite, type Site } from './site.ts';

export async function withSite<Result>(
  folder: string,
  measure: (browser: Browser, site: Site) => Promise<Result>,
): Promise<Result> {
  const site = await serveSite(folder);
  try {
    const browser = await chromium.launch({ executablePath: findBrowser() });
    return await measure(browser, site).finally(() => browser.close());
  } finally {
    site.close();
  }
}

/** Reads the command line, and prints the rows. */
export async function benchmark(
  measure: (browser: Browser, site: Site, runs: number) => Promise<object[]>,
  { samples = true } = {},
): Promise<void> {
  program.option('--site <folder>', 'the built site', 'dist/site');
  if (samples) program.option('--runs <count>', 'samples for each median', Number, 5);
  const options = program.parse().opts<{ site: string; runs: number }>();
  console.table(await withSite(options.site, (browser, site) => measure(browser, site, options.runs)));
}
