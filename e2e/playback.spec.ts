import type { Page } from '@playwright/test';
import { spawnSync } from 'node:child_process';
import { expectAccessible } from './accessibility.ts';
import { expect, test } from './playground.ts';
import { COMMAND } from './same-run.ts';

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const caption = (page: Page) => page.getByRole('status', { name: 'This step' });
const side = (page: Page, name: string) => region(page, 'Memory').getByRole('group', { name, exact: true });

const PLAYBACK = '.transport, section:has(> .panel-bar)';

test('the line, the queues and the output follow the playhead, and a link keeps it', async ({
  page,
  playground,
}) => {
  await playground.open('./#example=two-queues');
  await playground.button('Queues').click();
  await page.keyboard.press('j');
  await expect(caption(page)).toHaveText('The program prints “2 squared is 4 …”.');
  await expect(playground.output).toContainText('512 squared');
  await page.keyboard.press('j');
  await expect(caption(page)).toContainText('clWaitForEvents returns');
  await expect(playground.output).toHaveText('');

  await page.getByRole('slider', { name: 'Playhead' }).press('Home');
  await expect(caption(page)).toHaveText('The program starts.');
  for (let steps = 0; steps < 30 && (await caption(page).innerText()) !== "Kernel 'square' starts."; steps++)
    await page.keyboard.press('l');
  const queue = (name: string) => region(page, 'Queues').getByRole('group', { name, exact: true });
  await expect(queue('compute')).toContainText('CL_RUNNING');
  await expect(queue('transfer')).toContainText('CL_QUEUED');
  const [marked, read] = [
    page.locator('.playhead-source'),
    playground.editor.getByText('clEnqueueReadBuffer'),
  ];
  await expect(marked.first()).toBeVisible();
  expect(Math.abs((await marked.first().boundingBox())!.y - (await read.boundingBox())!.y)).toBeLessThan(5);
  await expectAccessible(page, PLAYBACK);

  const link = await playground.share();
  expect(link.playhead).toBe('started host.ts:12#0');
  await playground.open(link.url);
  await expect(caption(page)).toHaveText("Kernel 'square' starts.");
  await expect(queue('compute')).toContainText('CL_RUNNING');

  const ruler = (await page.locator('.playhead-ruler').boundingBox())!;
  await page.mouse.move(ruler.x + ruler.width / 2, ruler.y + 5);
  await page.mouse.down();
  await page.mouse.move(ruler.x, ruler.y + 60);
  await page.mouse.up();
  await expect(caption(page)).toHaveText('The program starts.');
  await playground.button('Speed: 1×').click();
  await playground.button('Play').click();
  await expect(caption(page)).toContainText('The host');
  await playground.button('Pause').click();
  await expect(playground.button('Play')).toBeVisible();
});

test('memory shows the stale tail of Mesa bug 103586, and who wrote each side', async ({
  page,
  playground,
}) => {
  await playground.open('./#example=mesa-103586/faulty');
  await playground.button('Memory').click();
  const staleSlices = (await playground.output.innerText()).match(/\./g)!.length;
  await side(page, 'Host')
    .getByRole('button', { name: `${(staleSlices * 576).toLocaleString('en')} stale` })
    .click();
  await expect(side(page, 'Host').getByRole('status')).toContainText('= 0, stale. Written by map volume');
  await expect(side(page, 'Device').getByRole('status')).toContainText(
    `work-group ${24 - staleSlices} of fill_volume`,
  );
  await side(page, 'Host')
    .getByRole('group', { name: /^Elements/ })
    .press('ArrowLeft');
  await expect(side(page, 'Host').getByRole('status')).not.toContainText('stale');
  await side(page, 'Device')
    .locator('.memory-cells canvas')
    .click({ position: { x: 0, y: 0 } });
  await expect(side(page, 'Device').getByRole('status')).toContainText('[0] = 1.');
  await playground.button('Values').click();
  await expect(side(page, 'Device').getByRole('cell').nth(3)).toHaveText('10');
  await expectAccessible(page, PLAYBACK);

  await playground.button('Go to the start').click();
  await expect(side(page, 'Device')).toContainText('It has not been created yet.');
  await playground.chooseVariant('A conforming driver');
  await expect(region(page, 'Memory')).toHaveAttribute('aria-busy', 'false');
  await expect(side(page, 'Host')).toContainText('unmapped');
  await expect(side(page, 'Host')).not.toContainText('stale');
});

test('a user’s schedule gives its own output, in the page, in its link and on the command line', async ({
  page,
  playground,
}) => {
  const driver = region(page, 'Be the driver');
  const choose = async (...names: string[]) => {
    for (const name of names) {
      const before = await driver.locator('.driver-count').textContent();
      await driver.getByRole('button', { name, exact: true }).press('Enter');
      await expect(driver.locator('.driver-count')).not.toHaveText(before!);
    }
  };
  await playground.open('./#example=two-queues');
  await playground.button('Be the driver').click();
  await choose('Go on until it waits');
  await expect(driver.getByRole('list', { name: 'Not allowed' })).toContainText(
    'blocked in clEnqueueReadBuffer',
  );
  await expect(driver.locator(':focus')).toHaveCount(1);
  await choose('Run square', 'Undo', 'Start square', 'Run work-group 7');
  await expect(caption(page)).toContainText("Work-group 7 of kernel 'square'");
  await playground.button('Memory').click();
  await expect(side(page, 'Device')).toContainText('448 not written by a kernel');
  await expectAccessible(page, PLAYBACK);

  await choose('Run read numbers');
  await expect(playground.output).toHaveText('');
  await choose('Finish the run');
  const printed = '2 squared is 2\n512 squared is 262144\n';
  await expect(playground.output).toHaveText(printed);
  const { url } = await playground.share();
  await playground.open(url);
  await expect(playground.output).toHaveText(printed);
  expect(spawnSync(process.execPath, [COMMAND, 'run', url], { encoding: 'utf8' }).stdout).toBe(printed);

  await playground.button('Be the driver').click();
  await expect(playground.output).toContainText('2 squared is 4');
});
