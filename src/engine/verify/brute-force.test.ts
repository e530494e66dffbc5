import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProgramCache } from '../../runtime/api/index.ts';
import { callbackPrograms, writeCallbacks } from './testing/callback-programs.ts';
import { checkScript } from './testing/check-script.ts';
import { HOST_KERNELS, hostPrograms, writeHost } from './testing/host-programs.ts';
import {
  atomicPrograms,
  families,
  launchScript,
  writeAtomics,
  writeFamily,
} from './testing/kernel-programs.ts';
import { litmusTests, writeLitmus } from './testing/litmus.ts';
import { retryPrograms, writeRetries } from './testing/retry-programs.ts';
import { ticketPrograms, writeTickets } from './testing/ticket-programs.ts';
import { MAX_BEHAVIOURS } from './trials.ts';

/** SAMPLES=20 makes a search twenty times as long. */
const SCALE = Number(process.env.SAMPLES ?? 1);

/** `agrees` returns the kind of case that it was. Each of `kinds` must come up often, or the comparison would show little. */
async function compare(arbitrary, count, agrees, kinds = ['correct', 'faulty']) {
  const verdicts = [];
  const property = fc.asyncProperty(arbitrary, async (sample) => void verdicts.push(await agrees(sample)));
  await fc.assert(property, { seed: 4, numRuns: count * SCALE, endOnFailure: true });
  for (const verdict of kinds)
    expect(verdicts.filter((each) => each === verdict).length).toBeGreaterThan(verdicts.length / 20);
}

const isInterruptible = ({ verdict, uncovered }) =>
  verdict === 'no-fault-found' && uncovered.every((what) => what.includes('another thread'));

test('commands, user events, polls and callbacks (OPEN-1 to OPEN-4, OPEN-11, OPEN-12)', async () => {
  const cache = new ProgramCache();
  await compare(hostPrograms, 200, async (sample) => {
    const { script, truth } = writeHost(sample);
    const { races, hangs, outputs } = truth();
    const found = await checkScript(script, { kernels: HOST_KERNELS }, { cache });
    const verdict = races || hangs ? 'faulty' : 'correct';
    const story = [script, ...found.errors.map(({ message }) => message), ...found.uncovered].join('\n');
    if (isInterruptible(found)) return found.verdict;
    expect(found.verdict, story).toBe(verdict);
    if (verdict === 'correct') expect(found.outputs, story).toEqual(outputs);
    for (const { kind } of found.errors) expect(hangs || kind.endsWith('race'), story).toBe(true);
    return verdict;
  });
}, 600_000);

test("a script's variables, counters and interrupted callbacks (OPEN-11, OPEN-12)", async () => {
  await compare(
    callbackPrograms,
    40,
    async (sample) => {
      const { script, outputs } = writeCallbacks(sample);
      const found = await checkScript(script);
      expect(outputs, script).toEqual(expect.arrayContaining(found.outputs));
      if (isInterruptible(found)) return found.verdict;
      expect([found.verdict, found.outputs.length], script).toEqual([
        'correct',
        Math.min(outputs.length, MAX_BEHAVIOURS),
      ]);
      return found.verdict;
    },
    ['correct', 'no-fault-found'],
  );
}, 600_000);

test('children, under each flag and with events (OPEN-16, OPEN-19)', async () => {
  await compare(families, 60, async (sample) => {
    const { kernels, races } = writeFamily(sample);
    const { verdict } = await checkScript(launchScript(2, '[1]'), { kernels });
    expect(verdict, kernels).toBe(races ? 'faulty' : 'correct');
    return verdict;
  });
}, 600_000);

test('atomics, in one group or several (OPEN-15, OPEN-17, OPEN-18)', async () => {
  await compare(atomicPrograms, 60, async (sample) => {
    const { kernels, overruns, outputs } = writeAtomics(sample);
    const found = await checkScript(launchScript(3, sample.local), { kernels });
    const reorders =
      found.uncovered.length > 0 && found.uncovered.every((what) => what.includes('program order'));
    expect(found.verdict, kernels).toBe(overruns ? 'faulty' : reorders ? 'no-fault-found' : 'correct');
    if (!overruns) expect(found.outputs, kernels).toEqual(outputs);
    return found.verdict;
  });
}, 600_000);

test('older values, spurious failures and fences (OPEN-18)', async () => {
  const kinds = ['correct', 'no-fault-found'];
  await compare(
    litmusTests,
    40,
    async (sample) => {
      const { kernels, outputs } = writeLitmus(sample);
      const found = await checkScript(launchScript(3, sample.local), { kernels });
      expect(found.errors, kernels).toEqual([]);
      expect(outputs, kernels).toEqual(expect.arrayContaining(found.outputs));
      if (found.verdict === 'correct')
        expect(found.outputs.length, kernels).toBe(Math.min(outputs.length, MAX_BEHAVIOURS));
      return found.verdict;
    },
    kinds,
  );
}, 600_000);

test('contenders in one state stand for each other, as trying every order shows (OPEN-18)', async () => {
  const kinds = ['correct in one order', 'correct', 'faulty'];
  await compare(
    ticketPrograms,
    40,
    async (sample) => {
      const check = ({ kernels, global, local }) =>
        checkScript(launchScript(global, local), { kernels }, { budget: 30_000 });
      const program = writeTickets(sample, false);
      const [found, truth] = [await check(program), await check(writeTickets(sample, true))];
      if (truth.verdict === 'no-fault-found') return truth.verdict;
      expect(found.verdict, program.kernels).toBe(truth.verdict);
      if (truth.verdict === 'faulty') return truth.verdict;
      expect(found.outputs, program.kernels).toEqual(truth.outputs);
      return found.schedules < truth.schedules ? 'correct in one order' : 'correct';
    },
    kinds,
  );
}, 600_000);

test('a retry loop is one read-modify-write (OPEN-18)', async () => {
  await compare(
    retryPrograms,
    30,
    async (sample) => {
      const { kernels, outputs } = writeRetries(sample);
      const found = await checkScript(launchScript(3, '[3]'), { kernels });
      expect(found, kernels).toMatchObject({ verdict: 'correct', outputs });
      return found.schedules <= 5 ? 'in one order' : 'in many';
    },
    ['in one order', 'in many'],
  );
}, 600_000);
