// Runs the OpenCL program tests of Debian's piglit package. Arguments keep only the files whose paths contain them.

import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CACHE } from '../cache.ts';
import { judgeFile, type Result } from './judge.ts';

const TARGET = 0.995;
const FOLDERS = ['tests/cl/program', 'generated_tests/cl'];

/** The tests are 5 MB of a package that would take 2 GB installed. */
function unpackedPiglit(): string {
  const cwd = join(CACHE, 'piglit');
  const libraries = join(cwd, 'usr/lib');
  if (!existsSync(libraries)) {
    mkdirSync(cwd, { recursive: true });
    const patterns = FOLDERS.map((folder) => `'*/${folder}/*'`).join(' ');
    execSync(
      `apt-get download piglit && dpkg-deb --fsys-tarfile piglit_*.deb | tar -x --wildcards ${patterns}`,
      {
        cwd,
        stdio: 'inherit',
      },
    );
  }
  return join(libraries, readdirSync(libraries)[0], 'piglit');
}

const root = unpackedPiglit();
const filters = process.argv.slice(2);
const files = FOLDERS.flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
)
  .filter((file) => /\.(cl|program_test)$/.test(file))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  .sort();

const counts: Record<Result['outcome'], number> = { pass: 0, tolerated: 0, fail: 0, skip: 0 };
const flagged = new Map<string, Set<string>>();
for (const file of files) {
  const results = judgeFile(root, file);
  for (const { outcome, findings = [] } of results) {
    counts[outcome]++;
    for (const kind of findings)
      flagged.set(kind, (flagged.get(kind) ?? new Set<string>()).add(basename(file)));
  }
  for (const outcome of ['fail', 'tolerated', 'skip']) {
    const alike = results.filter((result) => result.outcome === outcome);
    if (alike.length === 0) continue;
    const more = alike.length > 1 ? ` (and ${alike.length - 1} more)` : '';
    console.log(`${outcome}: ${file}: ${alike[0].name}${more}: ${alike[0].reason}`);
  }
}
for (const [kind, names] of flagged) console.log(`${kind} in the kernels of: ${[...names].join(' ')}`);

const passed = counts.pass + counts.tolerated;
const share = passed / (passed + counts.fail);
console.log(
  `${files.length} files: ${passed} of ${passed + counts.fail} sub-tests pass (${(100 * share).toFixed(2)}%), ` +
    `${counts.tolerated} of them only by piglit's lax comparison; ${counts.skip} skipped`,
);
process.exitCode = share >= TARGET ? 0 : 1;
