import { expect, test } from 'vitest';
import { FIX, host, LAUNCH, read } from '../engine/testing/lessons.ts';
import { runScript } from '../engine/testing/run-script.ts';
import { parseAnchor, resolveAnchor } from './anchors.ts';
import { proofreadLesson } from './proofread.ts';
import { lessonTextOf } from './text.ts';

const TEXT = `# A *title*

First.

## Predict

Which?

- [ ] \`one\`
- [X] two

Because.

## Aside

\`\`\`
## Hint
\`\`\`

## Hint 1

Look.

## Challenge
`;

test.each(['\n', '\r\n'])('a text splits into its parts, with the line end %j', (end) => {
  expect(lessonTextOf(TEXT.replaceAll('\n', end))).toMatchObject({
    title: 'A title',
    summary: 'First.',
    prediction: {
      body: 'Which?',
      question: {
        options: [
          { text: '`one`', isRight: false },
          { text: 'two', isRight: true },
        ],
        explanation: 'Because.',
      },
    },
    notes: [{ heading: 'Aside' }],
    hints: [{ body: 'Look.' }],
  });
});

test('proofreading names each slip', () => {
  const text = `${TEXT.replace('[X]', '[ ]')}QUEUE-99 [a](code:nowhere) [b](javascript:alert(1)) [c](code:twice)`;
  expect(proofreadLesson({ ...FIX, text }, [{ files: FIX.start.files, trace: null }])).toEqual([
    '"Predict" has no right option: mark one with [x].',
    'There is no rule QUEUE-99.',
    'The link to "code:nowhere" points at nothing.',
    'The link to "javascript:alert(1)" points at nothing.',
    'There is no "## Solution" section.',
  ]);
});

test('anchors follow their lines through an edit', async () => {
  const targets = [
    'command:done',
    'command:twice',
    'command:read buffer',
    'queue:compute#2',
    'call:clSetKernelArg',
    'code:console.log',
  ];
  for (const added of [0, 2]) {
    const content = '\n'.repeat(added) + host(LAUNCH, read('compute'));
    const { trace } = await runScript(content, { kernels: FIX.start.files[1].content as string });
    const lines = targets.map(
      (target) => resolveAnchor(parseAnchor(target), [{ path: 'host.ts', content }], trace).location.line,
    );
    expect(lines).toEqual([7, 7, 8, 8, 6, 9].map((line) => line + added));
  }
});
