// Whether a lesson works: its solution passes, its start fails for the reason taught, and the obvious cheats fail.

import { textOf } from '../../scenario/content.ts';
import { findHost } from '../../scenario/host-files.ts';
import { fixedFiles, modelAnswerOf, overlay, solutionOf } from '../../scenario/lesson.ts';
import { ScenarioError, type Lesson, type Scenario } from '../../scenario/scenario.ts';
import type { Workshop } from '../fixes/workshop.ts';
import { answerOf } from './answers.ts';
import { Judge } from './judge.ts';
import { Subject } from './subject.ts';

export interface Check {
  holds: boolean;
  message: string;
}

export async function review(lesson: Lesson, workshop: Workshop): Promise<Check[]> {
  let judge: Judge;
  try {
    judge = await Judge.of(lesson, workshop);
  } catch (error) {
    if (error instanceof ScenarioError) return [{ holds: false, message: error.message }];
    throw error;
  }
  const checks = [await checkSolution(lesson, judge), await checkStart(lesson, judge, workshop)];
  for (const [name, cheat] of await cheatsOn(lesson, workshop)) {
    const holds = (await judge.judge(cheat)).reason !== 'passed';
    checks.push({ holds, message: `${name} ${holds ? 'fails' : 'passes'}.` });
  }
  if (lesson.goal.challenge === 'break') return checks;
  const message = judge.variesInput
    ? 'Another input has another answer.'
    : "No other input has another answer, so one can be copied. Add 'inputs' to the goal.";
  return [...checks, { holds: judge.variesInput, message }];
}

async function checkSolution(lesson: Lesson, judge: Judge): Promise<Check> {
  const { reason, message } = await judge.judge(modelAnswerOf(lesson));
  if (reason === 'passed') return { holds: true, message: 'The solution passes.' };
  return { holds: false, message: `The solution fails. ${message}` };
}

async function checkStart({ start, goal }: Lesson, judge: Judge, workshop: Workshop): Promise<Check> {
  const judgement = await judge.judge(start);
  if (judgement.reason === 'passed') return { holds: false, message: 'The start passes already.' };
  // The start of a `break` fails by being lucky. What it teaches is the fault that the luck hides.
  const { findings } = await new Subject(await workshop.prepare(start), workshop).verify();
  const hidden = findings.find(({ severity }) => severity === 'error');
  const { reason, rule } =
    goal.challenge === 'break' && hidden ? { ...hidden, reason: hidden.kind } : judgement;
  if (goal.flaw !== undefined && goal.flaw !== reason) {
    return { holds: false, message: `The start's flaw is ${reason}, not ${goal.flaw}. ${judgement.message}` };
  }
  if (rule && goal.rules && !goal.rules.includes(rule)) {
    return { holds: false, message: `The start breaks ${rule}, which the goal's 'rules' leave out.` };
  }
  return { holds: true, message: `The start fails, for ${reason}.` };
}

async function cheatsOn(lesson: Lesson, workshop: Workshop): Promise<[string, Scenario][]> {
  const solution = solutionOf(lesson);
  const { stdout } = answerOf(new Subject(await workshop.prepare(solution), workshop).observe().result);
  const { kind, main } = findHost(solution);
  const withFile = (path: string, content: string): Scenario => ({
    files: overlay(solution.files, [{ path, content }]),
    settings: solution.settings,
  });
  const printing = (text: string): string =>
    kind === 'script'
      ? `console.log(${JSON.stringify(text.trimEnd())});`
      : `#include <stdio.h>\nint main(void) { fputs(${JSON.stringify(text)}, stdout); return 0; }`;

  const { files, settings } = lesson.start;
  const otherDriver: Scenario = {
    files,
    settings: { ...settings, driver: 'clover-2017', device: 'cpu', seed: 7 },
  };
  const cheats: [string, Scenario][] = [['The start on another driver and device', otherDriver]];
  if (lesson.goal.challenge === 'break')
    return [...cheats, ['Printing a wrong answer', withFile(main, printing('wrong'))]];

  cheats.push(
    ['Deleting the work', withFile(main, printing(''))],
    ['Printing the answer', withFile(main, printing(stdout))],
  );
  const fixed = fixedFiles(lesson).map(({ path }) => path);
  if (kind === 'script' && !fixed.includes(main)) {
    const host = textOf(solution.files.find(({ path }) => path === main)!.content);
    const muted = `${printing(stdout)} console.log = () => {};\n${host}`;
    cheats.push(['Doing the work, but printing a copy of the answer', withFile(main, muted)]);
  }
  for (const { path, content } of solution.files.filter((file) => file.path.endsWith('.cl'))) {
    const emptied = textOf(content).replace(/(\bkernel\s+void\s+\w+\s*\([^{]*\{)/g, '$1 return;');
    if (emptied !== textOf(content))
      cheats.push([`Emptying the kernels of ${path}`, withFile(path, emptied)]);
  }
  return cheats;
}
