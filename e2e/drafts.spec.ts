import { expect, linkTo, Playground, test } from './playground.ts';

async function draft(playground, word) {
  await playground.replaceText(`console.log('${word}');`);
  await expect(playground.output).toHaveText(word);
}

test('a draft survives a reload, and neither a link nor an example overwrites it', async ({
  page,
  playground,
}) => {
  await playground.open();
  await draft(playground, 'mine');
  await playground.saved();
  await page.reload();
  await expect(playground.output).toHaveText('mine');

  await playground.chooseFromMenu('Examples', 'Two queues');
  await expect(playground.output).toContainText('squared');
  await playground.open(await linkTo({ 'host.ts': `console.log('theirs');` }));
  await draft(playground, 'edited');
  await playground.saved();

  await playground.open();
  await expect(playground.output).toHaveText('edited');
  await playground.chooseFromMenu('File', 'Two queues');
  await expect(playground.output).toHaveText('mine');
});

test('a new program runs clean, and a deleted draft is gone', async ({ page, playground }) => {
  await playground.open();
  await playground.chooseFromMenu('File', 'New program');
  await expect(playground.output).toHaveText('63');
  await expect(playground.findings).toHaveCount(0);
  await playground.saved();
  await playground.chooseFromMenu('File', 'Delete this draft');
  await playground.button('Delete').click();
  await expect(playground.output).toContainText('squared');
  await page.goBack();
  await expect(page.getByText('no longer in this browser')).toBeVisible();
});

test('a chosen driver survives a reload without making a draft', async ({ page, playground }) => {
  await playground.open();
  await playground.chooseFromMenu(/^Driver/, 'beignet-2013');
  await page.reload();
  await expect(playground.button(/^Driver/)).toHaveText(/beignet-2013 faulty/);
  await expect(page.getByText('draft', { exact: true })).toHaveCount(0);
});

test('two tabs that edit one draft both keep their text', async ({ context, page, playground }) => {
  await playground.open();
  await draft(playground, 'common');
  await playground.saved();
  const other = new Playground(await context.newPage());
  await other.open();
  await draft(other, 'second');
  await other.saved();
  await draft(playground, 'first');
  await expect(page.getByText('Another tab changed this draft')).toBeVisible();
  await playground.saved();

  await Promise.all([page.reload(), other.page.reload()]);
  await expect(playground.output).toHaveText('first');
  await expect(other.output).toHaveText('second');
});

for (const [state, target, method] of [
  ['blocked', 'IDBFactory', 'open'],
  ['full', 'IDBObjectStore', 'put'],
]) {
  test(`with ${state} storage the page says so, keeps the edits and asks before closing`, async ({
    page,
    playground,
  }) => {
    await page.addInitScript(`${target}.prototype.${method} = () => { throw new DOMException('${state}'); }`);
    await playground.open();
    await draft(playground, 'precious');
    await expect(page.getByText('Your edits are not being saved')).toBeVisible();

    await playground.chooseVariant('With a wait list');
    await playground.chooseFromMenu('File', 'Two queues');
    await expect(playground.output).toHaveText('precious');

    const asked = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    const dialog = await asked;
    await dialog.dismiss();
    expect(dialog.type()).toBe('beforeunload');
    // Also lets the cancelled close settle: Chromium can crash if its context is closed meanwhile.
    await expect(playground.output).toHaveText('precious');
  });
}
