import { chromium } from '@playwright/test';
import { loadScenario } from '../../src/cli/load-scenario.ts';
import { encodeLink } from '../../src/scenario/link.ts';
import { findBrowser } from '../../tools/find-programs.mjs';
import { editToTimeline, openToTimeline } from '../page/probes.ts';
import { serveSite } from '../page/site.ts';
import type { Job } from './programs.ts';

/** From an edit of the kernel to the new timeline, so with the host already compiled. */
export async function millisecondsInPage(siteFolder: string, job: Job, runs: number): Promise<number[]> {
  const site = await serveSite(siteFolder);
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    const { files, settings } = await loadScenario(job.folder, {}, job.args);
    const needed = files.filter(({ path }) => path === job.kernelFile || !path.endsWith('.cl'));
    const link = await encodeLink({ scenario: { files: needed, settings } }, site.url);
    const { page } = await openToTimeline(browser, link);
    return await editToTimeline(page, job.kernelFile, runs);
  } finally {
    await browser.close();
    site.close();
  }
}
