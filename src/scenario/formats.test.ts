// What a release has saved opens whole in every later one. e2e/formats.spec.ts does the same for the page and its drafts.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decodeLink } from './link.ts';
import { FULL_LINK, FULL_SCENARIO } from './testing/full.ts';
import { importZip } from './zip.ts';

const saved = (name: string) => readFileSync(new URL(`testing/format-1/${name}`, import.meta.url));

test('a link of version 1 opens whole', async () => {
  expect(await decodeLink(String(saved('link.txt')))).toEqual(FULL_LINK);
});

test('an export of version 1 opens whole', async () => {
  expect(await importZip(new Uint8Array(saved('export.zip')))).toEqual(FULL_SCENARIO);
});
