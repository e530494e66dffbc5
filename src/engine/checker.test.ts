import { expect, test, vi } from 'vitest';
import { createEngine } from './client.ts';
import { pass, Puppet, withPuppets } from './testing/puppet.ts';
import { scriptScenario } from './testing/run-script.ts';

const [FIRST, SECOND] = ['1', '2'].map((script) => scriptScenario(script));

withPuppets();

async function start(listener = {}) {
  const checker = createEngine().createChecker();
  expect(Puppet.all).toHaveLength(1);
  const end = checker.check(FIRST, listener);
  await pass(0);
  return { checker, end, worker: Puppet.all[1] };
}

test('the verdict comes ahead of the advice, and outlives a failure to find any', async () => {
  const onAdvice = vi.fn();
  const { end, worker } = await start({ onAdvice });
  await worker.say({ kind: 'verdict', verification: 'verified' });
  expect(await end).toEqual({ kind: 'finished', verification: 'verified' });
  expect(onAdvice).not.toHaveBeenCalled();
  await worker.say({ kind: 'failed', message: 'out of memory' });
  expect(onAdvice).toHaveBeenCalledWith({ repairs: {}, notes: [], isComplete: false });
});

test('a dropped search that pauses keeps its worker, and its last words reach nobody', async () => {
  const onAdvice = vi.fn();
  const { checker, end, worker } = await start({ onAdvice });
  const next = checker.check(SECOND);
  await worker.say({ kind: 'verdict', verification: 'old' });
  await worker.say({ kind: 'done', value: 'old advice' });
  await pass(1000);
  await worker.say({ kind: 'verdict', verification: 'new' });
  expect([await end, await next]).toEqual([{ kind: 'dropped' }, { kind: 'finished', verification: 'new' }]);
  expect([worker.isTerminated, onAdvice.mock.calls]).toEqual([false, []]);
});

test('a dropped search that does not pause is ended, and the next gets a new worker', async () => {
  const { checker, worker } = await start();
  void checker.check(SECOND);
  await pass(1000);
  expect(worker.isTerminated).toBe(true);
  expect(Puppet.all.at(-1)!.requests).toEqual([expect.objectContaining({ scenario: SECOND })]);
});

test('a C host that has just run is searched without another build', async () => {
  const engine = createEngine();
  const scenario = { ...FIRST, files: [{ path: 'host.c', content: 'int main() {}' }] };
  void engine.run(scenario);
  await pass(0);
  await Puppet.all[1].say({ kind: 'done', value: 'artifact' });
  void engine.createChecker().check({ ...scenario, settings: { ...scenario.settings, driver: 'eager' } });
  await pass(0);
  expect(Puppet.all.at(-1)!.requests).toEqual([
    expect.objectContaining({ native: 'artifact', wantsAdvice: false }),
  ]);
});
