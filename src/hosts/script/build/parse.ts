// Reads one script file: sucrase drops the types and turns imports into `require`, keeping lines, and acorn parses that.

import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { parse, type Program } from 'acorn';
import { transform, type Options } from 'sucrase';
import type { Location } from '../../../trace/location.ts';
import { LineIndex } from '../../line-index.ts';
import { ScriptError } from './script-error.ts';

export interface ParsedFile {
  path: string;
  /** Plain JavaScript, with each line where the user wrote it. */
  code: string;
  lines: LineIndex;
  tree: Program;
  /** Where an offset into `code` lies in the user's file. Slow: for errors only. */
  locate(offset: number): Location;
}

export function parseFile(path: string, savedText: string): ParsedFile {
  const text = savedText.replace(/\r\n?/g, '\n').replace(/^#!/, '//');
  const options: Options = {
    transforms: path.endsWith('.ts') ? ['typescript', 'imports'] : ['imports'],
    disableESTransforms: true,
    preserveDynamicImport: true,
  };
  const { code } = parsing(
    () => transform(text, options),
    (offset) => ({ file: path, ...new LineIndex(text).positionAt(offset) }),
  );
  const lines = new LineIndex(code);

  function locate(offset: number): Location {
    const { line, column } = lines.positionAt(offset);
    const mapping = { ...options, filePath: path, sourceMapOptions: { compiledFilename: path } };
    const map = new TraceMap(JSON.stringify(transform(text, mapping).sourceMap));
    return {
      file: path,
      line,
      column: (originalPositionFor(map, { line, column: column - 1 }).column ?? 0) + 1,
    };
  }

  const tree = parsing(
    () => parse(code, { ecmaVersion: 2025, sourceType: 'module', preserveParens: true, ranges: true }),
    locate,
  );
  return { path, code, lines, tree, locate };
}

function parsing<Result>(work: () => Result, locate: (offset: number) => Location): Result {
  try {
    return work();
  } catch (error) {
    const { message, pos = 0 } = error as Error & { pos?: number };
    if (/call stack size|stack space|too much recursion/.test(message))
      throw new ScriptError('brackets, statements or operators nest too deeply; split them up', locate(pos));
    throw new ScriptError(
      `syntax error: ${message.replace(/ \(\d+:\d+\)$/, '').replace(/^\w(?=[a-z])/, (first) => first.toLowerCase())}`,
      locate(pos),
    );
  }
}
