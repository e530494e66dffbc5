import { expect, test } from 'vitest';
import { CASES } from '../../hosts/native/testing/cases.ts';
import { check } from './check.ts';
import { complete } from './verification.ts';

test.each(CASES)('$name gets its verdict, kind and line', async ({ prepare, expected }) => {
  const { verdict, findings } = complete(check(await prepare(), { witnesses: false }));
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (expected.verdict === 'clean') {
    expect([verdict, errors]).toEqual(['correct', []]);
    return;
  }
  expect(verdict).toBe('faulty');
  for (const { kind, file, lines } of expected.findings) {
    const places = errors.filter((error) => error.kind === kind).flatMap(({ locations }) => locations);
    expect(places.filter((place) => place.file === file && lines.includes(place.line))).not.toEqual([]);
  }
});
