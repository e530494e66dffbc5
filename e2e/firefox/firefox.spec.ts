// The page in the system's own Firefox. Playwright drives only its own build, so Puppeteer does the driving.

import { test as base, expect } from '@playwright/test';
import { launch, type Page } from 'puppeteer-core';
import { findFirefox } from '../../tools/find-programs.mjs';
import { ADDRESSES, runInNode } from '../same-run.ts';

const test = base.extend<{ tab: Page }>({
  tab: async ({ viewport }, provide, info) => {
    const browser = await launch({
      browser: 'firefox',
      executablePath: findFirefox(),
      defaultViewport: viewport,
      env: { ...process.env, TZ: 'Pacific/Auckland' },
      extraPrefsFirefox: { 'browser.download.folderList': 2, 'browser.download.dir': info.outputDir },
    });
    const tab = await browser.newPage();
    const problems: unknown[] = [];
    tab.on('pageerror', (error) => problems.push(error));
    tab.setDefaultTimeout(90_000);
    await provide(tab);
    await tab.screenshot({ path: info.outputPath('page.png') }).finally(() => browser.close());
    expect(problems).toEqual([]);
  },
});

const VERDICT = '[aria-label=Verdict][aria-busy=false]';
const textOf = (tab: Page, selector: string) =>
  tab
    .locator(selector)
    .map((element) => element.textContent)
    .wait();
const press = (tab: Page, name: string) => tab.locator(`button::-p-text(${name})`).click();

for (const [name, addressOf] of Object.entries(ADDRESSES)) {
  test(`the trace and the output are those of Node: ${name}`, async ({ tab, baseURL }, info) => {
    await tab.goto(new URL(await addressOf(), baseURL).href);
    await tab.waitForSelector(VERDICT);
    const stdout = await textOf(tab, '[aria-label=Output] pre');
    await press(tab, 'Share');
    const url = await tab
      .locator('[role=dialog] input')
      .map((input) => input.value)
      .wait();
    await tab.keyboard.press('Escape');

    await tab.evaluate(() => {
      const { createObjectURL } = URL;
      URL.createObjectURL = (blob) => {
        if (blob.type === 'application/json') globalThis.exported = blob;
        return createObjectURL(blob);
      };
    });
    await tab.locator('[aria-label=Export]').click();
    await tab.locator('[role=menu] ::-p-text(Trace Event JSON)').click();
    await tab.waitForFunction('globalThis.exported');
    expect({ stdout, trace: await tab.evaluate('exported.text()') }).toEqual(runInNode(url, info));
  });
}

test('a fix mends the first example, each view opens, and an edit survives a reload', async ({
  tab,
  baseURL,
}) => {
  await tab.goto(baseURL!);
  await expect.poll(() => textOf(tab, VERDICT)).toContain('faulty');
  await press(tab, 'Apply');
  await expect.poll(() => textOf(tab, VERDICT)).toMatch(/correct/i);

  await tab.locator('.monaco-editor .view-lines').click();
  await tab.keyboard.down('Control');
  await tab.keyboard.press('End');
  await tab.keyboard.up('Control');
  await tab.keyboard.type('console.log(6*7+1000);');
  await expect.poll(() => textOf(tab, '[aria-label=Output] pre')).toContain('1042');
  await tab.reload();
  await expect.poll(() => textOf(tab, '[aria-label=Output] pre')).toContain('1042');

  for (const view of ['Graph', 'Kernel', 'Compare', 'Timeline']) {
    await tab.locator(`[aria-label=Views] ::-p-text(${view})`).click();
    if (view === 'Compare') await press(tab, 'The eager driver');
    await tab.waitForSelector(`section[aria-label=${view}] :is(canvas, svg text)`);
  }
});
