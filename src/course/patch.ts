import { applyPatch, parsePatch } from 'diff';
import type { Location } from '../trace/location.ts';

/** Applies a unified diff to the texts, by path. Returns the lines that it wrote. */
export function patchSources(sources: Map<string, string>, patch: string): Location[] {
  return parsePatch(patch).flatMap((filePatch) => {
    const file = filePatch.newFileName!;
    const before = sources.get(file)!;
    const after = applyPatch(before, filePatch);
    if (after === false) throw new Error(`A patch no longer fits ${file}.`);
    sources.set(file, after);
    return filePatch.hunks.flatMap(({ lines, newStart }) =>
      lines
        .filter((line) => !line.startsWith('-'))
        .flatMap((line, index) => (line.startsWith('+') ? [{ file, line: newStart + index }] : [])),
    );
  });
}
