// What the search says of the founding cases.

import { expect, test } from 'vitest';
import { adviceOn } from '../engine/fixes/testing/advice-on.ts';
import { loadExample } from './examples.ts';

async function judge(id: string, variant?: string) {
  const example = await loadExample(id, variant);
  return { ...example, ...(await adviceOn(example.scenario)) };
}

test.each(['clover-2014', 'beignet-2013', 'mesa-103586'])(
  'in %s the driver is at fault, and the program is correct',
  async (id) => {
    const { verdict, findings } = (await judge(id, 'faulty')).verification;
    const blamed = findings.filter(({ severity }) => severity === 'error').map(({ blame }) => blame);
    expect([verdict, [...new Set(blamed)]]).toEqual(['correct', ['driver']]);
  },
);

test.each(['finish-before', 'wait-after', 'wait-before'])(
  'in Mesa bug 103586, the wait that %s adds is redundant',
  async (variant) => {
    const { verification, advice, changed } = await judge('mesa-103586', variant);
    expect(verification.verdict).toBe('correct');
    expect(advice.notes.map(({ locations }) => locations[0])).toContainEqual(changed[0]);
  },
);

test('the clFinish that Beignet’s timer measures is said to be relied on', async () => {
  const { advice } = await judge('beignet-2013', 'timer');
  expect(advice.notes[0].message).toContain('this clFinish, but a host timer relies on it');
});

test('on an out-of-order queue the Boost algorithms are faulty, and each race has a fix', async () => {
  const { verification, advice } = await judge('boost-2014', 'lucky');
  const errors = verification.findings.filter(({ severity }) => severity === 'error');
  expect(verification.verdict).toBe('faulty');
  expect(Object.keys(advice.repairs)).toHaveLength(errors.length);
});
