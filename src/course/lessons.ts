// The course. Each folder of lessons/ is a lesson in the format of docs/lessons.md, named NUMBER-ID.

import { readLesson } from '../scenario/folder.ts';
import type { Lesson, ScenarioFile } from '../scenario/scenario.ts';

export interface CourseLesson {
  id: string;
  number: number;
  lesson: Lesson;
}

const FILES = import.meta.glob<string>(['./lessons/*/**', './template/**'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

function lessonIn(folder: string): Lesson {
  const files = Object.entries(FILES).flatMap(([path, content]): ScenarioFile[] =>
    path.startsWith(folder) ? [{ path: path.slice(folder.length), content }] : [],
  );
  return readLesson(files);
}

export const COURSE: CourseLesson[] = Object.keys(FILES)
  .flatMap((path) => [...path.matchAll(/^(\.\/lessons\/(\d+)-([^/]+)\/)scenario\.json$/g)])
  .map(([, folder, number, id]) => {
    let lesson: Lesson | undefined;
    return {
      id,
      number: Number(number),
      get lesson() {
        return (lesson ??= lessonIn(folder));
      },
    };
  })
  .sort((a, b) => a.number - b.number);

/** By its id or its number. */
export function findLesson(name: string): CourseLesson | undefined {
  return COURSE.find(({ id, number }) => id === name || String(number) === name);
}

/** What a new lesson starts as. */
export function templateLesson(): Lesson {
  return lessonIn('./template/');
}
