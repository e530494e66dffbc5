import { expect, test, vi } from 'vitest';
import { createEngine } from './client.ts';
import { pass, Puppet, withPuppets } from './testing/puppet.ts';
import { scriptScenario } from './testing/run-script.ts';

const SCRIPT = scriptScenario('1');
const NATIVE = { ...SCRIPT, files: [{ path: 'host.c', content: 'int main() {}' }] };

withPuppets();

test('workers start from a blob, and a script never starts the compiler', async () => {
  const end = createEngine().run(SCRIPT);
  await Puppet.all[0].say({ kind: 'done', value: 'result' });
  expect(await end).toEqual({ kind: 'finished', result: 'result' });
  expect(Puppet.all.map(({ url }) => url.split(':')[0])).toEqual(['blob']);
});

test('stopping keeps the last snapshot, and the next run takes the warm spare', async () => {
  const engine = createEngine();
  const end = engine.run(SCRIPT);
  await Puppet.all[0].say({ kind: 'progress', progress: {} });
  await Puppet.all[0].say({ kind: 'snapshot', snapshot: 'so far' });
  await pass(2000);
  const [first, spare] = Puppet.all;
  await spare.say({ kind: 'done' });
  engine.stop();
  expect([await end, first.isTerminated]).toEqual([{ kind: 'stopped', snapshot: 'so far' }, true]);
  void engine.run(SCRIPT);
  await pass(0);
  expect(spare.requests.at(-1)).toEqual({ scenario: SCRIPT });
});

test('a superseded run that ends at once keeps its worker, and only the newest run starts', async () => {
  const engine = createEngine();
  const newest = scriptScenario('3');
  const ends = [engine.run(SCRIPT), engine.run(scriptScenario('2')), engine.run(newest)];
  const [worker] = Puppet.all;
  await worker.say({ kind: 'done', value: 'old' });
  await worker.say({ kind: 'done', value: 'new' });
  expect(await Promise.all(ends)).toEqual([
    { kind: 'superseded' },
    { kind: 'superseded' },
    { kind: 'finished', result: 'new' },
  ]);
  expect(worker.requests).toEqual([{ scenario: SCRIPT }, { scenario: newest }]);
});

test('a superseded run that goes on is ended, and its listener hears no more', async () => {
  const engine = createEngine();
  const onSnapshot = vi.fn();
  void engine.run(SCRIPT, { onSnapshot });
  void engine.run(SCRIPT);
  await Puppet.all[0].say({ kind: 'snapshot', snapshot: 'late' });
  await pass(100);
  expect(Puppet.all.map(({ isTerminated, requests }) => [isTerminated, requests.length])).toEqual([
    [true, 1],
    [false, 1],
  ]);
  expect(onSnapshot).not.toHaveBeenCalled();
});

test('a worker that falls silent is ended, but not while it is still loading', async () => {
  const end = createEngine().run(SCRIPT);
  const [worker] = Puppet.all;
  await pass(60_000);
  await worker.say({ kind: 'started' });
  await pass(19_000);
  await worker.say({ kind: 'snapshot', snapshot: 'so far' });
  await pass(19_000);
  expect(worker.isTerminated).toBe(false);
  await pass(2000);
  expect(await end).toEqual({
    kind: 'failed',
    message: expect.stringContaining('no progress'),
    snapshot: 'so far',
  });
  expect(worker.isTerminated).toBe(true);
});

test('a worker that dies fails its run and no other', async () => {
  const engine = createEngine();
  const end = engine.run(SCRIPT);
  Puppet.all[0].onerror({});
  expect(await end).toMatchObject({
    kind: 'failed',
    message: expect.stringContaining('could not be loaded'),
  });
  const next = engine.run(SCRIPT);
  await pass(0);
  await Puppet.all[1].say({ kind: 'done', value: 'result' });
  expect((await next).kind).toBe('finished');
});

test('a scenario without a host fails with the reason', async () => {
  expect(await createEngine().run({ ...SCRIPT, files: [] })).toMatchObject({
    kind: 'failed',
    message: expect.stringContaining('no host program'),
  });
});

test('an edit lets the build in progress finish, and hears of its progress', async () => {
  const engine = createEngine();
  const onProgress = vi.fn();
  void engine.run(NATIVE);
  await pass(0);
  void engine.run(NATIVE, { onProgress });
  await pass(100);
  const [runner, compiler] = Puppet.all;
  await compiler.say({ kind: 'progress', progress: 'loading' });
  await compiler.say({ kind: 'done', value: 'old build' });
  await compiler.say({ kind: 'done', value: 'new build' });
  expect([onProgress.mock.calls, compiler.isTerminated]).toEqual([[['loading']], false]);
  expect(runner.requests).toEqual([{ scenario: NATIVE, native: 'new build' }]);
});

test.each([
  ['is not built again for another driver', { artifact: 'wasm' }, 1],
  ['that failed to build is tried again', { findings: ['clang could not be loaded'] }, 2],
])('a C host %s', async (_, build, builds) => {
  const engine = createEngine();
  void engine.run(NATIVE);
  await pass(0);
  const [runner, compiler] = Puppet.all;
  await compiler.say({ kind: 'done', value: build });
  await runner.say({ kind: 'done', value: 'result' });
  void engine.run({ ...NATIVE, settings: { ...NATIVE.settings, driver: 'eager' } });
  await pass(0);
  expect([compiler.requests.length, runner.requests.length]).toEqual([builds, 3 - builds]);
});

test('a newer replay ends the worker of the one before, which is answered with nothing', async () => {
  const replayer = createEngine().createReplayer();
  const first = replayer.recordMemory(SCRIPT, 1);
  await pass(0);
  const second = replayer.recordMemory(SCRIPT, 2);
  await pass(10);
  const [, old, fresh] = Puppet.all;
  await fresh.say({ kind: 'done', value: 'log' });
  expect([old.isTerminated, await first, await second]).toEqual([
    true,
    undefined,
    { kind: 'done', value: 'log' },
  ]);
});

test('a disposed engine leaves no worker behind', async () => {
  const engine = createEngine();
  void engine.run(SCRIPT);
  engine.dispose();
  await pass(5000);
  expect(Puppet.all.map(({ isTerminated }) => isTerminated)).toEqual([true]);
});
