// Each variant's claim, held against a real run.

import { describe, expect, test } from 'vitest';
import { prepare } from '../engine/prepare.ts';
import { run } from '../engine/run.ts';
import { stdoutOf } from '../engine/testing/run-script.ts';
import { CONFORMING_DRIVERS } from '../scenario/scenario.ts';
import { pendingCommands } from '../trace/query/levels.ts';
import { EXAMPLES, loadExample } from './examples.ts';

function runnerOf(id) {
  const runs = new Map();
  return (variant, settings = {}) => {
    const key = JSON.stringify([variant, settings]);
    if (!runs.has(key)) runs.set(key, runVariant(id, variant, settings));
    return runs.get(key);
  };
}

async function runVariant(id, variant, settings) {
  const { scenario } = await loadExample(id, variant);
  const prepared = await prepare(scenario, expect.unreachable);
  const result = run(prepared, {}, { ...scenario.settings, ...settings });
  const errors = result.findings.filter(({ severity }) => severity === 'error');
  const { calls, strings } = result.trace;
  return {
    ...result,
    stdout: stdoutOf(result),
    /** The kinds of the program's errors, and the rules that the driver broke. */
    faults: [...new Set(errors.map(({ blame, kind, rule }) => (blame === 'driver' ? rule : kind)))].sort(),
    call(name) {
      const row = calls.name.indexOf(strings.indexOf(name));
      return { start: calls.start[row], end: calls.end[row], duration: calls.end[row] - calls.start[row] };
    },
  };
}

test.each(EXAMPLES)('every variant of $id loads, and marks the lines that it changes', async ({ id }) => {
  const original = await loadExample(id);
  for (const variant of original.variants) {
    const { scenario, changed } = await loadExample(id, variant.id);
    expect(changed.length > 0).toBe(variant.patches !== undefined);
    if (changed.length > 0) expect(scenario.files).not.toEqual(original.scenario.files);
  }
});

describe('two queues', () => {
  const variant = runnerOf('two-queues');
  const RIGHT = '2 squared is 4\n512 squared is 262144\n';

  test('the race gives a half-finished answer', async () => {
    expect(await variant('race')).toMatchObject({
      stdout: '2 squared is 4\n512 squared is 512\n',
      faults: ['command-race'],
    });
  });

  test.each(CONFORMING_DRIVERS)('a wait list mends it on %s', async (driver) => {
    expect(await variant('wait-list', { driver })).toMatchObject({ stdout: RIGHT, faults: [] });
  });

  test('without the flush a lazy driver hangs, and an eager one is lucky', async () => {
    expect(await variant('no-flush')).toMatchObject({ outcome: 'hung', faults: ['missing-flush'] });
    expect(await variant('no-flush-eager')).toMatchObject({ stdout: RIGHT, faults: ['missing-flush'] });
  });
});

describe('Clover 2014', () => {
  const variant = runnerOf('clover-2014');

  test('commands pile up only on the faulty driver, with the same data', async () => {
    const [conforming, faulty] = [await variant('conforming'), await variant('faulty')];
    let checksum = 0;
    for (let round = 1; round <= 11_664; round++) checksum = (checksum * 31 + round) % 2 ** 32;
    expect(conforming).toMatchObject({ stdout: `checksum of 11664 rounds: ${checksum}\n`, faults: [] });
    expect(faulty).toMatchObject({ stdout: conforming.stdout, faults: ['FLUSH-2'] });
    expect(pendingCommands(conforming.trace).peak).toBe(2);
    expect(pendingCommands(faulty.trace).peak).toBe(23_328);
    expect(faulty.trace.commands.submitted[0]).toBeGreaterThanOrEqual(faulty.call('clFinish').start);
  });

  test('a wait on each write keeps the count small', async () => {
    expect(pendingCommands((await variant('wait')).trace).peak).toBe(2);
  });

  test('a program that depends on the flush hangs only on the faulty driver', async () => {
    for (const driver of CONFORMING_DRIVERS) {
      expect(await variant('second-queue', { driver })).toMatchObject({ outcome: 'exited', faults: [] });
    }
    expect(await variant('second-queue-faulty')).toMatchObject({ outcome: 'hung', faults: ['FLUSH-2'] });
  });
});

describe('Beignet 2013', () => {
  const variant = runnerOf('beignet-2013');

  test('the wait moves from clFinish to the map, and the output stays', async () => {
    const [conforming, faulty] = [await variant('conforming'), await variant('faulty')];
    expect(conforming).toMatchObject({ stdout: 'the longest sequence takes 261 steps\n', faults: [] });
    expect(faulty).toMatchObject({ stdout: conforming.stdout, faults: ['FIN-1'] });
    expect(conforming.call('clFinish').end).toBeGreaterThanOrEqual(conforming.trace.commands.completed[0]);
    expect(faulty.call('clFinish').end).toBeGreaterThan(faulty.trace.commands.started[0]);
    expect(faulty.call('clFinish').end).toBeLessThan(faulty.trace.commands.ended[0]);
    expect(faulty.call('clEnqueueMapBuffer').end).toBeGreaterThanOrEqual(faulty.trace.commands.completed[0]);
  });

  test('a host timer shows it', async () => {
    const finishOverMap = ({ stdout }) => {
      const [finish, map] = stdout.match(/[\d.]+(?= ms)/g);
      return finish / map;
    };
    expect(finishOverMap(await variant('timer'))).toBeGreaterThan(10);
    expect(finishOverMap(await variant('timer-faulty'))).toBeLessThan(0.1);
  });
});

describe('Boost 2014', () => {
  const variant = runnerOf('boost-2014');
  const RIGHT = '1 + 2 + ... + 1024 = 524800 (right)\n';

  /** The pairs of kernels that race, each in the order of the program. */
  const racingPairs = ({ findings, trace: { commands, strings } }) =>
    findings
      .filter(({ kind }) => kind === 'command-race')
      .map((race) =>
        race.commands
          .toSorted()
          .map((row) => strings[commands.kernel[row]])
          .join(' '),
      )
      .sort();

  test.each(['in-order', 'all-events', 'barriers'])('%s is right on every conforming driver', async (id) => {
    for (const driver of CONFORMING_DRIVERS)
      expect(await variant(id, { driver })).toMatchObject({ stdout: RIGHT, faults: [] });
  });

  test('out of order, the races are reported whether or not the answer is wrong', async () => {
    const [lucky, unlucky] = [await variant('lucky'), await variant('unlucky')];
    expect(lucky.stdout).toBe(RIGHT);
    expect(unlucky.stdout).toContain('wrong');
    for (const result of [lucky, unlucky]) {
      expect(racingPairs(result)).toEqual(
        expect.arrayContaining(['scan_blocks add_totals', 'sum_blocks sum_sums']),
      );
    }
  });

  test('inner events move the race to the boundary between the algorithms', async () => {
    const pairs = racingPairs(await variant('inner-events'));
    expect(pairs).toContain('add_totals sum_blocks');
    for (const pair of pairs) expect(pair).toMatch(/^(scan_blocks|add_totals) sum_blocks$/);
  });

  test('markers in place of barriers remove no race', async () => {
    expect(racingPairs(await variant('markers'))).toEqual(
      expect.arrayContaining(['scan_blocks add_totals', 'add_totals sum_blocks', 'sum_blocks sum_sums']),
    );
  });
});

describe('Mesa bug 103586', () => {
  const variant = runnerOf('mesa-103586');
  const RIGHT = `slices: ${'#'.repeat(24)}\nall are right\n`;

  test.each(['conforming', 'finish-before', 'wait-after', 'wait-before'])(
    '%s is right on every conforming driver',
    async (id) => {
      for (const driver of CONFORMING_DRIVERS)
        expect(await variant(id, { driver })).toMatchObject({ stdout: RIGHT, faults: [] });
    },
  );

  test.each(['faulty', 'newer-mesa', 'wait-after'])(
    '%s leaves a stale tail, and the driver is blamed',
    async (id) => {
      const { stdout, faults } = await variant(id);
      expect(stdout).toMatch(/^slices: #+\.+\n/);
      expect(faults).toEqual(['MAP-1']);
    },
  );

  test.each(['finish-before', 'wait-before'])('%s gets the right data from the faulty driver', async (id) => {
    expect((await variant(id)).stdout).toBe(RIGHT);
  });
});

describe('the device queue of 2017', () => {
  const variant = runnerOf('device-queue-2017');
  const shaded = ({ stdout }) => Number(/(\d+) of/.exec(stdout)[1]);
  const childrenOf = ({ trace: { commands } }) =>
    [...commands.parent.keys()].filter((row) => commands.parent[row] === 0);

  test('two work-items pass, and their parent completes after them', async () => {
    const small = await variant('small');
    expect(small).toMatchObject({ stdout: expect.stringContaining('2 of 2'), faults: [] });
    const { ended, completed } = small.trace.commands;
    expect(ended[0]).toBeLessThan(completed[0]);
  });

  test('at full size enqueues are refused, the accepted children all finish, and the host sees only success', async () => {
    const full = await variant('full-size');
    const { commands, calls } = full.trace;
    const children = childrenOf(full);
    expect(full).toMatchObject({ exitCode: 0, faults: ['device-queue-overflow'] });
    expect(children.length + commands.refused[0]).toBe(57_344);
    expect(shaded(full)).toBe(children.length);
    expect(shaded(full)).toBeLessThan(57_344 / 2);
    expect(children.filter((row) => commands.ended[row] > commands.completed[0])).toEqual([]);
    expect(new Set([...calls.status, ...commands.status])).toEqual(new Set([0]));
  });

  test('which pixels stay stale depends on the schedule', async () => {
    expect((await variant('other-schedule')).stdout).not.toBe((await variant('full-size')).stdout);
  });

  test('a refusal is -101, and -161 with -g', async () => {
    expect((await variant('print-code')).stdout).toContain('enqueue_kernel returned -101\n');
    expect((await variant('debug')).stdout).toContain('enqueue_kernel returned -161\n');
  });

  test.each([
    ['finish', /(CL_INVALID_COMMAND_QUEUE.*\n.*){2}/, ['api-error', 'device-queue-overflow']],
    ['preferred-size', /^\d+ of/, ['device-queue-overflow']],
    ['mask', /the mask is -1\n/, ['device-queue-overflow']],
  ])('the fix %s leaves as many pixels unshaded', async (id, printed, faults) => {
    const result = await variant(id);
    expect(result).toMatchObject({ stdout: expect.stringMatching(printed), faults });
    expect(shaded(result)).toBe(shaded(await variant('full-size')));
  });

  test('markers let fewer children fit, and use events that were never set', async () => {
    const result = await variant('markers');
    expect(shaded(result)).toBeLessThan(shaded(await variant('full-size')));
    expect(result.faults).toEqual(expect.arrayContaining(['device-queue-overflow', 'uninitialized-read']));
  });

  test('a real retry hangs', async () => {
    expect((await variant('retry')).outcome).toBe('hung');
  });

  test.each([
    ['maximum-size', 57_344],
    ['one-child', 1],
  ])('%s shades every pixel with %i children', async (id, count) => {
    const result = await variant(id);
    expect([shaded(result), childrenOf(result).length, result.faults]).toEqual([57_344, count, []]);
  });
});
