import { describe, expect, test } from 'vitest';
import { Judge } from '../engine/judge/judge.ts';
import { review } from '../engine/judge/review.ts';
import { run } from '../engine/run.ts';
import { scriptWorkshop } from '../engine/testing/workshop.ts';
import { solutionOf } from '../scenario/lesson.ts';
import { EXAMPLES, loadExample, startOfStudy } from './examples.ts';
import { COURSE, findLesson, templateLesson } from './lessons.ts';
import { proofread, proofreadLesson } from './proofread.ts';
import { lessonTextOf, outlineOf } from './text.ts';

const shown = async (scenario) => ({ ...scenario, trace: run(await scriptWorkshop.prepare(scenario)).trace });

for (const entry of [
  ...COURSE,
  {
    number: 0,
    id: 'template',
    get lesson() {
      return templateLesson();
    },
  },
]) {
  describe(`lesson ${entry.number} ${entry.id}`, () => {
    test('the start fails for the reason taught, the solution passes, and cheats fail', async () => {
      const { lesson } = entry;
      expect(lesson.goal.flaw).toBeDefined();
      expect(lesson.goal.rules).toBeDefined();
      const checks = await review(lesson, scriptWorkshop);
      expect(checks.filter(({ holds }) => !holds).map(({ message }) => message)).toEqual([]);
    }, 60_000);

    test('the text has every part, and its links lead somewhere', async () => {
      const { lesson } = entry;
      expect(proofreadLesson(lesson, [await shown(lesson.start), await shown(solutionOf(lesson))])).toEqual(
        [],
      );
      const { prediction, hints } = lessonTextOf(lesson.text);
      expect(prediction.question.explanation).not.toBe('');
      expect(hints.length).toBeGreaterThan(0);
    }, 60_000);
  });
}

test.each([
  [2, '!== CL_RUNNING', '=== CL_QUEUED', 'wrong-output'],
  [4, 'CL_FALSE', 'CL_TRUE', 'missing-call'],
  [12, ', [gate]', '', 'missing-call'],
  [13, '${total[0]}', '${values.reduce((a, b) => a + b)}', 'missing-call'],
  [
    14,
    'clFinish(queue)',
    'clEnqueueMapBuffer(queue, numbers, CL_TRUE, CL_MAP_READ, 0, 1024)',
    'missing-call',
  ],
  [
    14,
    'clFinish(queue)',
    'clEnqueueUnmapMemObject(queue, numbers, clEnqueueMapBuffer(queue, numbers, CL_TRUE, CL_MAP_READ, 0, 1024)); clFinish(queue)',
    'portability',
  ],
])(
  'lesson %i refuses a correct program that misses its point',
  async (number, from, to, reason) => {
    const { lesson } = findLesson(String(number));
    const files = lesson.start.files.map(({ path, content }) => ({
      path,
      content: content.replace(from, to),
    }));
    const judge = await Judge.of(lesson, scriptWorkshop);
    expect(await judge.judge({ ...lesson.start, files })).toMatchObject({ reason, verdict: 'correct' });
  },
  60_000,
);

for (const { id } of EXAMPLES) {
  const { study, variants } = await loadExample(id);
  if (!study) continue;
  test(`case study ${id} links to what exists, and ends in a question`, async () => {
    const ids = variants.map((variant) => variant.id);
    expect(proofread(study, [], ids)).toEqual([]);
    expect(outlineOf(study).sections.at(-1).question).toBeDefined();
  });

  test(`case study ${id} opens on the variant of its first step`, async () => {
    expect(await startOfStudy(id)).toBe(outlineOf(study).sections[0].target.replace('variant:', `${id}/`));
  });
}
