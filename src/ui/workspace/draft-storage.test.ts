import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../scenario/scenario.ts';

/** Tabs share the database, and nothing else. */
function newTab() {
  vi.resetModules();
  return import('./draft-storage.ts');
}

const draft = (id, files) => ({
  id,
  title: id,
  editedAt: 0,
  scenario: { files, settings: DEFAULT_SETTINGS },
});
const host = (content) => ({ path: 'host.ts', content });
const filesIn = async (id) => (await (await newTab()).readDraft(id)).scenario.files;

test('a save that is still due when another draft opens is no conflict', async () => {
  const tab = await newTab();
  await tab.writeDraft(draft('left', [host('1')]));
  await tab.writeDraft(draft('opened', [host('1')]));
  await tab.readDraft('opened');
  expect(await tab.writeDraft(draft('left', [host('2')]))).toBe('saved');
  expect(await filesIn('left')).toEqual([host('2')]);
});

test('a tab never writes over what another has saved since', async () => {
  const [first, second] = [await newTab(), await newTab()];
  await first.writeDraft(draft('shared', [host('common')]));
  await second.readDraft('shared');
  await second.writeDraft(draft('shared', [host('second')]));
  expect(await first.writeDraft(draft('shared', [host('first')]))).toBe('conflict');
  expect(await filesIn('shared')).toEqual([host('second')]);
});

test('a file that comes back, or whose draft another tab deleted, is written again', async () => {
  const tab = await newTab();
  const files = [host('1'), { path: 'kernel.cl', content: 'kept' }];
  for (const saved of [files, files.slice(0, 1), files]) await tab.writeDraft(draft('undone', saved));
  expect(await filesIn('undone')).toEqual(files);
  await (await newTab()).eraseDraft('undone');
  await tab.writeDraft(draft('undone', files));
  expect(await filesIn('undone')).toEqual(files);
});
