// The founding cases, read from the page. src/course/examples.test.ts holds every variant to its claim.

import { expect, test } from './playground.ts';

test('Clover 2014: 23,328 commands pile up on the faulty driver alone', async ({ page, playground }) => {
  await playground.open('./#example=clover-2014');
  await expect(playground.verdict).toHaveClass(/ok/);
  await expect(page.locator('.inspector-pane')).toContainText('up to 2 at once');
  const checksum = await playground.output.innerText();

  await playground.chooseVariant('Clover, 2014');
  await expect(page.locator('.inspector-pane')).toContainText('up to 23,328 at once');
  await expect(playground.verdict).toContainText('The driver is at fault');
  await expect(playground.output).toHaveText(checksum);

  await playground.chooseVariant('The same, on Clover');
  await expect(playground.verdict).toContainText('hangs the program');
});

test('Beignet 2013: the wait lands in the map', async ({ playground }) => {
  const times = async () => (await playground.output.innerText()).match(/[\d.]+(?= ms)/g).map(Number);
  await playground.open('./#example=beignet-2013/timer');
  await expect(playground.button('Time')).toHaveAttribute('aria-pressed', 'true');
  const [finish, map] = await times();
  expect(finish).toBeGreaterThan(map);

  await playground.chooseVariant('The timer, on Beignet');
  const [faultyFinish, faultyMap] = await times();
  expect(faultyFinish).toBeLessThan(faultyMap);
  await expect(playground.findings.first()).toContainText('FIN-1');
});

test('Boost 2014: a race is reported on a lucky run too; barriers remove it and markers do not', async ({
  playground,
}) => {
  await playground.open('./#example=boost-2014/lucky');
  await expect(playground.output).toContainText('(right)');
  await expect(playground.findings.first()).toContainText('command-race');
  await playground.chooseVariant('Out of order, unlucky');
  await expect(playground.output).toContainText('(wrong)');
  await playground.chooseVariant('Barriers');
  await expect(playground.verdict).toHaveClass(/ok/);
  await playground.chooseVariant('Markers instead');
  await expect(playground.findings.first()).toContainText('command-race');
});

test('Mesa bug 103586: only a wait ahead of the map cures the stale tail', async ({ playground }) => {
  await playground.open('./#example=mesa-103586/faulty');
  await expect(playground.output).toContainText(/#+\.+\s+some are stale/);
  await expect(playground.verdict).toContainText('The driver is at fault');
  for (const [variant, printed] of [
    ['Fix 1: clFinish first', 'all are right'],
    ['Fix 3: wait after the map', 'some are stale'],
    ['Fix 4: wait before the map', 'all are right'],
  ]) {
    await playground.chooseVariant(variant);
    await expect(playground.output).toContainText(printed);
  }
});

test('device queue 2017: children are refused, not unfinished, and that is labelled as inferred', async ({
  page,
  playground,
}) => {
  await playground.open('./#example=device-queue-2017');
  await expect(playground.findings.first()).toContainText('device-queue-overflow');
  const shaded = parseInt(await playground.output.innerText());
  const counts = [shaded, 57_344 - shaded].map((count) => count.toLocaleString('en'));
  await expect(page.locator('.inspector-pane')).toContainText(`${counts[0]} accepted, ${counts[1]} refused`);

  await playground.chooseVariant('Largest queue');
  await expect(page.locator('.inspector-pane')).toContainText('57,344 accepted, 0 refused');
  await expect(playground.output).toContainText('57344 of 57344');

  await playground.button('About').click();
  await expect(page.locator('.prose h2 .badge')).toHaveText(['Stated', 'Inferred']);
});
