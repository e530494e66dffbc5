// Times `syncpoint grade` on a class's submissions to each lesson named: npm run bench:grade [-- --lessons 1 15]
//
// Half are the solution and a third the start, each with a comment of its own. The rest do not build, print a
// guess, or never end.

import { program } from 'commander';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { COURSE, findLesson } from '../src/course/lessons.ts';
import { textOf } from '../src/scenario/content.ts';
import { folderOf } from '../src/scenario/folder.ts';
import { modelAnswerOf, overlay } from '../src/scenario/lesson.ts';
import type { Lesson, Scenario } from '../src/scenario/scenario.ts';

const SUBMISSIONS = 200;
const TARGET_SECONDS = 30;

const options = program
  .option('--command <file>', 'the built command', 'dist/cli/syncpoint.js')
  .option('--lessons <name...>', 'which lessons; by default every fourth')
  .parse()
  .opts<{ command: string; lessons?: string[] }>();

function submission(lesson: Lesson, index: number): Scenario {
  const { files, settings } = index % 2 === 0 ? modelAnswerOf(lesson) : lesson.start;
  const spoiled =
    index % 50 === 1
      ? 'for (let i = 0; ; i++);'
      : index % 20 === 3
        ? 'const = ;'
        : index % 10 === 5
          ? 'console.log(1);'
          : '';
  if (spoiled) return { files: overlay(files, [{ path: 'host.ts', content: spoiled }]), settings };
  const signed = lesson.goal.challenge === 'break' ? [] : lesson.solution.map(({ path }) => path);
  return {
    files: files.map(({ path, content }) => ({
      path,
      content: signed.includes(path) ? `${textOf(content)}// ${index}\n` : content,
    })),
    settings,
  };
}

const home = mkdtempSync(join(tmpdir(), 'syncpoint-grade-'));
try {
  const lessons =
    options.lessons?.map((name) => findLesson(name)!) ?? COURSE.filter((_, index) => index % 4 === 0);
  const rows = lessons.map(({ id, lesson }) => {
    const folders = Array.from({ length: SUBMISSIONS }, (_, index) => {
      const folder = join(home, id, String(index));
      mkdirSync(folder, { recursive: true });
      for (const { path, content } of folderOf(submission(lesson, index)))
        writeFileSync(join(folder, path), content);
      return folder;
    });
    const start = performance.now();
    const { stdout, stderr } = spawnSync(
      process.execPath,
      [options.command, 'grade', id, ...folders, '--json'],
      { encoding: 'utf8' },
    );
    const seconds = Number(((performance.now() - start) / 1000).toFixed(1));
    const grades = stdout.trim().split('\n');
    if (grades.length !== SUBMISSIONS) throw new Error(stderr);
    return {
      lesson: id,
      passed: grades.filter((line) => JSON.parse(line).passed).length,
      seconds,
      target: TARGET_SECONDS,
    };
  });
  console.table(rows);
} finally {
  rmSync(home, { recursive: true });
}
