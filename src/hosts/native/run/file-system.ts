// The files of a running host: a copy of the scenario's, in memory, which ends with the run.

import { Directory, File, PreopenDirectory, wasi, type Inode } from '@bjorn3/browser_wasi_shim';
import { bytesOf } from '../../../scenario/content.ts';
import type { ScenarioFile } from '../../../scenario/scenario.ts';
import { normalizePath } from '../../scenario-files.ts';
import { foldersAround } from '../build/layout.ts';

/**
 * Where a path may lead, likeliest first. The working folder is `main`'s, but programs are as often started from the
 * top of their project or from a build folder beneath it.
 */
export function candidatePaths(workingFolder: string, path: string): string[] {
  const descent = normalizePath(path);
  return foldersAround(workingFolder).flatMap((folder) => [
    normalizePath(`${folder}/${path}`),
    normalizePath(`${folder}/${descent}`),
  ]);
}

/** Copies its content only if the program looks at it. */
class LazyFile extends File {
  constructor(content: ScenarioFile['content']) {
    super([]);
    let data: Uint8Array | undefined;
    Object.defineProperty(this, 'data', {
      get: () => (data ??= new Uint8Array(bytesOf(content))),
      set(value: Uint8Array) {
        data = value;
      },
    });
  }
}

function treeOf(files: readonly ScenarioFile[]): Map<string, Inode> {
  const root = new Directory([]);
  for (const { path, content } of files) {
    const names = path.split('/');
    let folder = root;
    for (const name of names.slice(0, -1)) {
      if (!folder.contents.has(name)) folder.contents.set(name, new Directory([]));
      folder = folder.contents.get(name) as Directory;
    }
    folder.contents.set(names.at(-1)!, new LazyFile(content));
  }
  return root.contents;
}

export class WorkingFolder extends PreopenDirectory {
  constructor(
    files: readonly ScenarioFile[],
    private readonly folder: string,
    private readonly onOutside: (path: string) => void,
  ) {
    super('/', treeOf(files));
  }

  override path_open(
    ...[flags, path, openFlags, ...rest]: Parameters<PreopenDirectory['path_open']>
  ): ReturnType<PreopenDirectory['path_open']> {
    const creates = (openFlags & wasi.OFLAGS_CREAT) !== 0;
    const opened = super.path_open(
      flags,
      creates ? this.toWrite(path) : this.toRead(path),
      openFlags,
      ...rest,
    );
    const climbs = path.match(/^(\.\.[\\/])*/)![0].length / 3;
    if (opened.ret === wasi.ERRNO_NOENT && climbs >= foldersAround(this.folder).length) this.onOutside(path);
    return opened;
  }

  override path_filestat_get(flags: number, path: string): ReturnType<PreopenDirectory['path_filestat_get']> {
    return super.path_filestat_get(flags, this.toRead(path));
  }

  override path_link(path: string, inode: Inode, allowFolder: boolean): number {
    return super.path_link(this.toWrite(path), inode, allowFolder);
  }

  override path_unlink(path: string): ReturnType<PreopenDirectory['path_unlink']> {
    return super.path_unlink(this.toWrite(path));
  }

  override path_unlink_file(path: string): number {
    return super.path_unlink_file(this.toWrite(path));
  }

  override path_remove_directory(path: string): number {
    return super.path_remove_directory(this.toWrite(path));
  }

  private toRead(path: string): string {
    const found = candidatePaths(this.folder, path).find((each) => super.path_lookup(each, 0).inode_obj);
    return found ?? this.toWrite(path);
  }

  private toWrite(path: string): string {
    return normalizePath(`${this.folder}/${path}`);
  }
}
