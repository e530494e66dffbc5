import { readFileSync } from 'node:fs';
import { expect, test } from './playground.ts';
import { ADDRESSES, runInNode } from './same-run.ts';

for (const [name, addressOf] of Object.entries(ADDRESSES)) {
  test(`the trace and the output are those of Node: ${name}`, async ({ page, playground }, info) => {
    await playground.open(await addressOf());
    const { url } = await playground.share();
    const download = page.waitForEvent('download');
    await playground.chooseFromMenu('Export', 'Trace Event JSON');
    const trace = readFileSync(await (await download).path(), 'utf8');
    expect({ stdout: await playground.output.textContent(), trace }).toEqual(runInNode(url, info));
  });
}
