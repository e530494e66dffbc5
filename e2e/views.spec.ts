import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { expectAccessible } from './accessibility.ts';
import { expect, inspector, test, type Playground } from './playground.ts';

const FILES = {
  'kernel.cl': `kernel void fill(global int *out) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_group_id(0) == 2 && get_local_id(0) >= 12) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = 7;
}`,
  'host.ts': `const compute = clCreateCommandQueue(context, device, 0);
const transfer = clCreateCommandQueue(context, device, 0);
const out = new Int32Array(64);
const buf = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, out.byteLength, out);
const fill = kernel('fill');
clSetKernelArg(fill, 0, buf);
clEnqueueNDRangeKernel(compute, fill, null, [64], [16]);
clFlush(compute);
clEnqueueReadBuffer(transfer, buf, CL_TRUE, 0, out.byteLength, out);
clFinish(compute);
clEnqueueMarkerWithWaitList(transfer);
clFinish(transfer);
`,
};

const part = (page: Page, name: RegExp) => page.locator('.figure').getByRole('button', { name });

async function exported(playground: Playground, item: string) {
  const download = playground.page.waitForEvent('download');
  await playground.chooseFromMenu('Export', item);
  return readFileSync(await (await download).path());
}

const SVG_TAGS = ['clipPath', 'g', 'path', 'rect', 'svg', 'text'];

async function exportedSvg(playground: Playground) {
  return playground.page.evaluate(
    (text) => {
      const svg = new DOMParser().parseFromString(text, 'image/svg+xml');
      return {
        tags: [...new Set([...svg.querySelectorAll('*')].map(({ tagName }) => tagName))],
        texts: [...svg.querySelectorAll('text')].map(({ textContent }) => textContent).join('\n'),
      };
    },
    String(await exported(playground, 'SVG')),
  );
}

test('the graph shows the missing edge and any chain, follows the playhead, and travels in a link', async ({
  page,
  playground,
}) => {
  await playground.openFiles(FILES);
  await playground.button('Graph').click();
  await expect(part(page, /^read buf/)).toHaveAccessibleName(
    /unordered with fill: missing edge, race on buf/,
  );

  await part(page, /^fill/).click();
  await playground.button('Order with…').click();
  await part(page, /^read buf/).click();
  await expect(inspector(page)).toContainText('Nothing orders fill line 7 and read buf line 9');
  await part(page, /^marker/).click();
  await expect(inspector(page).locator('.chain li')).toHaveText([/clFinish.*FIN-1/, /marker.*SYNC-1/]);
  await expectAccessible(page, 'main');

  await playground.button('Go to the start').click();
  await expect(async () => {
    await page.keyboard.press('l');
    await expect(part(page, /^fill/)).toHaveAccessibleName(/; queued/, { timeout: 1 });
  }).toPass({ intervals: [0] });

  await playground.open((await playground.share()).url);
  await expect(part(page, /^marker/)).toHaveAttribute('aria-current', 'true');
  await expect(part(page, /^fill/)).toHaveAccessibleName(/; queued; before/);
  await expect(inspector(page)).toContainText('Ordered on every driver');
});

test('the kernel view shows a divergent barrier, a race, and the children of a parent', async ({
  page,
  playground,
}) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await playground.openFiles(FILES);
  await playground.button('Kernel').click();
  const group = page.getByRole('spinbutton', { name: 'Work-items of group' });
  await expect(part(page, /^2\. barrier, line 4/)).toHaveAccessibleName(
    /only 12 of 16 arrived; items 12 to 15 returned/,
  );
  await expect(group).toHaveValue('2');
  await expectAccessible(page, '.views');
  await part(page, /^group 3 on unit/).click();
  await expect(group).toHaveValue('3');
  await expect(part(page, /^2\. barrier, line 4/)).toHaveAccessibleName(/all 16 arrived/);

  await page.locator('.file-tab', { hasText: 'kernel.cl' }).click();
  await playground.replaceText(
    'kernel void fill(global int *out) { if (get_group_id(0) == 3 && get_local_id(0) % 9 == 0) out[0] = 1; }',
  );
  await expect(part(page, /^Race on out/)).toHaveAccessibleName(/item 9 writes on line 1, and item 0 writes/);

  await playground.open('./#example=device-queue-2017/full-size');
  await playground.button('Kernel').click();
  const countIn = async (name: RegExp, count: RegExp) =>
    Number(count.exec((await part(page, name).getAttribute('aria-label'))!)![1].replace(',', ''));
  const [refused, accepted] = [
    await countIn(/^Generation 0/, /([\d,]+) refused/),
    await countIn(/^Generation 1/, /([\d,]+) ×/),
  ];
  expect(refused + accepted).toBe(57_344);
  await expect(page.locator('.figure').first()).toContainText('Fill of deviceQueue');
  await playground.button('Graph').click();
  await expect(part(page, /^child ×/)).toBeVisible();
  expect(await part(page, /./).count()).toBeLessThan(10);
});

test('a comparison marks where two drivers part, and what an edit changed', async ({ page, playground }) => {
  const difference = page.getByRole('status', { name: 'Difference' });
  await playground.openFiles(FILES);
  await playground.button('Compare').click();
  await playground.button('The eager driver').click();
  await expect(difference).toContainText('First difference');
  await page
    .getByRole('region', { name: 'Other run: eager' })
    .getByRole('button', { name: "kernel 'fill' is submitted" })
    .click();
  await expect(inspector(page).getByRole('heading')).toHaveText('fill');
  await expectAccessible(page, '.views');

  await playground.chooseFromMenu(/^With/, 'Keep this run');
  await expect(difference).toHaveText('The timelines are the same. The output is the same.');
  await playground.appendText("clFlush(transfer); console.log('done');");
  await expect(difference).toContainText('Line 1 of the output is “done” here, and missing in the other run');

  await playground.open((await playground.share()).url);
  await expect(page.getByRole('region', { name: /^This run:/ })).toContainText('clFlush is called');
  await expect(page.getByRole('region', { name: /^Kept run:/ })).toContainText('there are no more calls');
});

test('each export holds the view', async ({ page, playground }) => {
  await playground.openFiles({
    'host.ts': `const queue = clCreateCommandQueue(context, device, 0);
      const größe = clCreateBuffer(context, CL_MEM_READ_WRITE, 4);
      clEnqueueWriteBuffer(queue, größe, CL_TRUE, 0, 4, new Int32Array(1));`,
  });

  await page.getByRole('checkbox', { name: 'What made the run this long' }).check();
  await expect(page.getByRole('list', { name: 'Critical path' })).toContainText('the host');
  await expectAccessible(page, '.views');
  const timeline = await exportedSvg(playground);
  expect(timeline.tags.sort()).toEqual(SVG_TAGS);
  expect(timeline.texts).toMatch(/Copy engines[^]*critical path/);

  const png = await exported(playground, 'PNG');
  expect(png.toString('latin1', 1, 4)).toBe('PNG');
  expect(png.readUInt32BE(16)).toBeGreaterThanOrEqual(1920);
  const { traceEvents } = JSON.parse(String(await exported(playground, 'Trace Event JSON')));
  expect(traceEvents).toContainEqual(expect.objectContaining({ name: 'clEnqueueWriteBuffer' }));

  await playground.button('Graph').click();
  await expect(part(page, /^write/)).toBeVisible();
  expect((await exportedSvg(playground)).texts).toContain('write größe\nqueue, line 3');
});

test('markup in a name stays text in the SVG of every view', async ({ page, playground }) => {
  const markup = '<a>&';
  // No identifier can hold markup, so it is put into the trace on its way to the page.
  await page.addInitScript((prefix) => {
    window.Worker = class extends Worker {
      constructor(...parameters) {
        super(...parameters);
        this.addEventListener('message', ({ data }) => {
          const trace = data.value?.trace;
          if (trace) trace.strings = trace.strings.map((text) => `${prefix}\0${text}`);
        });
      }
    };
  }, markup);
  await playground.openFiles(FILES);
  for (const view of ['Timeline', 'Graph', 'Kernel', 'Compare']) {
    await playground.button(view).click();
    if (view === 'Compare') await playground.button('The eager driver').click();
    await expect(page.locator('.views').locator('.plot, .figure').first()).toBeVisible();
    const { tags, texts } = await exportedSvg(playground);
    expect(texts).toContain(`${markup}\uFFFD`);
    expect(SVG_TAGS).toEqual(expect.arrayContaining(tags));
  }
});

test('pane sizes are remembered, a presentation fills the screen, and a phone shows every view', async ({
  page,
  playground,
}) => {
  const widthOf = async (selector: string) => (await page.locator(selector).boundingBox())!.width;
  await page.setViewportSize({ width: 1280, height: 720 });
  await playground.openFiles(FILES);
  const usual = await widthOf('.views');
  const scrolling = (parts: Element[]) =>
    parts.filter((part) => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight)
      .length;
  expect(await page.locator('.split-part').evaluateAll(scrolling)).toBe(0);
  await page.getByRole('separator', { name: 'Resize the code' }).press('ArrowLeft');
  await expect.poll(() => widthOf('.views')).toBeGreaterThan(usual + 20);
  const resized = await widthOf('.views');
  await page.reload();
  await playground.settled();
  expect(await widthOf('.views')).toBeCloseTo(resized, -1);

  await page.keyboard.press('p');
  await expect.poll(() => widthOf('.views')).toBe(1280);
  await expect(playground.verdict).toHaveCSS('font-size', '18px');
  await expectAccessible(page);
  await playground.button('Presentation mode').click();

  await page.setViewportSize({ width: 390, height: 844 });
  for (const [tab, content] of [
    ['Graph', '.figure'],
    ['Kernel', '.figure'],
    ['Compare', '.compare-choices'],
    ['Timeline', '.plot'],
  ]) {
    await playground.button(tab).click();
    await expect(page.locator(content).first()).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
  await playground.button('Step back').click();
  await expect(page.locator('.playhead')).toBeVisible();
});
