// An exported scenario is a plain zip of its folder, with the settings in scenario.json.

import {
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-native.js';
import { bytesOf } from './content.ts';
import { scenarioFromFiles, type RawFile } from './files.ts';
import { folderOf } from './folder.ts';
import { isLitter, withoutCommonFolder } from './paths.ts';
import { ScenarioError, type Scenario } from './scenario.ts';

export async function exportZip(scenario: Scenario): Promise<Uint8Array<ArrayBuffer>> {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const { path, content } of folderOf(scenario)) {
    await zip.add(path, new Uint8ArrayReader(bytesOf(content)));
  }
  return zip.close();
}

/** Opens an export, or any zip of a program's folder. Throws ScenarioError. */
export async function importZip(bytes: Uint8Array): Promise<Scenario> {
  const zip = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, checkCrc32: true });
  try {
    const files = (await zip.getEntries()).flatMap((entry): RawFile[] => {
      // Older Windows tools write backslashes.
      const path = entry.filename.replaceAll('\\', '/').replace(/^\.\//, '');
      if (entry.directory || path.endsWith('/') || isLitter(path)) return [];
      return [{ path, size: entry.uncompressedSize, read: () => entry.getData(new Uint8ArrayWriter()) }];
    });
    return await scenarioFromFiles(withoutCommonFolder(files));
  } catch (error) {
    if (error instanceof ScenarioError) throw error;
    throw new ScenarioError(`This zip cannot be read: ${(error as Error).message}.`, { cause: error });
  }
}
