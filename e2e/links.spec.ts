import { expect, linkTo, Playground, test } from './playground.ts';

test('a link opened in a fresh profile gives the same run, selection and view', async ({
  browser,
  playground,
}) => {
  await playground.open('./#example=boost-2014/unlucky');
  const { digest: firstSeed } = await playground.share();
  await playground.button('Next seed').click();
  await playground.settled();
  await playground.findings.first().locator('.finding-message').click();
  const sent = await playground.share();
  expect(sent.digest).not.toBe(firstSeed);
  expect(sent.selection).toBeDefined();

  const profile = await browser.newContext();
  const receiver = new Playground(await profile.newPage());
  await receiver.open(sent.url);
  expect(await receiver.share()).toEqual(sent);
  await expect(receiver.output).toHaveText(await playground.output.innerText());
  await expect(receiver.page.getByText('This run differs')).toHaveCount(0);
  await profile.close();
});

test('a replay that differs from what the sender saw says so', async ({ page, playground }) => {
  await playground.open(await linkTo({ 'host.ts': 'console.log(1)' }, {}, { digest: '00000000' }));
  await expect(page.getByText('This run differs from the one that was shared')).toBeVisible();
});

test('a cut-off, damaged or too new link says so, and leads on to the playground', async ({
  page,
  playground,
}) => {
  const link = await linkTo({ 'host.ts': 'console.log(1)' });
  for (const [address, message] of [
    [link.slice(0, -10), 'cut off'],
    [`${link.slice(0, -30)}AAAA${link.slice(-26)}`, 'damaged'],
    [link.replace('#v1', '#v9'), 'newer Syncpoint'],
    ['./#example=none', 'no example named'],
  ]) {
    await page.goto(address);
    await expect(page.getByRole('alert')).toContainText(message);
  }
  await playground.button('Go to the playground').click();
  await expect(playground.verdict).toContainText('The program is faulty');
});
