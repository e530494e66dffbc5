import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { BREAK, RIGHT, SPEED } from '../src/engine/testing/lessons.ts';
import { encodeLink } from '../src/scenario/link.ts';
import { expectAccessible } from './accessibility.ts';
import { expect, Playground, test } from './playground.ts';

const linkToLesson = (lesson) => encodeLink({ scenario: { ...lesson.start, lesson } }, './');
const challengeOf = (page) => page.getByRole('status', { name: 'Challenge' });

test('a newcomer is led to lesson 1, predicts, fixes it and finds it done in the gallery', async ({
  page,
  playground,
}) => {
  await playground.open();
  await page.getByRole('link', { name: 'Start lesson 1' }).click();
  const lesson = page.getByRole('complementary', { name: 'Lesson' });
  await expect(page.getByRole('heading', { name: 'Predict first' })).toBeVisible();
  await expect(playground.verdict).toHaveCount(0);

  await lesson.getByRole('group').getByRole('button').first().click();
  await expect(playground.findings.first()).toContainText('host-race');
  await lesson.getByTitle('Show in the timeline').first().press('Enter');
  await expect(page.locator('.inspector-pane')).toContainText('clEnqueueNDRangeKernel');
  await playground.button('Show a hint').click();
  await expect(lesson.getByRole('heading', { name: /^Hint/ })).toHaveCount(1);
  await expectAccessible(page, '.guide');

  await playground.findings.first().getByRole('button', { name: 'XFER-4' }).click();
  await expect(page.getByRole('dialog')).toContainText('Reading, Writing and Copying Buffer Objects');
  await expect(page.getByRole('dialog').getByRole('link', { name: /^Lesson 1:/ })).toBeVisible();
  await page.keyboard.press('Escape');

  const start = (await playground.share()).scenario.files[0].content as string;
  await playground.replaceText('console.log("done");');
  await expect(challengeOf(page)).toContainText('Not yet');
  await playground.replaceText(start.replace('CL_FALSE', 'CL_TRUE'));
  await expect(challengeOf(page)).toContainText('Solved');
  await playground.saved();

  await playground.open('./#lesson=1');
  await expect(challengeOf(page)).toContainText('Solved');
  await playground.button('Course').click();
  await page.getByRole('searchbox', { name: 'Search the course' }).fill('when an enqueue returns');
  await expect(page.getByRole('dialog').getByRole('link').first()).toContainText('done');
  await expectAccessible(page, '.dialog');
});

test('an edited solution is no attempt, even after a reload', async ({ page, playground }) => {
  await playground.open(await linkToLesson(SPEED));
  const help = page.getByRole('button', { name: /^Show (a|another) hint|^Show the solution/ });
  await expect(help).toBeVisible();
  while (await help.isVisible()) await help.click();
  await playground.button('Run the solution').click();
  await expect(challengeOf(page)).toContainText('The worked solution');
  await playground.appendText('\n// mine');
  await playground.saved();
  await page.reload();
  await expect(challengeOf(page)).toContainText('The worked solution');
  await playground.button('Back to my attempt').click();
  await expect(challengeOf(page)).toContainText('The goal is');
});

test('an investigation starts at its first step, from any variant', async ({ page, playground }) => {
  await playground.open('./#example=device-queue-2017/full-size');
  await playground.button('Investigate').click();
  await expect(page.getByRole('complementary', { name: 'Case study' })).toContainText('step 1 of');
});

test('a student breaks a program by playing the driver', async ({ page, playground }) => {
  await playground.open(await linkToLesson(BREAK));
  await page.getByRole('complementary').getByRole('button', { name: 'Be the driver' }).click();
  const driver = page.getByRole('region', { name: 'Be the driver' });
  await driver.getByRole('button', { name: 'Go on until it waits' }).click();
  await driver.getByRole('button', { name: 'Run read buffer' }).click();
  await expect(driver).toContainText('2 moves');
  await driver.getByRole('button', { name: 'Finish the run' }).click();
  await expect(challengeOf(page)).toContainText('You broke it');
});

test("a student speeds a program up, and a stranger's text does nothing", async ({ page, playground }) => {
  const hostile =
    '<img src="https://example.org/a" onerror="throw 1">\n\n![b](https://example.org/b) [run](javascript:throw(1)) [ref][r]\n\n[r]: javascript:throw(1)\n';
  await playground.open(await linkToLesson({ ...SPEED, text: SPEED.text.replace('Go.', hostile) }));
  await expect(challengeOf(page)).toContainText('The goal is');
  await expect(page.getByRole('complementary').locator('img, a')).toHaveCount(0);
  await playground.replaceText(RIGHT);
  await expect(challengeOf(page)).toContainText('within the goal');
});

test('a lesson written in the page is checked, kept and shared', async ({ page, playground }) => {
  await playground.open();
  await playground.chooseFromMenu('File', 'New lesson');
  const checks = page.getByRole('status', { name: 'Checks' });
  await expect(checks).toContainText('The lesson works');
  const text = page.getByRole('textbox', { name: 'Lesson text' });
  await text.fill(
    (await text.inputValue()).replace('My lesson', 'Reads').replace('command:fill', 'command:gone'),
  );
  await playground.button('Solution').click();
  await playground.appendText('clFinish(null);');
  await playground.saved();
  await page.reload();
  await expect(checks).toContainText('"command:gone" points at nothing');
  await expect(checks).toContainText('own solution fails');

  const { scenario, title } = await playground.share();
  expect(title).toBe('Reads');
  expect(scenario.files).toEqual(scenario.lesson.start.files);
  expect(scenario.lesson.solution[0].content).toContain('clFinish(null)');
});

test('a dialog that cannot be downloaded says so, and the page stays', async ({ page, playground }) => {
  await playground.open();
  await page.route(/gallery-.*\.js$/, (route) => route.abort());
  await playground.button('Course').click();
  await expect(page.getByText(/The course could not be shown.*Check the connection/)).toBeVisible();
  await expect(playground.output).toContainText('squared');
});

test('an embed plays where storage is blocked', async ({ page, playground, context }) => {
  await playground.open();
  await playground.button('Share').click();
  const snippet = await page.getByRole('textbox', { name: 'Embed' }).inputValue();
  await context.addInitScript(() => {
    const get = () => {
      throw new DOMException('Blocked', 'SecurityError');
    };
    for (const name of ['localStorage', 'sessionStorage', 'indexedDB', 'caches'])
      Object.defineProperty(window, name, { get });
  });
  await page.route('**/slides', (route) =>
    route.fulfill({ contentType: 'text/html', body: `<body style="width: 800px">${snippet}` }),
  );
  await page.goto('/slides');
  const frame = page.frameLocator('iframe');
  await expect(frame.getByRole('status', { name: 'Verdict' })).toContainText('numbers');
  const playhead = frame.getByRole('slider', { name: /playhead/i });
  const atTheEnd = await playhead.inputValue();
  await frame.getByRole('button', { name: /^Play/ }).click();
  await expect(playhead).not.toHaveValue(atTheEnd);
  await frame.getByRole('button', { name: 'Code' }).click();
  await expect(frame.getByRole('region', { name: 'Editor' })).toContainText('clFlush');
});

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test('after one visit the site works offline, and an update waits for other tabs', async ({
    page,
    playground,
    context,
  }) => {
    const site = process.env.E2E_SITE ?? 'dist/site';
    const serve = sirv(site, { setHeaders: (response) => response.setHeader('Cache-Control', 'no-store') });
    let state: 'up' | 'down' | 'updated' = 'up';
    const server = createServer((request, response) => {
      if (state === 'down') return request.destroy();
      request.url = request.url.slice('/deep/down'.length);
      if (state === 'up' || request.url !== '/service-worker.js') return serve(request, response);
      return response
        .setHeader('Content-Type', 'text/javascript')
        .end(`${readFileSync(`${site}/service-worker.js`)}// new`);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const address = `http://127.0.0.1:${server.address().port}/deep/down/`;
    try {
      await playground.open(address);
      await page.waitForFunction(() => navigator.serviceWorker.controller, null, { timeout: 60_000 });

      state = 'down';
      await playground.open(address);
      await playground.replaceText('console.log("offline", 6 * 7);');
      await expect(playground.output).toHaveText('offline 42');
      await playground.saved();
      const other = new Playground(await context.newPage());
      await other.page.goto(`${address}#lesson=1`);
      await expect(other.page.getByRole('heading', { name: 'Predict', exact: true })).toBeVisible();

      state = 'updated';
      await page.bringToFront();
      await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
      await playground.button('Update').click();
      await expect(page.getByText('Close your other Syncpoint tabs first.')).toBeVisible();
      await other.page.close();
      await expect.poll(() => page.evaluate(async () => (await navigator.locks.query()).held.length)).toBe(1);
      await Promise.all([page.waitForEvent('load'), playground.button('Update').click()]);
      await expect(playground.output).toHaveText('offline 42');
    } finally {
      server.close().closeAllConnections();
    }
  });
});
