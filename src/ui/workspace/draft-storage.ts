// Drafts in IndexedDB. Each file is a record of its own, so a key press never rewrites a large data file.

import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { Lesson, Scenario, ScenarioFile, Settings } from '../../scenario/scenario.ts';
import { parseSettings } from '../../scenario/settings.ts';

export interface DraftSummary {
  id: string;
  title: string;
  editedAt: number;
}

export interface Draft extends DraftSummary {
  scenario: Scenario;
  /** The address of the example that it began as. */
  example?: string;
  /** It began as its lesson's worked solution, and so is no attempt. */
  isSolution?: boolean;
}

interface DraftRecord extends Omit<Draft, 'scenario'> {
  /** Counts writes, so that a tab notices another tab's. */
  revision: number;
  settings: Settings;
  lesson?: Lesson;
  paths: string[];
}

interface Schema extends DBSchema {
  drafts: { key: string; value: DraftRecord };
  files: { key: [draft: string, path: string]; value: ScenarioFile['content'] };
}

/** What this tab last read or wrote of each draft. The files are held weakly, since a tab may visit many drafts. */
const known = new Map<string, { revision: number; files: WeakSet<ScenarioFile> }>();

async function withDatabase<T>(use: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  // Opened for each use: a connection that the browser has closed would fail every later save.
  const database = await openDB<Schema>('syncpoint', 1, {
    upgrade(created) {
      created.createObjectStore('drafts', { keyPath: 'id' });
      created.createObjectStore('files');
    },
  });
  return use(database).finally(() => database.close());
}

const filesOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

export function storedDrafts(): Promise<DraftSummary[]> {
  return withDatabase((database) => database.getAll('drafts'));
}

export function readDraft(id: string): Promise<Draft | undefined> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(['drafts', 'files']);
    const record = await transaction.objectStore('drafts').get(id);
    if (!record) return undefined;
    const { revision, settings, lesson, paths, ...summary } = record;
    const files = await Promise.all(
      paths.map(async (path) => ({
        path,
        content: (await transaction.objectStore('files').get([id, path]))!,
      })),
    );
    known.set(id, { revision, files: new WeakSet(files) });
    return { ...summary, scenario: { files, settings: parseSettings(settings, 'This draft'), lesson } };
  });
}

/** Writes nothing if another tab has saved this draft since this one read it. */
export function writeDraft({ scenario, ...summary }: Draft): Promise<'saved' | 'conflict'> {
  const { id } = summary;
  const { files, settings, lesson } = scenario;
  return withDatabase(async (database) => {
    const transaction = database.transaction(['drafts', 'files'], 'readwrite');
    const [drafts, contents] = [transaction.objectStore('drafts'), transaction.objectStore('files')];
    const stored = await drafts.get(id);
    if (stored && stored.revision !== known.get(id)?.revision) return 'conflict';

    const unchanged = stored && known.get(id)?.files;
    const paths = new Set(files.map(({ path }) => path));
    const revision = (stored?.revision ?? 0) + 1;
    await Promise.all([
      ...(stored?.paths ?? []).filter((path) => !paths.has(path)).map((path) => contents.delete([id, path])),
      ...files
        .filter((file) => !unchanged?.has(file))
        .map((file) => contents.put(file.content, [id, file.path])),
      drafts.put({ ...summary, revision, settings, lesson, paths: [...paths] }),
      transaction.done,
    ]);
    known.set(id, { revision, files: new WeakSet(files) });
    return 'saved';
  });
}

export function eraseDraft(id: string): Promise<unknown> {
  return withDatabase((database) => {
    const transaction = database.transaction(['drafts', 'files'], 'readwrite');
    return Promise.all([
      transaction.objectStore('drafts').delete(id),
      transaction.objectStore('files').delete(filesOf(id)),
      transaction.done,
    ]);
  });
}
