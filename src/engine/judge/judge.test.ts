import { describe, expect, test } from 'vitest';
import { BREAK, FIX, host, LAUNCH, read, RIGHT, SET_UP, SPEED } from '../testing/lessons.ts';
import { scriptScenario } from '../testing/run-script.ts';
import { scriptWorkshop } from '../testing/workshop.ts';
import { Judge } from './judge.ts';
import { review } from './review.ts';

const judgeOf = (lesson, goal = {}) =>
  Judge.of({ ...lesson, goal: { ...lesson.goal, ...goal } }, scriptWorkshop);
const problemsOf = async (lesson) =>
  (await review(lesson, scriptWorkshop)).filter(({ holds }) => !holds).map(({ message }) => message);
const KERNEL = FIX.start.files[1].content as string;

describe('fix it', async () => {
  const judge = await judgeOf(FIX);
  const judged = (script, options?) => judge.judge(scriptScenario(script, options));

  test.each([
    ['a finish', host(LAUNCH, read('compute', 'CL_FALSE'), 'clFinish(compute);')],
    ['a second queue', host(LAUNCH, 'clFlush(compute);', read('transfer', 'CL_TRUE', '[done]'))],
    [
      'a map',
      `${SET_UP}${LAUNCH}console.log(new Int32Array(clEnqueueMapBuffer(compute, buffer, CL_TRUE, CL_MAP_READ, 0, 4))[0]);`,
    ],
    [
      'two half launches',
      host(
        'for (const at of [0, 32]) clEnqueueNDRangeKernel(compute, twice, [at], [32], [16]);',
        read('compute'),
      ),
    ],
    [
      'a loop until the result arrives',
      host('const old = values[0]; while (values[0] === old) {', LAUNCH, read('compute'), '}'),
    ],
    ['notes on stderr', `${RIGHT}console.error('hello');`],
  ])(
    'an answer with %s passes',
    async (_, script) => {
      expect(await judged(script)).toMatchObject({ reason: 'passed', verdict: 'correct' });
    },
    30_000,
  );

  test('a host of another name, and a fixed file saved on Windows, make no difference', async () => {
    const files = { 'ada.ts': RIGHT, 'kernel.cl': `\uFEFF${KERNEL.replaceAll('\n', '\r\n')}` };
    expect((await judged('', { files, main: 'ada.ts' })).reason).toBe('passed');
  });

  test('a lone script is the host, and an answer without a program is not taken for the start', async () => {
    const reasonOf = async (...files) =>
      (await judge.judge({ files, settings: { ...FIX.start.settings, main: undefined } })).reason;
    const ada = { path: 'ada.ts', content: RIGHT };
    expect(await reasonOf(ada)).toBe('passed');
    expect(await reasonOf(ada, FIX.start.files[1])).toBe('passed');
    expect(await reasonOf({ path: 'notes.txt', content: 'hello' })).toBe('unreadable');
  });

  const OWN_KERNEL = `const program = clCreateProgramWithSource(context, [${JSON.stringify(KERNEL.replace('*= 2', '= 42'))}]);
    clBuildProgram(program, [device], '');
    const own = clCreateKernel(program, 'twice');
    clSetKernelArg(own, 0, buffer);
    clEnqueueNDRangeKernel(compute, own, null, [64], [16]);`;

  test.each([
    [
      'host-race',
      'XFER-4',
      host(LAUNCH, read('compute', 'CL_FALSE'), 'clFlush(compute); sleep(9);'),
      { driver: 'eager' },
    ],
    ['build-error', 'does not build', 'const = ;'],
    ['wrong-output', 'prints "21" where the right answer is "42"', host()],
    ['wrong-output', 'after the answer', `${RIGHT}console.log('done');`],
    ['wrong-output', 'prints "start" before the answer', `console.log('start');${RIGHT}`],
    ['wrong-output', 'exits with status 3', `${RIGHT}exit(3);`],
    ['missing-work', "Kernel 'twice' of kernel.cl never runs", 'console.log(42);'],
    ['missing-work', 'completes 16 of its 64 work-items', RIGHT.replace('[64]', '[16]')],
    ['missing-work', 'never runs', host(OWN_KERNEL, read('compute'))],
    [
      'missing-work',
      "even when kernel 'twice' does nothing",
      host(LAUNCH, 'clFinish(compute); values[0] *= 2;'),
    ],
    [
      'wrong-output',
      'With the arguments "5"',
      host(LAUNCH, read('compute'), 'if (values[0] !== 21) values[0] = 42;'),
    ],
    [
      'changed-file',
      'kernel.cl must stay',
      RIGHT,
      { files: { 'kernel.cl': KERNEL.replace('*= 2', '= 42') } },
    ],
    ['build-error', 'no such file', "import './solution/host.ts';"],
    ['endless', 'never ends', 'for (let i = 0; ; i++);'],
    ['endless', 'never ends', `${SET_UP}for (;;) try { ${LAUNCH} clFinish(compute); } catch {}`],
  ])(
    '%s: %s',
    async (reason, words, script, options = undefined) => {
      const judgement = await judged(script, options);
      expect(judgement.reason).toBe(reason);
      expect(`${judgement.rule} ${judgement.message}`).toContain(words);
    },
    30_000,
  );

  test('a goal may ask for a call, and ban one', async () => {
    const strict = await judgeOf(FIX, { uses: ['clWaitForEvents'], avoids: ['clFinish'] });
    const waits = `${RIGHT}clWaitForEvents([done]);`;
    const reasons = [];
    for (const script of [RIGHT, `${waits}clFinish(compute);`, waits])
      reasons.push((await strict.judge(scriptScenario(script))).reason);
    expect(reasons).toEqual(['missing-call', 'banned-call', 'passed']);
  });

  test('a user event that a goal asks for must hold something back', async () => {
    const gated = await judgeOf(FIX, { uses: ['clCreateUserEvent'] });
    const gate = 'const gate = clCreateUserEvent(context); clSetUserEventStatus(gate, CL_COMPLETE);';
    const reasons = [];
    for (const list of ['[]', '[gate]'])
      reasons.push(
        (await gated.judge(scriptScenario(host(gate, LAUNCH, read('compute', 'CL_TRUE', list))))).reason,
      );
    expect(reasons).toEqual(['missing-call', 'passed']);
  });
});

test("speed it up: time counts on the lesson's device, and only for a correct program", async () => {
  const judge = await judgeOf(SPEED);
  const slow = await judge.judge(SPEED.start);
  expect(slow).toMatchObject({ reason: 'too-slow', verdict: 'correct' });
  const fast = await judge.judge(scriptScenario(RIGHT, { device: 'cpu', driver: 'eager' }));
  expect(fast.reason).toBe('passed');
  expect(slow.allowedTime).toBe(Math.round(fast.time * 1.1));
  expect((await judge.judge(FIX.start)).reason).toBe('host-race');
});

test('break it: only a whole legal schedule of the unchanged program counts', async () => {
  const judge = await judgeOf(BREAK);
  const judged = (settings, files = BREAK.start.files) =>
    judge.judge({ files, settings: { ...BREAK.start.settings, ...settings } });
  const { schedule } = BREAK.goal;
  expect((await judged({ schedule })).message).toContain('prints "21" where the right answer is "42"');
  const playing = (...moves) => ({ schedule: { stepped: false, choices: {}, moves } });
  const overtake = ['host-until-blocked', 'finish host.ts:9#0'];
  expect((await judged(playing(...overtake, 'rest'))).reason).toBe('passed');
  expect((await judged(playing('host'))).message).toContain('not over');
  expect((await judged(playing('rest'))).reason).toBe('not-broken');
  expect((await judged({ driver: 'clover-2017' })).reason).toBe('not-broken');
  expect((await judged({ schedule }, [{ path: 'host.ts', content: host() }])).reason).toBe('changed-file');
});

test.each([FIX, SPEED, BREAK])('a sound $goal.challenge lesson passes its review', async (lesson) => {
  expect(await problemsOf(lesson)).toEqual([]);
});

test.each([
  [
    'The start passes already',
    {
      start: {
        ...FIX.start,
        files: [{ path: 'host.ts', content: `${RIGHT}// as good` }, FIX.start.files[1]],
      },
    },
  ],
  ['own solution fails', { solution: [{ path: 'host.ts', content: host(LAUNCH, read('transfer')) }] }],
  ['not missing-flush', { goal: { ...FIX.goal, flaw: 'missing-flush' } }],
  ['breaks XFER-4', { goal: { ...FIX.goal, rules: ['QUEUE-3'] } }],
  ["Add 'inputs'", { goal: { challenge: 'fix' } }],
  [
    'no fixed file',
    { goal: { challenge: 'fix', inputs: [{ swap: { file: 'host.ts', from: 'a', to: 'b' } }] } },
  ],
])('a review says: %s', async (words, change) => {
  expect((await problemsOf({ ...FIX, ...change })).join()).toContain(words);
});
