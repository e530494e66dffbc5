import { loadScenario } from '../../src/cli/load-scenario.ts';
import { encodeLink } from '../../src/scenario/link.ts';
import { withSite } from '../page/harness.ts';
import { editToTimeline, openToTimeline } from '../page/probes.ts';
import type { Job } from './programs.ts';

/** From an edit of the kernel to the new timeline, so with the host already compiled. */
export function millisecondsInPage(siteFolder: string, job: Job, runs: number): Promise<number[]> {
  return withSite(siteFolder, async (browser, site) => {
    const { files, settings } = await loadScenario(job.folder, {}, job.args);
    const needed = files.filter(({ path }) => path === job.kernelFile || !path.endsWith('.cl'));
    const link = await encodeLink({ scenario: { files: needed, settings } }, site.url);
    const { page } = await openToTimeline(browser, link);
    return editToTimeline(page, job.kernelFile, runs);
  });
}
