// The package as a user installs it, outside the checkout. An install from git takes what is committed.

import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '../playground.ts';

const CASE = resolve('e2e/cases/upload-queue-and-compute-queue');
const REPOSITORY = `git+${pathToFileURL('.')}`;

const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

function tarball(home: string) {
  execFileSync('git', ['clone', '--quiet', '.', join(home, 'clone')]);
  const name = npm(join(home, 'clone'), 'pack', '--silent', '--pack-destination', home);
  rmSync(join(home, 'clone'), { recursive: true });
  return join(home, name);
}

for (const [name, sourceIn, isGlobal] of [
  ['a tarball, globally', tarball, true],
  ['git, globally', () => REPOSITORY, true],
  ['git, into a project', () => REPOSITORY, false],
] as const) {
  test(`run, check and serve work after an install from ${name}`, async ({ playground }) => {
    test.setTimeout(900_000);
    const home = mkdtempSync(join(tmpdir(), 'syncpoint-'));
    npm(home, 'install', `--global=${isGlobal}`, '--prefix', home, sourceIn(home));
    const command = join(home, isGlobal ? 'bin' : 'node_modules/.bin', 'syncpoint');
    const options = { cwd: home, env: { ...process.env, SYNCPOINT_CACHE: join(home, 'cache') } };
    const syncpoint = (...args: string[]) => spawnSync(command, args, { ...options, encoding: 'utf8' });
    const server = spawn(command, ['serve', '--port', '0'], options);
    try {
      const address = String((await once(server.stdout, 'data'))[0]).trim();
      const { stdout } = JSON.parse(readFileSync(`${CASE}-fixed/expect.json`, 'utf8'));
      expect(syncpoint('run', `${CASE}-fixed`)).toMatchObject({ status: 0, stdout });
      expect(syncpoint('check', `${CASE}-faulty`)).toMatchObject({
        status: 1,
        stdout: expect.stringContaining('verified fix'),
      });
      await playground.open(
        syncpoint('link', resolve('src/course/cases/two-queues'), '--base', address).stdout,
      );
      await expect(playground.output).toContainText('squared');
      const packages = join(home, isGlobal ? 'lib' : '', 'node_modules/syncpoint/node_modules');
      expect(['@yowasp/clang', 'react'].map((each) => existsSync(join(packages, each)))).toEqual([
        true,
        false,
      ]);
    } finally {
      server.kill();
      rmSync(home, { recursive: true });
    }
  });
}
