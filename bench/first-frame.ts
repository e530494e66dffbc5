// The first frame of a trace, beside speedscope's of the same trace: npm run bench:first-frame [-- --site FOLDER --runs N]
//
// Each clock starts when the page has the whole trace: ours as typed arrays from its worker, speedscope's as the
// Trace Event JSON that we export. "From navigation" adds loading the page, and for us running the program too.
// Without a GPU, speedscope's WebGL is emulated, which slows it.

import type { Browser } from '@playwright/test';
import { median } from 'd3-array';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadExample } from '../src/course/examples.ts';
import { prepare } from '../src/engine/prepare.ts';
import { run } from '../src/engine/run.ts';
import { encodeLink } from '../src/scenario/link.ts';
import { traceEventJson } from '../src/trace/export/trace-event.ts';
import { benchmark } from './page/harness.ts';
import { openToTimeline } from './page/probes.ts';
import { serveSite } from './page/site.ts';

interface Times {
  milliseconds: number;
  drawing: number;
}

declare global {
  interface Window {
    firstFrame: Promise<Times>;
  }
}

const TARGET = 0.5;
const CASES = [
  ['two-queues', 'race'],
  ['clover-2014', 'faulty'],
  ['device-queue-2017', 'full-size'],
  ['device-queue-2017', 'maximum-size'],
];

/** Runs in speedscope before its own scripts. It draws text only once it has a profile to show. */
function installClocks(): void {
  let received = 0;
  const { arrayBuffer } = Response.prototype;
  Response.prototype.arrayBuffer = async function () {
    const bytes = await arrayBuffer.call(this);
    received = performance.now();
    return bytes;
  };
  window.firstFrame = new Promise((resolve) => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (...args) {
      resolve({ milliseconds: performance.now(), drawing: performance.now() - received });
      fillText.apply(this, args);
    };
  });
}

async function openSpeedscope(browser: Browser, url: string): Promise<Times> {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript(installClocks);
  await page.goto(`${url}#profileURL=${encodeURIComponent(`${url}trace.json`)}`, { waitUntil: 'commit' });
  const times = await page.evaluate(() => window.firstFrame);
  await page.close();
  return times;
}

const folder = mkdtempSync(join(tmpdir(), 'speedscope-'));
cpSync(dirname(createRequire(import.meta.url).resolve('speedscope/dist/release/index.html')), folder, {
  recursive: true,
});

await benchmark(async (browser, site, runs) => {
  const rows = [];
  for (const [example, variant] of CASES) {
    const { scenario } = await loadExample(example, variant);
    const prepared = await prepare(scenario, () => Promise.reject(new Error('The cases are scripts.')));
    writeFileSync(join(folder, 'trace.json'), [...traceEventJson(run(prepared).trace)].join(''));
    const peer = await serveSite(folder);
    const [ours, theirs]: Times[][] = [[], []];
    for (let sample = 0; sample < runs; sample++) {
      const { page, ...times } = await openToTimeline(browser, await encodeLink({ scenario }, site.url));
      await page.close();
      ours.push(times);
      theirs.push(await openSpeedscope(browser, peer.url));
    }
    peer.close();
    for (const [from, key] of [
      ['the trace', 'drawing'],
      ['navigation', 'milliseconds'],
    ] as const) {
      const [own, other] = [ours, theirs].map((samples) =>
        Math.round(median(samples, (times) => times[key])!),
      );
      const ratio = Number((own / other).toFixed(2));
      rows.push({
        case: `${example}/${variant}`,
        from,
        'Syncpoint, ms': own,
        'speedscope, ms': other,
        ratio,
        met: key === 'drawing' ? ratio <= TARGET : '',
      });
    }
  }
  return rows;
}).finally(() => rmSync(folder, { recursive: true }));
