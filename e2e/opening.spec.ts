import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from './playground.ts';

const LAB = {
  'data/input.bin': new Uint8Array([0, 255, 13, 10, 200]),
  'host.js': `console.log('js');\n`,
  'host.ts': `\uFEFF// größe\r\nconsole.log('ts');\n`,
};

async function writeFolder(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}

test('a folder opens with its exact bytes, asks for its main, and comes back from an export', async ({
  page,
  playground,
}, info) => {
  await playground.open();
  await page
    .getByLabel('Folder')
    .setInputFiles(await writeFolder(info.outputPath('lab'), { ...LAB, '.git/HEAD': '' }));
  await page.locator('.main-choices').getByText('host.ts').click();
  await expect(playground.output).toHaveText('ts');
  await playground.button('host.ts').click();
  await expect(playground.editor).toContainText('größe');
  const { scenario } = await playground.share();
  expect(scenario.files).toEqual(Object.entries(LAB).map(([path, content]) => ({ path, content })));

  const download = page.waitForEvent('download');
  await playground.chooseFromMenu('File', 'Export');
  await (await download).saveAs(info.outputPath('lab.zip'));
  await playground.chooseFromMenu('Examples', 'Two queues');
  await expect(playground.output).toContainText('squared');
  await page.getByLabel('Files or a zip').setInputFiles(info.outputPath('lab.zip'));
  await expect(playground.output).toHaveText('ts');
  expect((await playground.share()).scenario).toEqual(scenario);
});

test('a folder dropped on the editor runs', async ({ context, page, playground }, info) => {
  await playground.open();
  await expect(playground.editor).toBeVisible();
  const folder = await writeFolder(info.outputPath('lab'), { 'host.js': LAB['host.js'], 'a/b/c.txt': 'c' });
  const session = await context.newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    await session.send('Input.dispatchDragEvent', { type, x: 200, y: 300, data });
  }
  await expect(playground.output).toHaveText('js');
  await expect(page.locator('.file-tab')).toHaveText(['a/b/c.txt', 'host.js']);
});

test('a damaged zip is refused, and what was open stays until something opens', async ({
  page,
  playground,
}) => {
  await playground.open();
  const zip = { name: 'lab.zip', mimeType: 'application/zip', buffer: Buffer.from('PK, and no more') };
  await page.getByLabel('Files or a zip').setInputFiles(zip);
  await expect(page.getByText('This zip cannot be read')).toBeVisible();
  await expect(playground.output).toContainText('squared');

  const host = { name: 'host.ts', mimeType: 'text/plain', buffer: Buffer.from('console.log(7)') };
  await page.getByLabel('Files or a zip').setInputFiles(host);
  await expect(playground.output).toHaveText('7');
  await expect(page.getByText('This zip cannot be read')).toBeHidden();
});

test('arguments are split as a shell would, and macros may keep their -D', async ({ page, playground }) => {
  await playground.open();
  await playground.button('Program settings').click();
  await page.getByLabel('Arguments').fill('4 "a b"');
  await page.getByLabel('Macros').fill('1st');
  await expect(playground.button('Apply')).toBeDisabled();
  await page.getByLabel('Macros').fill('-DN=4 -D DEBUG');
  await playground.button('Apply').click();
  expect((await playground.share()).scenario.settings).toMatchObject({
    args: ['4', 'a b'],
    defines: ['N=4', 'DEBUG'],
  });
});
