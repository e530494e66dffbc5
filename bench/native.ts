// Times C and C++ hosts in the built site, in Chromium: npm run bench:native [-- --site FOLDER --runs N]

import { median } from 'd3-array';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { encodeLink } from '../src/scenario/link.ts';
import { DEFAULT_SETTINGS } from '../src/scenario/scenario.ts';
import { benchmark } from './page/harness.ts';
import { editToTimeline, openToTimeline } from './page/probes.ts';

const C_CASE = 'e2e/cases/upload-queue-and-compute-queue-fixed';
const CPP_PROGRAM = 'src/hosts/native/testing/programs';
const PROGRAMS = [
  { language: 'C', host: `${C_CASE}/host.c`, kernel: `${C_CASE}/kernel.cl`, hostTarget: 1500 },
  { language: 'C++', host: `${CPP_PROGRAM}/bindings.cpp`, kernel: `${CPP_PROGRAM}/square.cl` },
];
const KERNEL_TARGET = 100;

await benchmark(async (browser, site, runs) => {
  const rows: { measure: string; milliseconds: number; target?: number }[] = [];
  for (const { language, host, kernel, hostTarget } of PROGRAMS) {
    const files = [host, kernel].map((path) => ({
      path: basename(path),
      content: readFileSync(path, 'utf8'),
    }));
    const link = await encodeLink({ scenario: { files, settings: DEFAULT_SETTINGS } }, site.url);
    const { page, milliseconds } = await openToTimeline(browser, link);
    const edit = async (path: string): Promise<number> =>
      Math.round(median(await editToTimeline(page, basename(path), runs))!);
    rows.push(
      {
        measure: `${language}: link to timeline, with clang to load`,
        milliseconds: Math.round(milliseconds),
      },
      { measure: `${language}: host edit to timeline`, milliseconds: await edit(host), target: hostTarget },
      {
        measure: `${language}: kernel edit to timeline`,
        milliseconds: await edit(kernel),
        target: KERNEL_TARGET,
      },
    );
    await page.close();
  }
  return rows;
});
