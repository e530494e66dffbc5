// The built command, run as a user runs it.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { applyPatch } from 'diff';
import { build } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { FIX, RIGHT } from '../engine/testing/lessons.ts';
import { runScript, scriptScenario } from '../engine/testing/run-script.ts';
import { lessonFolder } from '../scenario/folder.ts';
import { decodeLink, encodeLink } from '../scenario/link.ts';
import { exportZip } from '../scenario/zip.ts';
import { digestOf } from '../trace/digest.ts';

const home = mkdtempSync(join(tmpdir(), 'syncpoint-'));
const command = join(home, 'dist/cli/syncpoint.js');

beforeAll(async () => {
  await build({ configFile: 'vite.cli.config.ts', logLevel: 'error', build: { outDir: dirname(command) } });
  symlinkSync(resolve('node_modules'), join(home, 'node_modules'));
  write(home, { 'package.json': '{"type":"module"}', 'dist/site/index.html': 'the site' });
});

afterAll(() => rmSync(home, { recursive: true }));

function write(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const folderWith = (files: Record<string, string | Uint8Array>) =>
  write(mkdtempSync(join(home, 'scenario-')), files);

function syncpoint(args: string[], input = '') {
  const { status, stdout, stderr } = spawnSync(process.execPath, [command, ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  return { status, stdout, stderr };
}

const RACE = `const queue = clCreateCommandQueue(context, device, 0);
const out = new Int32Array(4), buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, out);
clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 16, out);
console.log(out[0]); // \x1b[2J
clFinish(queue);`;

test('a clean run prints only what the program does, whatever its own exit code', () => {
  const folder = folderWith({ 'host.ts': 'console.log(args, readStdin()); console.error("aside"); exit(3)' });
  expect(syncpoint(['run', folder, '--', '--seed', 'x'], 'piped')).toEqual({
    status: 0,
    stdout: "['--seed', 'x'] piped\n",
    stderr: 'aside\nsyncpoint: the program exited with status 3\n',
  });
});

test('a finding quotes both lines, with their control characters made harmless', () => {
  const { status, stdout, stderr } = syncpoint(['run', folderWith({ 'host.js': RACE })]);
  expect([status, stdout]).toEqual([1, '0\n']);
  expect(stderr).toMatch(
    /^host\.js:4: error: .*'out'.* \[host-race, XFER-4\]\n {4}4 \| console\.log\(out\[0\]\); \/\/ \\u001b\[2J\n/,
  );
  expect(stderr).toContain('host.js:3: see also\n    3 | clEnqueueReadBuffer(');
});

test('--json prints one line and --trace writes a file', () => {
  const trace = join(home, 'trace.json');
  const { status, stdout, stderr } = syncpoint([
    'run',
    folderWith({ 'host.ts': RACE }),
    '--json',
    '--trace',
    trace,
  ]);
  expect([status, stderr, stdout.split('\n').length]).toEqual([1, '', 2]);
  expect(JSON.parse(stdout)).toMatchObject({
    outcome: 'exited',
    exitCode: 0,
    stdout: '0\n',
    findings: [
      {
        kind: 'host-race',
        severity: 'error',
        blame: 'program',
        rule: 'XFER-4',
        locations: [{ line: 4 }, { line: 3 }],
      },
    ],
  });
  expect(JSON.parse(readFileSync(trace, 'utf8')).traceEvents).toContainEqual(
    expect.objectContaining({ name: 'read buffer' }),
  );
});

test('check gives the verdict first, then a diff that is harmless to print', () => {
  const { status, stdout } = syncpoint(['check', folderWith({ 'host.js': RACE })]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/: faulty \([^]*\nverified fix: .*\(the program is then correct\)\n--- host\.js\n/);
  expect(stdout).not.toContain('\x1b');
});

test('the diff in --json makes the program correct, and then a wait is spare', () => {
  const checked = (host: string, ...options: string[]) =>
    JSON.parse(syncpoint(['check', folderWith({ 'host.js': host }), '--json', ...options]).stdout);
  const { verifiedFix } = checked(RACE).findings[0];
  const mended = applyPatch(RACE, verifiedFix.diff) as string;
  expect(verifiedFix.verdict).toBe('correct');
  expect(checked(mended)).toMatchObject({
    verdict: 'correct',
    findings: [{ kind: 'redundant-sync', severity: 'note', locations: [{ line: 5 }] }],
    adviceComplete: true,
  });
  expect(checked(mended, '--no-advice')).toMatchObject({ findings: [], adviceComplete: false });
});

test('a link carries the digest of a quick script, and none of a slow one', async () => {
  const digestIn = async (host: string) =>
    (await decodeLink(syncpoint(['link', folderWith({ 'host.ts': host })]).stdout.trim())).digest;
  expect(await digestIn(RACE)).toBe(digestOf(await runScript(RACE)));
  expect(await digestIn('for (let i = 0; ; i++);')).toBeUndefined();
});

test('a link, a file that holds one, and a zip run like their folder', async () => {
  const script = 'console.log(devices.length, args)';
  const folder = folderWith({ 'host.ts': script, 'scenario.json': '{ "device": "two-gpus" }' });
  const link = syncpoint(['link', folder, '--base', 'https://example.org/play/', '--', 'a']).stdout;
  expect(link).toMatch(/^https:\/\/example\.org\/play\/#v\S+\n$/);
  const saved = folderWith({
    link,
    'a.zip': await exportZip(scriptScenario(script, { device: 'two-gpus', args: ['a'] })),
  });
  for (const source of [link.trim(), join(saved, 'link'), join(saved, 'a.zip')]) {
    expect(syncpoint(['run', source]).stdout).toBe("2 ['a']\n");
  }
  expect(syncpoint(['run', folder, '--device', 'cpu']).stdout).toBe('1 []\n');
});

test.each([
  [['run'], 2, 'missing required argument'],
  [['run', 'nowhere'], 2, 'There is no folder or file "nowhere"'],
  [['run', '#v1.900.abc'], 2, 'cut off'],
  [['run', { 'notes.txt': '' }], 2, 'no host program'],
  [['run', { 'host.ts': '' }, '--seed', '1.5'], 2, 'must be a whole number'],
  [
    ['run', { 'host.ts': 'let\ta = ;' }],
    2,
    'host.ts:1:9: error: syntax error: unexpected token [build-error]\n    1 | let    a = ;\n      |            ^',
  ],
  [['run', { 'host.ts': 'new Uint8Array(1e9)' }], 2, 'limit of 512 MB'],
  [['run', { 'host.ts': 'null.a' }], 1, 'uncaught TypeError'],
  [['run', { 'host.ts': 'clWaitForEvents([clCreateUserEvent(context)])' }], 1, 'the program hung'],
])('%j ends with status %d', (args, status, message) => {
  const result = syncpoint(
    args.map((argument) => (typeof argument === 'string' ? argument : folderWith(argument))),
  );
  expect(result).toEqual({ status, stdout: '', stderr: expect.stringContaining(message) });
});

test('a symbolic link is followed inside the folder and never out of it', () => {
  const outside = folderWith({ secret: 'hidden' });
  const folder = folderWith({
    'host.ts': 'console.log(readTextFile("inner")); readTextFile("outer/secret")',
    data: 'shown',
  });
  symlinkSync('data', join(folder, 'inner'));
  symlinkSync('.', join(folder, 'loop'));
  symlinkSync(outside, join(folder, 'outer'));
  const { stdout, stderr } = syncpoint(['run', folder]);
  expect(stdout).toBe('shown\n');
  expect(stderr).toMatch(/"outer" is left out[^]*has no file 'outer\/secret'/);
});

test('long output reaches a pipe whole and unchanged, and input that nobody closes is not waited for', async () => {
  const folder = folderWith({ 'host.ts': 'for (let i = 0; i < 5000; i++) console.log("\\x1b".repeat(999))' });
  const child = spawn(process.execPath, [command, 'run', folder]);
  const output = Buffer.concat(await child.stdout.toArray()).toString();
  expect(output === `${'\x1b'.repeat(999)}\n`.repeat(5000)).toBe(true);
});

test('serve serves the site on loopback, and nothing beside it', async () => {
  const server = spawn(process.execPath, [command, 'serve', '--port', '0']);
  onTestFinished(() => void server.kill());
  const address = new URL(String((await once(server.stdout, 'data'))[0]).trim());
  expect([address.hostname, await (await fetch(address)).text()]).toEqual(['127.0.0.1', 'the site']);
  expect((await fetch(`${address}..%2f..%2fpackage.json`)).status).toBe(404);
  expect(syncpoint(['serve', '--port', address.port])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('in use'),
  });
});

const lessonOnDisk = () =>
  folderWith(Object.fromEntries(lessonFolder(FIX).map(({ path, content }) => [path, content])));

test('grade judges every submission, whatever is wrong with the others', async () => {
  const stuck = folderWith({ 'host.ts': `/(a*)*b/.test('${'a'.repeat(60)}');` });
  const link = await encodeLink({ scenario: scriptScenario(RIGHT) }, 'https://example.org/');
  const named = join(folderWith({ 'one.ts': RIGHT, 'two.ts': '' }), 'one.ts');
  const submissions = [stuck, folderWith({ 'host.ts': RACE }), link, link.slice(0, -9), 'nowhere', named];
  const { status, stdout } = syncpoint(['grade', lessonOnDisk(), ...submissions, '--json', '--timeout', '5']);
  const grades = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(grades.map(({ reason }) => reason)).toEqual([
    'endless',
    'host-race',
    'passed',
    'unreadable',
    'unreadable',
    'passed',
  ]);
  expect(grades[2]).toMatchObject({ submission: 'link 3', passed: true, verdict: 'correct' });
  expect(status).toBe(1);
}, 60_000);

test("grade's table and CSV keep a submission's text harmless", () => {
  const noisy = folderWith({ 'host.ts': 'console.log("\\x1b[2J")' });
  const csv = syncpoint(['grade', '1', '=cmd()', noisy, '--csv']).stdout.split('\n');
  expect(csv[1]).toMatch(/^'=cmd\(\),false,unreadable,/);
  expect(csv[2]).toContain('\\u001b[2J');
  const table = syncpoint(['grade', lessonOnDisk(), folderWith({ 'host.ts': RIGHT })]);
  expect(table).toMatchObject({ status: 0, stdout: expect.stringMatching(/ pass .*\n\n1 of 1 passed/) });
  expect(syncpoint(['grade', noisy, noisy])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no lesson'),
  });
}, 60_000);
