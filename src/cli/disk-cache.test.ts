import { mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diskCache } from './disk-cache.ts';

test("a full cache drops its own entries, and none of the user's files", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'syncpoint-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ['thesis.tex', 'a'.repeat(32)]) {
    writeFileSync(join(folder, name), '');
    truncateSync(join(folder, name), 2 ** 29);
  }
  await diskCache(folder).put('b'.repeat(32), new Uint8Array(1));
  expect(readdirSync(folder)).toContain('thesis.tex');
  expect(readdirSync(folder)).not.toContain('a'.repeat(32));
});
