// Times the built site in Chromium, as a user meets it: npm run bench:page [-- --site FOLDER --runs N]

import type { Browser } from '@playwright/test';
import { median, quantile } from 'd3-array';
import { loadExample } from '../src/course/examples.ts';
import { encodeLink } from '../src/scenario/link.ts';
import { DEFAULT_SETTINGS, type Scenario } from '../src/scenario/scenario.ts';
import { benchmark } from './page/harness.ts';
import { editToTimeline, frameTimes, openToTimeline } from './page/probes.ts';
import type { Site } from './page/site.ts';

interface Row {
  measure: string;
  result: string;
  target: string;
  met: boolean;
}

const FULL_SIZE_CASES = [
  { name: '23,328 pending commands', example: 'clover-2014', variant: 'faulty' },
  { name: '57,344 children, most refused', example: 'device-queue-2017', variant: 'full-size' },
  { name: '57,344 children, all accepted', example: 'device-queue-2017', variant: 'maximum-size' },
];

/** Each round leaves two calls, two lives, a transfer, a work-group and a flush: more than a million slices in all. */
const MILLION_SLICES: Scenario = {
  settings: DEFAULT_SETTINGS,
  files: [
    { path: 'kernel.cl', content: 'kernel void bump(global int *cell) { *cell += 1; }' },
    {
      path: 'host.ts',
      content: `const queue = clCreateCommandQueue(context, device, 0);
        const cell = clCreateBuffer(context, CL_MEM_READ_WRITE, 4);
        const value = new Int32Array(1);
        const bump = kernel('bump');
        clSetKernelArg(bump, 0, cell);
        clEnqueueWriteBuffer(queue, cell, CL_TRUE, 0, 4, value);
        for (let round = 0; round < 150_000; round++) {
          clEnqueueNDRangeKernel(queue, bump, null, [1], [1]);
          clEnqueueReadBuffer(queue, cell, CL_TRUE, 0, 4, value);
        }`,
    },
  ],
};

function row(measure: string, value: number, target: number, unit: string): Row {
  return {
    measure,
    result: `${Number(value.toPrecision(3))} ${unit}`,
    target: `${target} ${unit}`,
    met: value <= target,
  };
}

async function measure(browser: Browser, site: Site, runs: number): Promise<Row[]> {
  /** In a new profile each time, so that every cache is cold. */
  const open = async (scenario: Scenario): Promise<Awaited<ReturnType<typeof openToTimeline>>> => {
    site.forgetRequests();
    return openToTimeline(browser, await encodeLink({ scenario }, site.url));
  };
  const timeOpening = async (
    scenario: Scenario,
  ): Promise<{ milliseconds: number; drawing: number; kilobytes: number }> => {
    const samples = [];
    for (let run = 0; run < runs; run++) {
      const { page, milliseconds, drawing, drawnAt } = await open(scenario);
      samples.push({ milliseconds, drawing, kilobytes: site.gzippedBytesBefore(drawnAt) / 1000 });
      await page.close();
    }
    return {
      milliseconds: median(samples, (sample) => sample.milliseconds)!,
      drawing: median(samples, (sample) => sample.drawing)!,
      kilobytes: median(samples, (sample) => sample.kilobytes)!,
    };
  };

  const lesson = (await loadExample('two-queues')).scenario;
  const link = await timeOpening(lesson);
  const rows = [
    row('Link to timeline', link.milliseconds, 1000, 'ms'),
    row('Gzipped before the first timeline', link.kilobytes, 600, 'KB'),
  ];

  const editing = await open(lesson);
  for (const file of ['host.ts', 'kernel.cl']) {
    rows.push(
      row(`Edit to timeline, ${file}`, median(await editToTimeline(editing.page, file, runs * 3))!, 50, 'ms'),
    );
  }
  await editing.page.close();

  for (const { name, example, variant } of FULL_SIZE_CASES) {
    const { milliseconds, drawing } = await timeOpening((await loadExample(example, variant)).scenario);
    rows.push(
      row(`Link to timeline, ${name}`, milliseconds, 1000, 'ms'),
      row('  from its result to its first frame', drawing, 50, 'ms'),
    );
  }

  const { page } = await open(MILLION_SLICES);
  for (const axis of ['Steps', 'Time']) {
    const times = await frameTimes(page, axis);
    rows.push(row(`Frame at a million slices, ${axis.toLowerCase()}, median`, median(times)!, 8, 'ms'));
    rows.push(row('  95th percentile', quantile(times, 0.95)!, 8, 'ms'));
  }
  return rows;
}

await benchmark(measure);
