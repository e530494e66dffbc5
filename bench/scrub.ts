// Times scrubbing in Chromium, on the built site: npm run bench:scrub [-- --site FOLDER]
//
// A scrub is one move of the slider to a scattered place. Its cost is the main thread's processor time up to the end
// of the next frame. Opening a panel is timed by the clock.

import type { Browser, Page } from '@playwright/test';
import { max, median, quantile } from 'd3-array';
import { benchmark } from './page/harness.ts';
import type { Site } from './page/site.ts';

const TARGET_MS = 50;
const SCRUBS = 40;
const CASES = [
  'clover-2014/faulty',
  'mesa-103586/faulty',
  'device-queue-2017/full-size',
  'device-queue-2017/maximum-size',
];

async function scrub(page: Page): Promise<number[]> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async (): Promise<number> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration')!.value;
  };
  const slider = await page.getByRole('slider', { name: 'Playhead' }).elementHandle();
  const times: number[] = [];
  for (let count = 1; count <= SCRUBS; count++) {
    const before = await busyMs();
    await slider!.evaluate(
      async (input: HTMLInputElement, share) => {
        // Past React's own setter, which would hide the change from it.
        Reflect.set(HTMLInputElement.prototype, 'value', share * Number(input.max), input);
        await new Promise((done) =>
          setTimeout(() => done(input.dispatchEvent(new Event('input', { bubbles: true })))),
        );
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      },
      (count * 0.618) % 1,
    );
    times.push((await busyMs()) - before);
  }
  await session.detach();
  return times;
}

async function measure(browser: Browser, site: Site): Promise<object[]> {
  const rows = [];
  for (const example of CASES) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
    page.setDefaultTimeout(180_000);
    await page.goto(`${site.url}#example=${example}`);
    await page.locator('.monaco-editor').waitFor();
    await page.locator('[data-search=done]').waitFor();
    for (const panel of ['Queues', 'Memory']) {
      const opened = performance.now();
      await page.getByRole('button', { name: panel, exact: true }).click();
      await page.locator(`section[aria-label=${panel}]:not([aria-busy=true])`).waitFor();
      const opening = performance.now() - opened;
      const [first, ...rest] = await scrub(page);
      const figures = {
        opening,
        first,
        median: median(rest)!,
        '95%': quantile(rest, 0.95)!,
        slowest: max(rest)!,
      };
      const shown = Object.entries(figures).map(([name, value]) => [`${name}, ms`, Math.round(value)]);
      rows.push({
        example,
        panel,
        ...Object.fromEntries(shown),
        met: Math.max(first, figures.slowest) <= TARGET_MS,
      });
    }
    await page.close();
  }
  return rows;
}

await benchmark(measure, { samples: false });
