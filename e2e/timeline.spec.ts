import type { Page } from '@playwright/test';
import { expect, inspector, test, timelinePixels } from './playground.ts';

const FILES = {
  'kernel.cl': 'kernel void fill(global int *out) { out[get_global_id(0)] = 7; }',
  'host.ts': `const compute = clCreateCommandQueue(context, device, 0);
const transfer = clCreateCommandQueue(context, device, 0);
const out = new Int32Array(64);
const buf = clCreateBuffer(context, CL_MEM_READ_WRITE, out.byteLength);
const fill = kernel('fill');
clSetKernelArg(fill, 0, buf);
const filled = clEnqueueNDRangeKernel(compute, fill, null, [64], [16]);
clFlush(compute);
const aside = clEnqueueMarkerWithWaitList(compute);
const read = clEnqueueReadBuffer(transfer, buf, CL_FALSE, 0, out.byteLength, out, [filled]);
clWaitForEvents([read]);
clFinish(compute);
`,
};

const heading = (page: Page) => inspector(page).getByRole('heading');

/** Moves along a lane, as a user would, until the tooltip says the text. */
async function pointAt(page: Page, lane: string, text: string, depth = 0.65) {
  const title = (await page.getByRole('button', { name: `${lane} lane` }).boundingBox())!;
  const area = (await page.locator('.plot-area').boundingBox())!;
  const y = title.y + title.height * depth;
  for (let x = area.x + 20; x < area.x + area.width; x += 25) {
    await page.mouse.move(x, y);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    if ((await page.getByRole('tooltip').allInnerTexts()).join().includes(text)) return { x, y };
  }
  throw new Error(`Nothing in the ${lane} lane says "${text}".`);
}

test.beforeEach(({ playground }) => playground.openFiles(FILES));

test('a click shows a command, its line and why it waited, and each cause is a link', async ({ page }) => {
  await expect(inspector(page)).toContainText('3 commands in');
  const { x, y } = await pointAt(page, 'transfer', 'read buf');
  await page.mouse.click(x, y);

  await expect(heading(page)).toHaveText('read buf');
  await expect(inspector(page).getByRole('button', { name: 'host.ts:10' })).toBeVisible();
  await expect(page.locator('.revealed-line').first()).toBeVisible();
  const life = inspector(page).getByRole('list', { name: 'Life' });
  await expect(life).toContainText('implicit flush in clWaitForEvents');

  await life.getByRole('button', { name: 'clWaitForEvents' }).click();
  await expect(life).toContainText('The host waits for read buf');
  await page.keyboard.press('Escape');
  await expect(heading(page)).toHaveText('This run');
});

test('the table says what the picture does, and orders the rest by promises alone', async ({
  page,
  playground,
}) => {
  await playground.button('Show as a table').click();
  const row = (name: string) => page.getByRole('row').filter({ has: page.getByRole('rowheader', { name }) });
  await row('read buf').getByRole('button', { name: 'read buf' }).click();

  await expect(row('fill')).toContainText('before');
  await expect(row('marker')).toContainText('unordered');
  await playground.button('Host calls').click();
  await expect(row('clWaitForEvents')).toContainText('read buf');
});

test('the wheel, a drag and the keys move the view, and a link keeps it with the selection', async ({
  page,
  playground,
}) => {
  const whole = await timelinePixels(page);
  const { x, y } = await pointAt(page, 'compute', 'fill', 0.45);
  await page.mouse.click(x, y);
  await page.mouse.wheel(0, -500);
  await expect(playground.button('Show the whole run')).toBeEnabled();
  const zoomed = (await playground.share()).view!.window;
  expect(zoomed[1] - zoomed[0]).toBeCloseTo(0.5, 1);

  await page.mouse.move(x + 150, y);
  await page.mouse.down();
  await page.mouse.move(x + 50, y, { steps: 3 });
  await page.mouse.up();
  await playground.button('Events lane').click();
  const shared = await playground.share();
  expect(shared.view!.window[0]).toBeGreaterThan(zoomed[0]);

  await playground.open(shared.url);
  await expect(heading(page)).toHaveText('fill');
  await expect(playground.button('Events lane')).toHaveAttribute('aria-expanded', 'false');
  expect((await playground.share()).view).toEqual(shared.view);

  await playground.button('Events lane').click();
  await page.keyboard.press('Escape');
  await page.keyboard.press('0');
  await expect.poll(() => timelinePixels(page)).toBe(whole);
  await page.keyboard.press('w');
  await expect(playground.button('Zoom out')).toBeEnabled();
});

test('search and the bracket keys walk the run, and typing in the editor is left alone', async ({
  page,
  playground,
}) => {
  await page.keyboard.press('/');
  await page.keyboard.type('read buf');
  await expect(page.getByText('2 found')).toBeVisible();
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await expect(heading(page)).toHaveText('read buf');
  await page.keyboard.press('[');
  await expect(heading(page)).toHaveText('fill');

  await playground.appendText('// ');
  await page.keyboard.type('wwd?');
  await playground.settled();
  await expect(playground.editor).toContainText('wwd?');
  await expect(playground.button('Zoom out')).toBeDisabled();
  await expect(heading(page)).toHaveText('fill');
});

test('the canvas follows the theme', async ({ page }) => {
  const brightness = () =>
    page
      .locator('.plot canvas')
      .evaluate((canvas) => canvas.getContext('2d').getImageData(2, 2, 1, 1).data[0]);
  expect(await brightness()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(brightness).toBeLessThan(50);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, deviceScaleFactor: 2 });

  test('the canvas is sharp, and a pinch zooms', async ({ page, playground }) => {
    expect(await page.locator('.plot canvas').evaluate((canvas) => canvas.width / canvas.clientWidth)).toBe(
      2,
    );
    const { y } = (await page.locator('.plot-area').boundingBox())!;
    const browser = await page.context().newCDPSession(page);
    for (const [type, reach] of [
      ['touchStart', 20],
      ['touchMove', 40],
      ['touchMove', 80],
    ] as const) {
      await browser.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: [-reach, reach].map((dx) => ({ x: 240 + dx, y: y + 60 })),
      });
    }
    await browser.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await expect(playground.button('Zoom out')).toBeEnabled();
  });
});
