// A link is a stranger's code.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as unwatched } from '@playwright/test';
import { expect, linkTo, Playground, test } from './playground.ts';

const QUEUE = 'const queue = clCreateCommandQueue(context, device, 0);';

test('a script reaches no network, storage or DOM', async ({ playground }) => {
  await playground.openFiles({
    'host.js': `console.log(['fetch', 'indexedDB', 'document', 'postMessage'].filter((name) => name in globalThis).length)`,
  });
  await expect(playground.output).toHaveText('0');
});

/** Runs in the page or in a worker, as code that had escaped its sandbox would. Gives the ways that were open. */
async function waysOut(address: string) {
  // Code that a debugger calls may use eval until it first returns.
  await new Promise((resolve) => setTimeout(resolve));
  const ways = {
    eval: () => (0, Function)('return 1')(),
    fetch: () => fetch(`${address}/fetch`, { mode: 'no-cors' }),
    import: () => import(`${address}/import`),
    importBlob: () => import(URL.createObjectURL(new Blob([''], { type: 'text/javascript' }))),
    font: () => new FontFace('a', `url(${address}/font)`).load(),
    socket: () =>
      new Promise((onopen, onerror) =>
        Object.assign(new WebSocket(address.replace('http', 'ws')), { onopen, onerror }),
      ),
  };
  const tried = await Promise.allSettled(Object.values(ways).map(async (way) => way()));
  return Object.keys(ways).filter((_, index) => tried[index].status === 'fulfilled');
}

unwatched('the policy holds in the page and in every worker', async ({ page, context }) => {
  const heard: string[] = [];
  const server = createServer((request, response) => {
    heard.push(request.url!);
    const type = request.url === '/' ? 'text/html' : 'text/javascript';
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Content-Type': type }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${server.address().port}`;
  // A worker starts from a blob that imports its module, which tells the workers apart.
  await page.addInitScript(() => {
    const create = URL.createObjectURL;
    window.blobs = {};
    URL.createObjectURL = (blob) => {
      const url = create(blob);
      window.blobs[url] = blob;
      return url;
    };
  });
  const expectConfined = (module: string) =>
    expect(async () => {
      const workers = page.workers();
      const urls = workers.map((worker) => worker.url());
      const sources = await page.evaluate(
        (all) => Promise.all(all.map((url) => window.blobs[url].text())),
        urls,
      );
      const worker = workers[sources.findIndex((source) => source.includes(module))];
      expect(await worker.evaluate(waysOut, address)).toEqual([]);
    }).toPass({ timeout: 30_000 });
  try {
    const playground = new Playground(page);
    const goTo = async (files) => page.evaluate((link) => (location.href = link), await linkTo(files));
    const complete = async (text: string) => {
      await playground.appendText(text);
      await page.keyboard.press('Control+Space');
      await expect(page.locator('.suggest-widget')).toBeVisible();
    };
    await playground.open();
    expect(await page.evaluate(waysOut, address)).toEqual([]);
    await expectConfined('run-worker');
    await complete('\ncl');
    await expectConfined('ts.worker');
    // Monaco's own worker supplies the words of a plain text.
    await goTo({ 'a.txt': 'syncpoint\ns' });
    await expect(playground.editor).toContainText('syncpoint');
    await complete('y');
    await expectConfined('editor.worker');
    // The compiler's worker starts, although this test has no need of clang.
    await page.route('**/*.bin', () => {});
    await goTo({ 'host.c': 'int main() {}' });
    await expectConfined('compile-worker');
    expect(heard).toEqual([]);

    // Without a policy, the same code gets through.
    const control = await context.newPage();
    await control.goto(address);
    expect(await control.evaluate(waysOut, address)).toEqual(['eval', 'fetch', 'import', 'importBlob']);
    expect(heard).toEqual(expect.arrayContaining(['/fetch', '/import', '/font']));
  } finally {
    server.close().closeAllConnections();
  }
});

test('names, output and messages stay text', async ({ page, playground }) => {
  const markup = '<img src=x><b>&]]>';
  const script = `${QUEUE} const out = new Int32Array(1);
    clEnqueueReadBuffer(queue, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, out), CL_FALSE, 0, 4, out);
    console.log('${markup}', out[0]); clFinish(queue); throw new Error('${markup}');`;
  const files = { 'host.ts': `import './${markup}.ts';`, [`${markup}.ts`]: script };
  await playground.open(await linkTo(files, { args: [markup] }, { title: markup }));
  await expect(playground.output).toContainText(markup);
  await expect(playground.findings.filter({ hasText: `Error: ${markup}` })).toHaveCount(1);
  await playground.findings.first().locator('.finding-message').click();

  for (const view of ['Timeline', 'Graph', 'Kernel', 'Compare']) {
    await playground.button(view).click();
    await expect(page.getByRole('region', { name: view })).toBeVisible();
    await expect(page.locator('img[src=x], b:text("&")')).toHaveCount(0);
  }
});

test('past a limit the page names it and shows the run so far, and then goes on working', async ({
  page,
  playground,
}) => {
  await playground.open();
  for (const [bomb, limit] of [
    ['for (const all = []; ; ) all.push(new Uint8Array(2 ** 27));', 'limit of 512 MB'],
    ['for (;;) clCreateBuffer(context, 0, 2 ** 28);', '512 MB of device memory'],
    ['(function down() { down(); })();', 'stack overflow'],
    ['for (;;) console.log("x".repeat(2 ** 20));', 'printed more than 16 MiB'],
  ]) {
    const text = `${QUEUE} const soFar = clEnqueueMarkerWithWaitList(queue); clFinish(queue);\n${bomb}`;
    await playground.replaceText(text);
    await expect(playground.verdict).toContainText(limit);
    await expect(page.locator('.timeline-pane .stale')).toHaveCount(0);
    const { files } = (await playground.share()).scenario;
    expect(files).toContainEqual({ path: 'host.ts', content: text });
  }
  await playground.replaceText(`console.log('still here');`);
  await expect(playground.output).toHaveText('still here');
});

test('a worker that dies, or cannot be downloaded, loses no text', async ({ page, playground }) => {
  await page.route('**/run-worker*', (route) => route.abort());
  await page.goto(await linkTo({ 'host.ts': 'console.log(1)' }));
  await expect(playground.verdict).toContainText('could not be loaded');
  await page.unrouteAll();
  await playground.replaceText(`console.log('kept')`);
  await expect(playground.output).toHaveText('kept');

  for (const worker of page.workers()) await worker.evaluate(() => close()).catch(() => {});
  await playground.appendText(`; console.log('too')`);
  await expect(async () => {
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(playground.output).toHaveText('kept too', { timeout: 5000 });
  }).toPass();
});
