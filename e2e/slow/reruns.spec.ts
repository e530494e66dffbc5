import { expect, test } from '../playground.ts';

const KERNEL = 'kernel void fill(global int *out, int run) { out[get_global_id(0)] = run + RUN; }';
const HOST = `const queue = clCreateCommandQueue(context, device, 0), out = new Int32Array(16384);
const buffer = clCreateBuffer(context, 0, out.byteLength), fill = kernel('fill', '-D RUN=' + run);
clSetKernelArg(fill, 0, buffer);
clSetKernelArg(fill, 1, run);
for (let i = 0; i < 20; i++) clEnqueueNDRangeKernel(queue, fill, null, [1024], [64]);
clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4096, out);
console.log(out[0] / 2);`;

test('a thousand edits grow neither the page nor its workers', async ({ page, playground, browser }) => {
  test.setTimeout(900_000);
  await playground.openFiles({ 'host.ts': `const run = 0;\n${HOST}`, 'fill.cl': KERNEL });
  await playground.editor.click();
  const session = await browser.newBrowserCDPSession();

  function ask(sessionId: string, method: string) {
    return new Promise((resolve) => {
      session.on('Target.receivedMessageFromTarget', function hear({ message }) {
        const { id, result } = JSON.parse(message);
        if (id === undefined) return;
        session.off('Target.receivedMessageFromTarget', hear);
        resolve(result);
      });
      void session.send('Target.sendMessageToTarget', {
        sessionId,
        message: JSON.stringify({ id: 1, method }),
      });
    });
  }

  /** What the page and each worker hold after a collection, with their arrays and WebAssembly memories. */
  async function megabytes() {
    await page.waitForTimeout(2000);
    const sizes = { page: 0, worker: 0 };
    for (const { type, targetId } of (await session.send('Target.getTargets')).targetInfos) {
      if (!(type in sizes)) continue;
      const { sessionId } = await session.send('Target.attachToTarget', { targetId });
      await ask(sessionId, 'HeapProfiler.collectGarbage');
      const { usedSize, embedderHeapUsedSize, backingStorageSize } = await ask(
        sessionId,
        'Runtime.getHeapUsage',
      );
      sizes[type] += (usedSize + embedderHeapUsedSize + backingStorageSize) / 2 ** 20;
      await session.send('Target.detachFromTarget', { sessionId });
    }
    return sizes;
  }

  async function edit(from: number, to: number) {
    for (let run = from; run <= to; run++) {
      await page.keyboard.press('ControlOrMeta+Home');
      await page.keyboard.press('Shift+End');
      await page.keyboard.insertText(`const run = ${run};`);
      await page.waitForFunction(
        (text) => document.querySelector('[aria-label=Output] pre')?.textContent === text,
        `${run}\n`,
      );
    }
  }

  // Compiled code grows at first.
  await edit(1, 200);
  const before = await megabytes();
  await edit(201, 1200);
  const after = await megabytes();
  console.log({ before, after });
  expect(before.worker).toBeGreaterThan(1);
  expect(after.page - before.page).toBeLessThan(8);
  expect(after.worker - before.worker).toBeLessThan(8);
});
