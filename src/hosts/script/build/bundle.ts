// Collects a script and the files that it imports, ready for QuickJS.

import { textOf } from '../../../scenario/content.ts';
import type { ScenarioFile } from '../../../scenario/scenario.ts';
import { LIMITS } from '../../../spec/limits.ts';
import type { Location } from '../../../trace/location.ts';
import { formatCount } from '../../../trace/query/units.ts';
import { LineIndex } from '../../line-index.ts';
import { findFile } from '../../scenario-files.ts';
import { instrument, type Site, type Tables } from './instrument.ts';
import { type ParsedFile, parseFile } from './parse.ts';
import { ScriptError } from './script-error.ts';
import type { SharedUse, SharedUses } from './shared-use.ts';

const SCRIPT = /\.(ts|m?js)$/;
/** Other scripts are spared the cost of telling what they share. */
const SETS_CALLBACK = /clSet\w+Callback/;

export interface Module {
  /** What QuickJS calls it in a stack trace. */
  name: string;
  code: string;
  /** Where a line and column of `code`, as QuickJS counts them, lie in the user's file. */
  locate(line: number, column: number): Location;
}

export interface Bundle {
  /** The main one is first. */
  modules: Module[];
  sites: Site[];
  /** The variables that objects and arrays may be named after. */
  names: string[];
  /** By expression, what it may share with a callback. Null if that is not known. */
  sharing: SharedUse[][] | null;
}

/** Throws ScriptError. */
export async function bundleScript(files: readonly ScenarioFile[], main: string): Promise<Bundle> {
  const queue = [findFile(files, main)!];
  const sites = new Numbered<Site>();
  const names = new Numbered<string>();
  const site: Tables['site'] = (added) => {
    const { location, isLoop, isInWait, ignores } = added;
    return sites.add(`${location.file}:${location.line}:${isLoop}:${isInWait}:${ignores}`, added);
  };
  site({ location: { file: main, line: 1 } });

  const modules: Module[] = [];
  const sharing: SharedUse[][] = [];
  let isSharingKnown = files.some(
    ({ path, content }) => SCRIPT.test(path) && SETS_CALLBACK.test(textOf(content)),
  );
  const finder = isSharingKnown ? await import('./shared-state.ts') : undefined;
  let characters = 0;
  for (const { path, content } of queue) {
    if ((characters += content.length) > LIMITS.scriptCharacters) {
      const limit = formatCount(LIMITS.scriptCharacters);
      throw new ScriptError(`the script is longer than its limit of ${limit} characters`, {
        file: path,
        line: 1,
      });
    }
    const module: Tables['module'] = (specifier, locate) => {
      const file = resolveImport(files, path, specifier, locate);
      return queue.includes(file) ? queue.indexOf(file) : queue.push(file) - 1;
    };
    const tables: Tables = {
      site,
      module,
      name: (name) => names.add(name, name),
      sharing: (uses) => sharing.push(uses) - 1,
    };
    const sharedIn = ({ tree }: ParsedFile): SharedUses => {
      const uses = isSharingKnown ? finder!.findSharedUses(tree, String(modules.length)) : null;
      isSharingKnown = uses !== null;
      return uses ?? new Map();
    };
    modules.push(buildModule(parseFile(path, textOf(content)), modules.length, tables, sharedIn));
  }
  return { modules, sites: sites.items, names: names.items, sharing: isSharingKnown ? sharing : null };
}

/** The innermost frame of a QuickJS stack trace that is in the user's files. */
export function locateStack({ modules }: Bundle, stack: string): Location | undefined {
  const frame = /module#(\d+):(\d+):(\d+)/.exec(stack);
  return frame ? modules[Number(frame[1])]?.locate(Number(frame[2]), Number(frame[3])) : undefined;
}

function buildModule(
  file: ParsedFile,
  index: number,
  tables: Tables,
  sharedIn: (file: ParsedFile) => SharedUses,
): Module {
  try {
    const edits = instrument(file, tables, sharedIn(file));
    const code = edits.apply();
    const locate: Module['locate'] = (line, column) => {
      const start = new LineIndex(code).offsetOf(line, 1);
      // QuickJS counts columns in code points.
      const before = Array.from(code.slice(start, start + 2 * column)).slice(0, column - 1);
      return file.locate(Math.min(file.code.length, edits.originalOffset(start + before.join('').length)));
    };
    return { name: `module#${index}`, code, locate };
  } catch (error) {
    if (error instanceof RangeError)
      throw new ScriptError('the script is nested too deeply', { file: file.path, line: 1 });
    throw error;
  }
}

function resolveImport(
  files: readonly ScenarioFile[],
  from: string,
  specifier: string,
  locate: () => Location,
): ScenarioFile {
  if (!/^\.\.?\//.test(specifier)) {
    throw new ScriptError(
      `cannot import '${specifier}': only the scenario's own files can be imported, by a path that starts with ./ or ../`,
      locate(),
    );
  }
  const path = `${from}/../${specifier}`;
  const candidates = [path, `${path}.ts`, `${path}.js`, path.replace(/\.js$/, '.ts')];
  const file = candidates.map((candidate) => findFile(files, candidate)).find(Boolean);
  if (!file) throw new ScriptError(`cannot import '${specifier}': there is no such file`, locate());
  if (SCRIPT.test(file.path)) return file;
  throw new ScriptError(
    `cannot import '${specifier}', which is no script: read it with readTextFile`,
    locate(),
  );
}

class Numbered<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<string, number>();

  add(key: string, item: Item): number {
    if (!this.indices.has(key)) this.indices.set(key, this.items.push(item) - 1);
    return this.indices.get(key)!;
  }
}
