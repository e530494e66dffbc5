import { expect, test } from 'vitest';
import { prepareScript } from '../testing/run-script.ts';
import { recordArrivals } from './record-arrivals.ts';

const HOST = `const queue = clCreateCommandQueue(context, device, 0);
  clEnqueueNDRangeKernel(queue, kernel('k'), null, [12], [4]); clFinish(queue);`;
const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);';

async function arrivalsIn(body, group = null, settings = {}) {
  const kernels = `kernel void k() { size_t id = get_local_id(0), group = get_group_id(0);\n${body} }`;
  const { program, scenario } = await prepareScript(HOST, { kernels, ...settings });
  return recordArrivals(program, scenario.settings, { command: 0, group });
}

test('every work-item is seen at each barrier, in the order that the driver ran them', async () => {
  const { rounds, size } = await arrivalsIn(`${BARRIER}\n${BARRIER}`, 1);
  expect(size).toBe(4);
  expect(rounds.map(({ location, arrived, absent }) => [location.line, arrived, absent])).toEqual([
    [2, [0, 1, 2, 3], []],
    [3, [0, 1, 2, 3], []],
  ]);
  const orders = new Set();
  for (const seed of [1, 2, 3, 4])
    orders.add(String((await arrivalsIn(BARRIER, 1, { driver: 'shuffle', seed })).rounds[0].arrived));
  expect(orders.size).toBeGreaterThan(1);
});

test('the group that diverges is found, with those who returned', async () => {
  const { group, rounds } = await arrivalsIn(`if (group == 2 && id >= 3) return;\n${BARRIER}`);
  expect(group).toBe(2);
  expect(rounds).toMatchObject([{ arrived: [0, 1, 2], absent: [{ items: [3], reason: 'returned' }] }]);
});

test('a barrier in each branch leaves each half waiting elsewhere', async () => {
  const { rounds } = await arrivalsIn(`if (id < 2) ${BARRIER}\nelse ${BARRIER}`);
  expect(rounds).toMatchObject([
    { arrived: [0, 1], absent: [{ items: [2, 3], reason: 'elsewhere', location: { line: 3 } }] },
    { arrived: [2, 3], absent: [{ items: [0, 1], reason: 'elsewhere', location: { line: 2 } }] },
  ]);
});

test('a divergence is kept however late it comes', async () => {
  const { rounds, total } = await arrivalsIn(`for (int i = 0; i < 500 + (id == 0); i++) ${BARRIER}`);
  expect(total).toBe(501);
  expect(rounds.length).toBeLessThan(40);
  expect(rounds.at(-1)).toMatchObject({ number: 501, arrived: [0] });
});

test('a group that the launch lacks has no record', async () => {
  expect(await arrivalsIn(BARRIER, 3)).toBeNull();
});

test('the group that races is found, with both work-items', async () => {
  const body = `local int cell[1];\nif (group == 1 && id == 0) cell[0] = 1;\nif (group == 1 && id == 3) cell[0] = 2;`;
  const { group, races } = await arrivalsIn(body);
  expect(group).toBe(1);
  expect(
    races.map(({ name, sides }) => [name, ...sides.map(({ by, location }) => [by.item, location.line])]),
  ).toEqual([['cell', [3, 4], [0, 3]]]);
  expect((await arrivalsIn(body, 2)).races).toEqual([]);
});
