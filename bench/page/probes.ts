// Clocks that run inside the page, so that no figure includes a round trip to the driver of the browser.

import type { Browser, Page } from '@playwright/test';

interface Drawn {
  /** When the frame that shows a finished run began, and when that run's result reached the page. */
  at: number;
  received: number;
}

declare global {
  interface Window {
    nextTimeline: Promise<Drawn>;
    awaitTimeline(): void;
    lastKeyAt: number;
  }
}

/** Runs in the page before any of its own scripts. */
function installClocks(): void {
  let received = 0;
  window.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      super(url, options);
      this.addEventListener('message', () => (received = performance.now()));
    }
  };
  addEventListener('keydown', () => (window.lastKeyAt = performance.now()), { capture: true });
  window.awaitTimeline = () => {
    window.nextTimeline = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('No timeline was drawn in two minutes.')), 120_000);
      const observer = new MutationObserver((changes) => {
        const verdict = document.querySelector('[aria-label=Verdict][aria-busy=false]');
        if (!changes.some(({ target }) => target === verdict) || !document.querySelector('.plot canvas'))
          return;
        observer.disconnect();
        const resultAt = received;
        requestAnimationFrame(() => resolve({ at: performance.now(), received: resultAt }));
      });
      observer.observe(document, { subtree: true, attributeFilter: ['aria-busy'] });
    });
  };
  window.awaitTimeline();
}

/** `milliseconds` counts from the start of navigation, `drawing` from the result's arrival; `drawnAt` is a date. */
export async function openToTimeline(
  browser: Browser,
  url: string,
): Promise<{ page: Page; milliseconds: number; drawing: number; drawnAt: number }> {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript(installClocks);
  await page.goto(url, { waitUntil: 'commit' });
  const times = await page.evaluate(async () => {
    const { at, received } = await window.nextTimeline;
    return { milliseconds: at, drawing: at - received, drawnAt: performance.timeOrigin + at };
  });
  return { page, ...times };
}

/** From a key in the editor to the frame that shows the new run. Each key lengthens a comment, so no text repeats. */
export async function editToTimeline(page: Page, file: string, edits: number): Promise<number[]> {
  await page.locator('.file-tab', { hasText: file }).click();
  await page.locator('.monaco-editor .view-lines').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText('// ');
  // The editor's language service starts behind the first timeline.
  await page.waitForTimeout(3000);
  const times: number[] = [];
  for (let edit = 0; edit < edits; edit++) {
    await page.evaluate(() => window.awaitTimeline());
    await page.keyboard.press('1');
    times.push(await page.evaluate(async () => (await window.nextTimeline).at - window.lastKeyAt));
    await page.waitForTimeout(200);
  }
  return times;
}

/** The script time of each frame while the wheel zooms from the whole run to single commands and back, panning between. */
export async function frameTimes(page: Page, axis: string): Promise<number[]> {
  await page.getByRole('button', { name: axis, exact: true }).click();
  return page.locator('.plot-area').evaluate(async (area) => {
    const { left, top, width } = area.getBoundingClientRect();
    const times: number[] = [];
    for (let frame = 0; frame < 320; frame++) {
      await new Promise(requestAnimationFrame);
      const delta = frame % 2 ? { deltaX: frame % 4 === 1 ? 30 : -30 } : { deltaY: frame < 160 ? -100 : 100 };
      const start = performance.now();
      area.dispatchEvent(
        new WheelEvent('wheel', { ...delta, clientX: left + width * 0.55, clientY: top + 50, bubbles: true }),
      );
      // React renders, and the canvas is drawn, in a microtask that the event has queued.
      await Promise.resolve();
      times.push(performance.now() - start);
    }
    return times;
  });
}
