import { InvalidArgumentError, Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { isLink } from '../../scenario/link.ts';
import type { Lesson } from '../../scenario/scenario.ts';
import { CommandError, EXIT } from '../exit.ts';
import { loadScenario } from '../load-scenario.ts';
import { printable, writeJsonLine } from '../terminal.ts';

interface GradeOptions {
  csv?: boolean;
  json?: boolean;
  timeout?: number;
}

const MAX_TIMEOUT = 86_400;

export function addGradeCommand(program: Command): void {
  program
    .command('grade')
    .description("judge each submission against a lesson's goal")
    .argument('<lesson>', 'a folder, link or zip, or the name or number of a lesson of the course')
    .argument('<submission...>', 'a folder, link, zip or host source')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .option('--json', 'print one line of JSON for each submission')
    .option('--timeout <seconds>', 'how long one submission may take', parseSeconds)
    .action(grade);
}

async function grade(name: string, sources: string[], { csv, json, timeout }: GradeOptions): Promise<void> {
  const [lesson, { judgeAll }, { csvOf, tableOf }] = await Promise.all([
    openLesson(name),
    import('../grade/pool.ts'),
    import('../grade/report.ts'),
  ]);
  const grades = (await judgeAll(lesson, sources, timeout)).map((judgement, index) => ({
    // Links all start alike.
    submission: isLink(sources[index]) && !existsSync(sources[index]) ? `link ${index + 1}` : sources[index],
    passed: judgement.reason === 'passed',
    ...judgement,
  }));
  if (json) grades.forEach(writeJsonLine);
  else process.stdout.write(printable(csv ? csvOf(grades) : tableOf(grades)));
  process.exitCode = grades.every(({ passed }) => passed) ? EXIT.clean : EXIT.errorsFound;
}

async function openLesson(name: string): Promise<Lesson> {
  if (existsSync(name) || isLink(name)) {
    const { lesson } = await loadScenario(name);
    if (!lesson) throw new CommandError("The first argument is no lesson: its scenario.json has no 'goal'.");
    return lesson;
  }
  const { COURSE, findLesson } = await import('../../course/lessons.ts');
  const found = findLesson(name.replace(/^.*#lesson=/, ''));
  if (found) return found.lesson;
  const known = COURSE.map(({ number, id }) => `  ${number} ${id}`).join('\n');
  throw new CommandError(
    `There is no folder, file or lesson "${name.slice(0, 200)}". The course has:\n${known}`,
  );
}

function parseSeconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_TIMEOUT) return Number(text);
  throw new InvalidArgumentError(`It must be a number above 0, up to ${MAX_TIMEOUT}.`);
}
