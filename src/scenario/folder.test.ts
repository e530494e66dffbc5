import { expect, test } from 'vitest';
import { BREAK, FIX, RIGHT } from '../engine/testing/lessons.ts';
import { folderOf, lessonFolder, readFolder } from './folder.ts';
import { forSharing, overlay, solutionOf } from './lesson.ts';
import { missingLibraries } from './libraries.ts';
import { decodeLink, encodeLink } from './link.ts';
import { exportZip, importZip } from './zip.ts';

const pathsOf = (files) => files.map(({ path }) => path);
const attempt = {
  files: overlay(BREAK.start.files, [{ path: 'host.ts', content: 'mine' }]),
  settings: { ...BREAK.start.settings, seed: 5 },
  lesson: BREAK,
};

test("a lesson's program holds neither its text nor its solution", () => {
  expect(pathsOf(readFolder(lessonFolder(FIX)).files)).toEqual(['host.ts', 'kernel.cl']);
});

test.each([{ ...FIX.start, lesson: FIX }, attempt])(
  'a lesson and an attempt survive a link and a zip',
  async (scenario) => {
    expect((await decodeLink(await encodeLink({ scenario }, ''))).scenario).toEqual(scenario);
    expect(await importZip(await exportZip(scenario))).toEqual(scenario);
  },
);

test('a lesson that is being written is shared as its start, with the edits to its solution', () => {
  const files = overlay(solutionOf(FIX).files, [{ path: 'host.ts', content: `${RIGHT}// new` }]);
  const writing = { files, settings: FIX.start.settings, lesson: { ...FIX, writing: 'solution' as const } };
  expect(forSharing(writing)).toEqual({ ...FIX.start, lesson: { ...FIX, solution: [files[0]] } });
  expect(pathsOf(folderOf(writing))).toEqual([
    'lesson.md',
    'scenario.json',
    'host.ts',
    'kernel.cl',
    'solution/host.ts',
  ]);
});

test('without a goal, solution/ and lesson/ are ordinary folders', () => {
  const files = ['host.ts', 'lesson.md', 'lesson/a.txt', 'solution/host.ts'].map((path) => ({
    path,
    content: '',
  }));
  expect(readFolder(files).files).toEqual(files);
});

test.each([
  ['{"goal":{"challenge":"win"}}', "'goal.challenge' must be fix, break or speed"],
  ['{"goal":{"challenge":"speed","ratio":0.5}}', "'goal.ratio' must be a number of at least 1"],
  ['{"goal":{"challenge":"fix","input":[]}}', "'goal' has no field 'input'"],
])('the goal %s is refused', (content, message) => {
  expect(() => readFolder(overlay(lessonFolder(FIX), [{ path: 'scenario.json', content }]))).toThrow(message);
});

test('a goal needs a text', () => {
  expect(() => readFolder(lessonFolder(FIX).slice(1))).toThrow('needs a lesson.md');
});

test('an imported library is supplied, unless the scenario has a file of its name', async () => {
  const importer = { path: 'host.ts', content: "import { TaskGraph } from './task-graph.ts';" };
  expect(pathsOf(await missingLibraries([importer]))).toEqual(['task-graph.ts']);
  expect(await missingLibraries([importer, { path: 'task-graph.ts', content: '' }])).toEqual([]);
  expect(await missingLibraries(FIX.start.files)).toEqual([]);
});
