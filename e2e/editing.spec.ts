import type { Route } from '@playwright/test';
import { expect, linkTo, test, timelinePixels } from './playground.ts';

const SPIN = `const queue = clCreateCommandQueue(context, device, 0);
const spin = kernel('spin');
clSetKernelArg(spin, 0, clCreateBuffer(context, CL_MEM_READ_WRITE, 4));
clEnqueueNDRangeKernel(queue, spin, null, [1], [1]);
clFinish(queue);
console.log('done');`;
const spinKernel = (body) => `kernel void spin(global float *x) { *x = 1; ${body} }`;

test('the first visit shows a broken example that has run, and an edit mends it and its timeline', async ({
  page,
  playground,
}) => {
  await playground.open();
  await expect(playground.verdict).toContainText('The program is faulty');
  await expect(playground.findings.first()).toContainText('command-race');
  await expect(playground.output).toContainText('512 squared is 512');
  await expect(page.locator('.squiggly-error').first()).toBeVisible();
  const before = await timelinePixels(page);

  const { scenario } = await playground.share();
  await playground.replaceText(
    scenario.files[0].content.replace('size, output)', 'size, output, [squared])'),
  );
  await expect(playground.output).toContainText('512 squared is 262144');
  await expect(playground.verdict).toHaveClass(/ok/);
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
  await expect.poll(() => timelinePixels(page)).not.toBe(before);
});

test('a finding leads to its lines and selects its command', async ({ page, playground }) => {
  await playground.open();
  await playground.findings.first().locator('.finding-message').click();
  expect((await playground.share()).selection).toContain('host.ts');
  await playground.button('kernel.cl').click();
  await playground.findings.first().locator('.source-link').nth(1).click();
  await expect(page.locator('.file-tab[aria-current=true]')).toHaveText('host.ts');
  await expect(page.locator('.revealed-line')).toBeVisible();
});

test('a kernel that does not build is marked, and the last timeline stays, dimmed', async ({
  page,
  playground,
}) => {
  await playground.open();
  await playground.button('kernel.cl').click();
  await playground.appendText('missing');
  await expect(playground.verdict).toContainText(/does not build.*missing/);
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await expect(page.locator('.timeline-pane .stale .plot canvas')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(page.locator('.timeline-pane .stale')).toHaveCount(0);
});

test('a half-typed name in a script keeps the last timeline too', async ({ page, playground }) => {
  await playground.open();
  await playground.replaceText('const queue = clCreateComm');
  await expect(playground.verdict).toContainText(/crashed.*clCreateComm/);
  await expect(
    page.locator('.timeline-pane .stale').getByRole('button', { name: 'transfer lane' }),
  ).toBeVisible();
});

for (const [file, endless, mended] of [
  ['host.ts', 'for (let i = 0; ; i++) Math.sqrt(i);', SPIN],
  ['spin.cl', spinKernel('for (ulong i = 0; ; i++) *x = sin(*x + i);'), spinKernel('')],
]) {
  test(`an endless loop in ${file} is stopped with the text intact`, async ({ playground }) => {
    await playground.openFiles({ 'host.ts': SPIN, 'spin.cl': spinKernel('') });
    await playground.button(file).click();
    await playground.replaceText(endless);
    await playground.button('Stop').click();
    await expect(playground.verdict).toContainText('Stopped');
    expect((await playground.share()).scenario.files).toContainEqual({ path: file, content: endless });

    await playground.replaceText(mended);
    await expect(playground.output).toHaveText('done');
  });
}

test('files are added, renamed with their undo history, and deleted', async ({ page, playground }) => {
  await playground.openFiles({ 'host.ts': SPIN });
  const name = page.getByRole('textbox', { name: 'Name' });
  await playground.button('Add a file').click();
  await name.fill('host.ts');
  await expect(page.getByRole('alert').filter({ hasText: 'already' })).toBeVisible();
  await name.fill('a.cl');
  await name.press('Enter');
  await expect(page.locator('.monaco-editor.focused')).toBeVisible();
  await page.keyboard.insertText(spinKernel(''));
  await expect(playground.output).toHaveText('done');

  await playground.chooseFromMenu('File actions', 'Rename');
  await name.fill('kernels/b.cl');
  await name.press('Enter');
  expect((await playground.share()).scenario.files[1]).toEqual({
    path: 'kernels/b.cl',
    content: spinKernel(''),
  });

  await playground.editor.click();
  await expect(async () => {
    await page.keyboard.press('ControlOrMeta+Z');
    await expect(playground.editor).toHaveText('', { timeout: 100 });
  }).toPass({ timeout: 30_000 });

  await playground.chooseFromMenu('File actions', 'Delete');
  await playground.button('Delete').click();
  await expect(page.locator('.file-tab')).toHaveText(['host.ts']);
  await expect(playground.verdict).toContainText('spin');
});

test('the editor completes the host API and the built-ins', async ({ page, playground }) => {
  await playground.open();
  for (const [file, typed, offered] of [
    ['kernel.cl', 'get_local_s', 'get_local_size'],
    ['host.ts', 'clEnqueueBarrierW', 'clEnqueueBarrierWithWaitList'],
  ]) {
    await page.locator('.file-tab', { hasText: file }).click();
    await playground.appendText(typed);
    await page.keyboard.press('Control+Space');
    await expect(page.locator('.suggest-widget .monaco-list-row').first()).toContainText(offered);
    await page.keyboard.press('Escape');
  }
});

test('menus wait for their code, and if it never comes the page says so and keeps the edits', async ({
  page,
  playground,
}) => {
  await playground.openFiles({ 'host.ts': 'console.log(1);' });
  await playground.appendText('console.log(2);');
  await playground.saved();

  const held: Route[] = [];
  await page.route(/gestures-.*\.js$/, (route) => route.abort());
  await page.route(/menu-primitives-.*\.js$/, (route) => void held.push(route));
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('could not be loaded');
  await expect(playground.output).toHaveText('1 2');
  await playground.button('File').press('Enter');
  await held[0].continue();
  await expect(page.getByRole('menu')).toContainText('Export as a zip');
});

test('the site’s trimmed sucrase reads TypeScript and imports, and places an error', async ({
  playground,
}) => {
  await playground.openFiles({
    'box.ts': `export enum Side { Left, Right }
      export default class Box<T> { constructor(readonly item?: T) {} }`,
    'host.ts': `import Box, { Side } from './box.ts';
      const same = <T,>(value: T): T => value;
      try { same<Box<number>>(null!).item; } catch { console.log(new Box(<number>1_000)?.item ?? 0, Side[1]); }
      const lost: number = missing;`,
  });
  await expect(playground.output).toContainText('1000 Right');
  await expect(playground.findings.first()).toContainText('host.ts:4');
});

test('the editor checks the types of the open program, with its imports as they now stand', async ({
  page,
  playground,
}) => {
  const underlined = page.locator('.squiggly-error');
  await playground.openFiles({ 'host.ts': `const count: number = 'many';` });
  await expect(underlined).toHaveCount(1);

  await page.goto(
    await linkTo({
      'host.ts': `import { one } from './lib/one.ts';\nconst a: string = one;\nconst b: string = one;\nconst c: number = one;`,
      'lib/one.ts': 'export const one = 1;',
    }),
  );
  await expect(underlined).toHaveCount(2);

  await playground.button('lib/one.ts').click();
  await playground.replaceText(`export const one = 'one';`);
  await playground.button('host.ts').click();
  await expect(playground.editor).toContainText('const c');
  await expect(underlined).toHaveCount(1);
});
