import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { nativeScenario, prepareNative } from '../../hosts/native/testing/run-native.ts';
import { check } from './check.ts';
import { complete } from './verification.ts';

const source = readFileSync(new URL('testing/threads.c', import.meta.url), 'utf8');

async function verdictOn(...args: string[]) {
  const prepared = await prepareNative(nativeScenario({ 'host.c': source }, { args }));
  const verification = complete(check(prepared, { witnesses: false }));
  return { ...verification, errors: verification.findings.filter(({ severity }) => severity === 'error') };
}

test.for([
  ['CB-3: callbacks that release their events and each set a user event', 'user-events', '448', 'host-race'],
  ['CB-3, RACE-2: a counter that is atomic, not volatile', 'atomic', '14', 'host-race'],
  ['CB-3: a condition variable, whose mutex is held across clFinish', 'mutex', '21', 'host-race'],
  ["LIFE-2: a callback that releases its own reference, not the host's", 'release', '7', 'use-after-release'],
  ['LIFE-3: an array freed by its destructor', 'destructor', '0', 'use-after-release'],
  ['LIFE-3: an array freed once the destructor has said so', 'deletion', '0', 'use-after-release'],
  [
    'LIFE-3: an array freed once the unmap of its read mapping is complete',
    'unmap',
    '7',
    'use-after-release',
  ],
  [
    'OPEN-10: undefined bytes that are copied or overwritten, not used',
    'undefined',
    '63',
    'uninitialized-read',
  ],
  ['CB-3: an atomic flag that outlives the callback', 'scope', '1', 'host-race'],

  ['OPEN-11: a callback that is registered before its mutex is taken', 'registration', '7', 'deadlock'],
  ['CB-3: a write under the lock for writers, not that for readers', 'readers', '1', 'host-race'],
  ['OPEN-2: one loop that polls two events', 'polls', '14', 'host-race'],
])('%s', { timeout: 120_000 }, async ([, name, output, kind]) => {
  const { verdict, errors, uncovered, behaviours } = await verdictOn(name);
  expect([verdict, errors, uncovered]).toEqual(['correct', [], []]);
  expect(behaviours.map(({ stdout }) => stdout)).toEqual([output]);

  const line = source.split('\n').findIndex((text) => text.includes(`/* [${name}] */`)) + 1;
  const found = (await verdictOn(name, 'broken')).errors.filter((error) => error.kind === kind);
  expect(found.flatMap(({ locations }) => locations.map((location) => location.line))).toContain(line);
});

test.each([
  ['a signal that could come between a test and its wait', 'wake-up'],
  ['a signal that could wake a thread before its condition holds', 'early-signal'],
  ['a count that could be read while its callback is half-way', 'half-way'],
])(
  'OPEN-11: %s is not called correct',
  async (_, name) => {
    expect((await verdictOn(name)).verdict).toBe('correct');
    expect((await verdictOn(name, 'broken')).uncovered).toEqual([expect.stringContaining('another thread')]);
  },
  60_000,
);

test('OPEN-12: a wait that is begun again after each count may miss any but the last', async () => {
  const { verdict, behaviours } = await verdictOn('batches');
  expect([verdict, behaviours.map(({ stdout }) => stdout).sort()]).toEqual([
    'correct',
    ['123', '13', '23', '3'],
  ]);
}, 60_000);

test.each(['first-count', 'early-count'])(
  'OPEN-12: callbacks have an order if the host acts between two counts: %s',
  async (name) => {
    expect((await verdictOn(name)).errors.map(({ kind }) => kind)).toEqual(['host-race']);
  },
  60_000,
);

test('a host that needs a CPU device runs on one, and hears so', async () => {
  const { own, findings } = await verdictOn('cpu');
  expect(own.exitCode).toBe(0);
  expect(findings.map(({ rule }) => rule)).toContain('OPEN-22');
});
