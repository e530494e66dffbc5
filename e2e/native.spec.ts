import { readFileSync } from 'node:fs';
import { expect, linkTo, test } from './playground.ts';

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');
const isClang = (url: string) => /llvm/.test(url);

const CASE = 'cases/upload-queue-and-compute-queue';

test('a C host is compiled, judged and edited, and clang is downloaded once', async ({
  playground,
  page,
}) => {
  const downloads: string[] = [];
  page.on('request', (request) => isClang(request.url()) && downloads.push(request.url()));
  await playground.open();
  expect(downloads).toEqual([]);

  const kernel = read(`${CASE}-faulty/kernel.cl`);
  await page.goto('about:blank');
  await page.goto(await linkTo({ 'host.c': read(`${CASE}-faulty/host.c`), 'kernel.cl': kernel }));
  await expect(page.getByRole('progressbar')).toBeVisible();
  await playground.settled();
  const [{ lines }] = JSON.parse(read(`${CASE}-faulty/expect.json`)).findings;
  await expect(playground.findings.first()).toContainText(new RegExp(`host\\.c:(${lines.join('|')})`));
  const parts = downloads.length;
  expect(parts).toBeGreaterThan(1);

  await playground.replaceText('int main(void) { return missing; }');
  await expect(playground.findings.first()).toContainText("undeclared identifier 'missing'");
  await expect(page.locator('.squiggly-error')).toBeVisible();

  // After a reload, clang comes from the browser's cache.
  await playground.openFiles({ 'host.c': read(`${CASE}-fixed/host.c`), 'kernel.cl': kernel });
  await expect(playground.output).toHaveText(JSON.parse(read(`${CASE}-fixed/expect.json`)).stdout);
  expect(downloads).toHaveLength(parts);
});

test('a C++ host runs on the bindings, after a failed download, and follows a kernel edit', async ({
  playground,
  page,
  context,
}) => {
  const programs = '../src/hosts/native/testing/programs';
  const kernel = read(`${programs}/square.cl`);
  await context.route(/llvm-resources/, (route) => route.fulfill({ status: 503 }));
  await playground.openFiles({ 'host.cpp': read(`${programs}/bindings.cpp`), 'square.cl': kernel });
  await expect(playground.findings.first()).toContainText('clang could not be loaded');

  await context.unrouteAll();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(playground.output).toHaveText('140', { timeout: 100_000 });

  await page.locator('.file-tab', { hasText: 'square.cl' }).click();
  await playground.replaceText(kernel.replace('i * i', 'i'));
  await expect(playground.output).toHaveText('28');
});
