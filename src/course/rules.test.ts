import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULE_ID, RULES } from './rules.ts';

test('every rule that the source or the docs cite has a card', () => {
  const paths = ['src', 'docs'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => /(?<!\.test)\.(tsx?|md|json|cl)$/.test(path))
      .map((path) => `${folder}/${path}`),
  );
  const cited = paths.flatMap((path) => {
    const text = readFileSync(path, 'utf8');
    // Also a finding's rule of a family that does not exist.
    const ids = [
      ...(text.match(RULE_ID) ?? []),
      ...[...text.matchAll(/\brule: '([^']+)'/g)].map(([, id]) => id),
    ];
    return ids.map((id) => ({ path, id }));
  });
  expect(cited.length).toBeGreaterThan(RULES.size);
  expect(cited.filter(({ id }) => !RULES.has(id))).toEqual([]);
});

test('a card has its kind, its text and its source', () => {
  expect(RULES.get('QUEUE-3')).toMatchObject({
    kind: 'no-promise',
    text: expect.stringMatching(/^Two queues/),
    source: 'Execution Model',
  });
  expect(
    [...RULES.values()].filter(({ kind, text, source }) => !kind || !source || text.includes(' | ')),
  ).toEqual([]);
});
