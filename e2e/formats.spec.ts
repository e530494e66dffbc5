import { readFileSync } from 'node:fs';
import { solutionOf } from '../src/scenario/lesson.ts';
import { FULL_LINK, FULL_SCENARIO } from '../src/scenario/testing/full.ts';
import { expect, test } from './playground.ts';

const saved = (name: string) => readFileSync(`src/scenario/testing/format-1/${name}`, 'utf8');
const OUTPUT = 'ü line 0,255,128';

test('a link of version 1 runs, and is passed on whole', async ({ playground }) => {
  await playground.open(`./${saved('link.txt')}`);
  await expect(playground.output).toHaveText(OUTPUT);
  expect(await playground.share()).toMatchObject({ ...FULL_LINK, digest: expect.any(String) });
});

test('the drafts of version 1 open whole', async ({ page, playground }) => {
  await page.goto('./icon.svg');
  await page.evaluate(
    async ({ drafts, files }) => {
      const opening = indexedDB.open('syncpoint', 1);
      opening.onupgradeneeded = () => {
        const records = opening.result.createObjectStore('drafts', { keyPath: 'id' });
        const contents = opening.result.createObjectStore('files');
        for (const draft of drafts) records.put(draft);
        for (const [key, content] of files)
          contents.put(Array.isArray(content) ? new Uint8Array(content) : content, key);
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
      opening.result.close();
    },
    JSON.parse(saved('drafts.json')),
  );

  await playground.open();
  await expect(playground.output).toHaveText(OUTPUT);
  expect(await playground.share()).toMatchObject({ title: 'An attempt', scenario: FULL_SCENARIO });

  await playground.chooseFromMenu('File', 'From an example');
  await expect(playground.button('Out of order, unlucky')).toHaveAttribute('aria-current', 'true');
  expect((await playground.share()).scenario).toEqual({ ...FULL_SCENARIO, lesson: undefined });

  // Its files stand for the lesson's solution.
  await playground.chooseFromMenu('File', 'Being written');
  await expect(async () => {
    const { lesson } = (await playground.share()).scenario;
    expect(solutionOf(lesson!).files).toEqual(expect.arrayContaining(FULL_SCENARIO.files));
  }).toPass();
});
