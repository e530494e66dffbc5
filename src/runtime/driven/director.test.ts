import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Prepared } from '../../engine/prepare.ts';
import { run } from '../../engine/run.ts';
import { commandGraphs, GRAPH_KERNELS, scriptOf } from '../../engine/testing/command-graphs.ts';
import { errorsOf, prepareScript, stdoutOf } from '../../engine/testing/run-script.ts';
import { digestOf } from '../../trace/digest.ts';
import { moveName } from '../../trace/playback/moves.ts';
import { refusalsOf } from '../../trace/playback/options.ts';
import type { RunResult } from '../../trace/result.ts';

const KERNELS = `
  kernel void fill(global int *p) { p[get_global_id(0)] = 7; }
  kernel void spawn(global int *p) {
    int id = get_global_id(0);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ printf("%d ", id); });
  }`;
const SET_UP =
  'const a = clCreateCommandQueue(context, device, 0), b = clCreateCommandQueue(context, device, 0), out = new Int32Array(4);' +
  "const buf = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, out), fill = kernel('fill', '-cl-std=CL2.0'); clSetKernelArg(fill, 0, buf);";
const [FIRST, SECOND] = ['host.ts:2#0', 'host.ts:3#0'];

const prepared = (script: string) => prepareScript(SET_UP + script, { kernels: KERNELS });
const drive = (program: Prepared, ...moves: string[]) =>
  run(program, {}, { ...program.scenario.settings, schedule: { stepped: false, choices: {}, moves } });
const offered = ({ trace, drive }: RunResult) => drive!.decision!.moves.map((move) => moveName(trace, move));
const refused = ({ drive }: RunResult) =>
  refusalsOf(drive!.decision!).map(({ action, reason }) => `${action}: ${reason().rule}`);

const racing = (waitList: string) => `
  const filled = clEnqueueNDRangeKernel(a, fill, null, [4], [1]); clFlush(a);
  clEnqueueReadBuffer(b, buf, CL_TRUE, 0, 16, out, ${waitList});
  console.log(out.join());`;

test('a read that nothing orders may see any subset of the work-groups', async () => {
  const program = await prepared(racing('[]'));
  const outputAfter = (...moves: string[]) =>
    stdoutOf(drive(program, 'host-until-blocked', ...moves, `finish ${SECOND}`));
  expect(outputAfter()).toBe('0,0,0,0\n');
  expect(outputAfter(`start ${FIRST}`, `group ${FIRST} 3`, `group ${FIRST} 1`)).toBe('0,7,0,7\n');
  expect(outputAfter(`start ${FIRST}`, `group ${FIRST} 2`, `finish ${FIRST}`)).toBe('7,7,7,7\n');
});

test('a wait list takes that choice away, and a schedule that names it stops there', async () => {
  const program = await prepared(racing('[filled]'));
  const blocked = drive(program, 'host-until-blocked');
  expect(offered(blocked)).toEqual([`start ${FIRST}`, `finish ${FIRST}`]);
  expect(refused(blocked)).toEqual(['Let the host go on: XFER-1', 'Start: LIST-1']);
  for (const illegal of [
    `finish ${SECOND}`,
    'host',
    `group ${FIRST} 0`,
    `submit ${FIRST}`,
    'start nowhere',
    '',
  ]) {
    const result = drive(program, 'host-until-blocked', illegal, `finish ${FIRST}`);
    expect([result.drive!.made.length, stdoutOf(result)]).toEqual([1, '7,7,7,7\n']);
  }
});

test('a work-group runs once', async () => {
  const moves = ['host-until-blocked', `start ${FIRST}`, `group ${FIRST} 1`];
  const program = await prepared(racing('[]'));
  for (const group of [1, 4])
    expect(drive(program, ...moves, `group ${FIRST} ${group}`).drive!.made).toHaveLength(3);
  expect([...drive(program, ...moves).trace.groups.group].sort()).toEqual([0, 1, 2, 3]);
});

test('a missing flush hangs unless the driver chooses to submit', async () => {
  const program = await prepared(racing('[filled]').replace('clFlush(a);', ''));
  const blocked = drive(program, 'host-until-blocked');
  expect(offered(blocked)).toEqual([`submit ${FIRST}`]);
  const finished = drive(program, 'host-until-blocked', 'rest');
  expect([finished.outcome, finished.drive!.decision, digestOf(finished)]).toEqual([
    'hung',
    undefined,
    digestOf(blocked),
  ]);
  const rescued = drive(program, 'host-until-blocked', `submit ${FIRST}`, 'rest');
  expect(stdoutOf(rescued)).toBe('7,7,7,7\n');
  expect(errorsOf(rescued)[0]).toMatch(/^missing-flush/);
});

test('children run in any order, but only after a parent that they wait for', async () => {
  const program = await prepared(`
    clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT]);
    const spawn = kernel('spawn', '-cl-std=CL2.0'); clSetKernelArg(spawn, 0, buf); clEnqueueNDRangeKernel(a, spawn, null, [3], [1]);
    clFinish(a);`);
  const child = (item: number) => `finish ${SECOND}/${item}@kernels.cl:5#0`;
  const begun = ['host', `start ${SECOND}`, `group ${SECOND} 2`];
  expect(refused(drive(program, ...begun))).toEqual(['Let the host go on: FIN-1', 'Start: DEV-8']);
  expect(refused(drive(program, ...begun, `finish ${SECOND}`))).toEqual([
    'Let the host go on: FIN-1',
    'Complete: DEV-10',
  ]);
  expect(stdoutOf(drive(program, ...begun, `finish ${SECOND}`, child(1), child(2), child(0)))).toBe('1 2 0 ');
});

test('a callback runs when chosen, once its event is complete', async () => {
  const program = await prepared(`
    const filled = clEnqueueNDRangeKernel(a, fill, null, [4], [1]);
    clSetEventCallback(filled, CL_COMPLETE, () => console.log('callback'));
    clFinish(a);
    console.log('host');`);
  expect(refused(drive(program, 'host-until-blocked'))).toContain('Run the callback of: CB-1');
  const done = ['host-until-blocked', `finish ${FIRST}`];
  expect(stdoutOf(drive(program, ...done, `callback ${FIRST} 0`))).toBe('callback\nhost\n');
  expect(stdoutOf(drive(program, ...done, 'host'))).toBe('host\ncallback\n');
});

test('flushed work cannot be held back from a polling loop for ever', async () => {
  const program = await prepared(`
    const filled = clEnqueueNDRangeKernel(a, fill, null, [4], [1]); clFlush(a);
    while (clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS) !== CL_COMPLETE);`);
  const result = drive(program, ...Array(50).fill('host-until-blocked'));
  expect([result.outcome, result.drive!.made.length]).toEqual(['exited', 1]);
  expect(refused(result)).toEqual(['Let the host go on: STATE-4']);
});

test('moves take the place of a faulty driver', async () => {
  const script = 'clEnqueueNDRangeKernel(a, fill, null, [4], [1]); clFinish(a);';
  const program = await prepareScript(SET_UP + script, { kernels: KERNELS, driver: 'beignet-2013' });
  expect(errorsOf(run(program))).not.toEqual([]);
  expect(errorsOf(drive(program))).toEqual([]);
});

test('no choice of moves breaks a correct program, and every refusal has a reason', async () => {
  const picks = fc.array(fc.nat(), { minLength: 25, maxLength: 25 });
  const property = fc.asyncProperty(commandGraphs, picks, async (graph, picks) => {
    const { script, expected } = scriptOf(graph);
    const program = await prepareScript(script, { kernels: GRAPH_KERNELS });
    const moves: string[] = [];
    let result = drive(program);
    for (const pick of picks) {
      if (!result.drive!.decision) break;
      for (const { reason } of refusalsOf(result.drive!.decision)) expect(reason().text).toBeTruthy();
      const legal = offered(result);
      moves.push(legal[pick % legal.length]);
      result = drive(program, ...moves);
      expect(result.drive!.made).toHaveLength(moves.length);
      expect([result.outcome, errorsOf(result)]).toEqual(['exited', []]);
      expect(stdoutOf(result).split('\n').slice(0, -1)).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 12 });
}, 60_000);
