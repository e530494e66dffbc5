// Whatever a link, a zip or a scenario.json holds, reading it gives a scenario that is safe, or a ScenarioError.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scenarioFromFiles } from './files.ts';
import { folderOf } from './folder.ts';
import { decodeLink, encodeLink } from './link.ts';
import { pathsProblem } from './paths.ts';
import { ScenarioError, type Scenario } from './scenario.ts';
import { FULL_LINK, FULL_SCENARIO } from './testing/full.ts';
import { packLink, rawFiles, unpackLink } from './testing/scenarios.ts';
import { exportZip, importZip } from './zip.ts';

const SEED = 7;

const awkward = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, -1, 0.5, 2 ** 53, '', '.', '../x', '/x', 'a//b', 'C:x', 'a\0', '\ud800', 'A==='),
  fc.constantFrom(
    '__proto__',
    'scenario.json',
    'lesson.md',
    'lesson/x',
    'solution/../x',
    'solution/',
    'host.ts/x',
  ),
  fc.constant(JSON.parse('{"__proto__": {"polluted": 1}}')),
);

function placesIn(value): [object, string][] {
  if (!(value instanceof Object)) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

/** JSON with a few of its values replaced. */
const mutationsOf = (json: string) =>
  fc.array(fc.tuple(fc.noBias(fc.nat()), awkward), { minLength: 1, maxLength: 2 }).map((changes) => {
    const value = JSON.parse(json);
    const places = placesIn(value);
    for (const [at, replacement] of changes) {
      const [owner, key] = places[at % places.length];
      owner[key] = replacement;
    }
    return JSON.stringify(value);
  });

async function fuzz<Input>(inputs: fc.Arbitrary<Input>, read: (input: Input) => Promise<Scenario>, numRuns) {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(inputs, async (input) => {
      const outcome = await read(input).catch((error) => error);
      seen.add(outcome instanceof Error);
      if (outcome instanceof Error) return void expect(outcome).toBeInstanceOf(ScenarioError);
      for (const files of [outcome.files, outcome.lesson?.start.files, outcome.lesson?.solution])
        expect(pathsProblem(files?.map(({ path }) => path) ?? [])).toBeUndefined();
      // What opens can be passed on.
      await scenarioFromFiles(
        rawFiles(Object.fromEntries(folderOf(outcome).map(({ path, content }) => [path, content]))),
      );
    }),
    { seed: SEED, numRuns },
  );
  expect([seen.size, 'polluted' in {}]).toEqual([2, false]);
}

test('links', async () => {
  const json = unpackLink(await encodeLink(FULL_LINK, ''));
  await fuzz(mutationsOf(json), async (text) => (await decodeLink(packLink(text))).scenario, 1000);
});

test('scenario.json, with a schedule and a goal', async () => {
  const json = JSON.stringify({ ...FULL_SCENARIO.settings, goal: FULL_SCENARIO.lesson!.goal });
  const cut = fc.nat(json.length).map((length) => json.slice(0, length));
  const read = (text: string) =>
    scenarioFromFiles(rawFiles({ 'host.ts': '', 'lesson.md': '', 'scenario.json': text }));
  await fuzz(fc.oneof(mutationsOf(json), cut), read, 2000);
});

test('zips', async () => {
  const zip = await exportZip(FULL_SCENARIO);
  const changes = fc.array(fc.tuple(fc.noBias(fc.nat(zip.length - 1)), fc.nat(255)), { maxLength: 4 });
  await fuzz(
    changes,
    (bytes) => importZip(bytes.reduce((changed, [at, byte]) => changed.with(at, byte), zip)),
    300,
  );
});
