import { readFileSync } from 'node:fs';
import { expect, test, type Playground } from './playground.ts';

const searched = ({ verdict }: Playground) =>
  expect(verdict).toHaveAttribute('data-search', 'done', { timeout: 100_000 });

const SET_UP = `const queue = clCreateCommandQueue(context, device, 0);
const out = new Int32Array(16);
const buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 64, out);
const k = kernel('k');
clSetKernelArg(k, 0, buffer);
`;

/** Right on the default driver, where the status query never sees the kernel complete. */
const LUCKY = {
  'host.ts': `${SET_UP}const done = clEnqueueNDRangeKernel(queue, k, null, [1]);
const isDone = clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS) === CL_COMPLETE;
clEnqueueReadBuffer(queue, buffer, isDone ? CL_FALSE : CL_TRUE, 0, 64, out);
console.log('got', out[0]);
clFinish(queue);`,
  'k.cl': 'kernel void k(global int* out) { out[0] = 7; }',
};

/** Sixteen tickets can be drawn in more orders than any search has time for. */
const TICKETS = {
  'host.ts': `${SET_UP}clEnqueueNDRangeKernel(queue, k, null, [15], [1]);
clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 64, out);
console.log(out.join());`,
  'k.cl': 'kernel void k(global int* out) { out[1 + get_global_id(0)] = atomic_inc(out); }',
};

test('one click mends the first example, and the editor or the notice undoes it', async ({
  playground,
  page,
}) => {
  await playground.open();
  await expect(playground.verdict).toContainText('The program is faulty');
  await expect(playground.findings).toContainText('Verified: the program is then correct');
  await playground.button('Apply fix').click();
  await expect(playground.verdict).toContainText('The program is correct');
  await expect(playground.editor).toContainText('output, [squared]);');
  await expect(playground.output).toContainText('512 squared is 262144');

  await page.keyboard.press('ControlOrMeta+Z');
  await expect(playground.verdict).toContainText('The program is faulty');
  await expect(playground.editor).not.toContainText('output, [squared]);');
  expect(await playground.button('Undo').count()).toBe(0);

  await playground.button('Apply fix').click();
  await expect(playground.editor).toContainText('output, [squared]);');
  await playground.button('Undo').click();
  await expect(playground.editor).not.toContainText('output, [squared]);');
});

test('the editor offers a kernel’s fix as a quick fix', async ({ playground, page }) => {
  await playground.openFiles({
    'host.ts': `${SET_UP}clEnqueueNDRangeKernel(queue, k, null, [16], [16]);\nclFinish(queue);`,
    'k.cl': `kernel void k(global int* out) {
  local int tile[16];
  tile[get_local_id(0)] = 1;
  out[get_local_id(0)] = tile[0];
}`,
  });
  await searched(playground);
  await expect(playground.editor).toBeVisible();
  await playground.findings.getByRole('button', { name: 'k.cl:4' }).click();
  await expect(page.locator('.monaco-editor.focused')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+.');
  await expect(
    page.getByText('Add barrier(CLK_LOCAL_MEM_FENCE) before line 4 (the program is then'),
  ).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(playground.verdict).toContainText('The program is correct');
});

test('a fault of another schedule is listed, marked, replayed and kept by a link', async ({
  playground,
  page,
}) => {
  await playground.openFiles(LUCKY);
  await expect(playground.verdict).toContainText('The program is faulty, though this run was lucky');
  await expect(playground.findings.first()).toContainText(/host-race.*on another schedule/);
  await expect(page.locator('.squiggly-error')).toBeVisible();
  await expect(playground.output).toHaveText('got 7');

  await playground.button('Replay').click();
  const banner = page.getByRole('region', { name: 'Schedule' });
  await expect(playground.output).toHaveText('got 0');
  await expect(banner).toContainText('A schedule overrides');

  await playground.open((await playground.share()).url);
  await expect(playground.output).toHaveText('got 0');
  await expect(playground.findings.first()).toContainText('In this run the program prints "got 0"');
  await expect(page.getByText('This run differs')).toBeHidden();
  await playground.button('Leave the schedule').click();
  await expect(banner).toBeHidden();
  await expect(playground.output).toHaveText('got 7');
});

test('a fix applied during a replay gives back the driver that was chosen', async ({ playground }) => {
  await playground.openFiles(
    {
      'host.ts': `${SET_UP}const other = clCreateCommandQueue(context, device, 0);
const done = clEnqueueNDRangeKernel(queue, k, null, [1]);
clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, 64, out, [done]);`,
      'k.cl': LUCKY['k.cl'],
    },
    { driver: 'eager' },
  );
  await playground.button('Replay').click();
  await expect(playground.button('Driver lazy')).toBeVisible();
  await playground.button('Apply fix').click();
  await expect(playground.verdict).toContainText('The program is correct');
  await expect(playground.button('Driver eager')).toBeVisible();
});

test('each distinct output is one click away', async ({ playground }) => {
  await playground.openFiles({ ...TICKETS, 'host.ts': TICKETS['host.ts'].replace('[15]', '[2]') });
  await expect(playground.verdict).toContainText('The program is correct');
  await expect(playground.output).toContainText('2,0,1,');
  await playground.chooseFromMenu('2 outputs seen', '2,1,0,');
  await expect(playground.output).toContainText('2,1,0,');
});

test('an edit drops a long search, and gets its own verdict', async ({ playground }) => {
  await playground.openFiles(TICKETS);
  await expect(playground.editor).toBeVisible();
  await playground.appendText(' ');
  await expect(playground.verdict).toContainText(/searching.*\d+ schedules/);
  await playground.replaceText("console.log('nothing to order');");
  await expect(playground.output).toHaveText('nothing to order');
  await expect(playground.verdict).toContainText('The program is correct');
  await expect(playground.button(/outputs seen/)).toBeHidden();
});

test('a search that is cut short says what it left out', async ({ playground }) => {
  await playground.openFiles({
    'host.ts': `${SET_UP}const gate = clCreateUserEvent(context);
clEnqueueNDRangeKernel(queue, k, null, [1], null, [gate]);
clSetUserEventStatus(gate, -1);
clEnqueueMarkerWithWaitList(queue);
clFinish(queue);`,
    'k.cl': LUCKY['k.cl'],
  });
  await expect(playground.verdict).toContainText(/No fault found in \d+ schedules?: .*OPEN-14/);
});

test('in Mesa bug 103586 the driver is blamed, and the added wait is redundant', async ({ playground }) => {
  await playground.open('./#example=mesa-103586/wait-after');
  await expect(playground.verdict).toContainText('The driver is at fault, and the program is correct');
  await expect(playground.findings.filter({ hasText: 'host.ts:14' })).toContainText('redundant-sync');
});

test('a C host is mended with one click', async ({ playground }) => {
  test.slow();
  const host = readFileSync('e2e/cases/polling-a-marker-faulty/host.c', 'utf8');
  await playground.openFiles({ 'host.c': host });
  await searched(playground);
  await playground.button('Apply fix').click();
  await expect(playground.verdict).toContainText('The program is correct');
});
