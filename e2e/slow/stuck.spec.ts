// What only the clock can stop.

import { spawnSync } from 'node:child_process';
import { expect, linkTo, test } from '../playground.ts';
import { COMMAND } from '../same-run.ts';

const STUCK = `console.log('so far');
(function down(depth) { if (depth) down(depth - 1); for (const text = 'a'.repeat(1e7); ; ) text.indexOf('b'); })(500);`;
const DEEP = '(function down(depth) { if (depth) down(depth - 1); })(700);';
/** Each level doubles the parser's backtracking. */
const UNPARSABLE = `${'<T>('.repeat(40)}1${')'.repeat(40)};`;

const syncpoint = (...args: string[]) =>
  spawnSync(process.execPath, [COMMAND, ...args, '--json'], { encoding: 'utf8' });
const linkOf = (script: string) => linkTo({ 'host.ts': script });

test('run keeps the output of a script that is stuck in a built-in', async () => {
  const { status, stdout } = syncpoint('run', await linkOf(STUCK));
  expect([status, JSON.parse(stdout)]).toMatchObject([2, { outcome: 'over-limit', stdout: 'so far\n' }]);
});

test('check goes on to the next scenario, with a whole stack', async () => {
  const { stdout } = syncpoint('check', await linkOf(STUCK), await linkOf(DEEP));
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([{ error: expect.stringContaining('20 seconds') }, { verdict: 'correct' }]);
});

test('the page stops a script that its parser is stuck in', async ({ playground }) => {
  await playground.openFiles({ 'host.ts': UNPARSABLE });
  await expect(playground.verdict).toContainText('no progress for 20 seconds');
  await playground.replaceText('console.log(1)');
  await expect(playground.output).toHaveText('1');
});
