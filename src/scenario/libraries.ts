// Scripts that come with Syncpoint. A scenario imports one as if it lay at its top, and a file of its own wins.

import { textOf } from './content.ts';
import { isScript } from './host-files.ts';
import type { ScenarioFile } from './scenario.ts';

const LIBRARIES = Object.entries(
  import.meta.glob<string>('./libraries/*.ts', { query: '?raw', import: 'default' }),
).map(([source, load]) => {
  const name = source.slice('./libraries/'.length, -'.ts'.length);
  return { path: `${name}.ts`, load, imported: new RegExp(`\\bfrom\\s*['"](\\.\\.?/)+${name}(\\.ts)?['"]`) };
});

/** The libraries that the scripts import and the scenario does not hold. */
export function missingLibraries(files: readonly ScenarioFile[]): Promise<ScenarioFile[]> {
  const scripts = files.filter(({ path }) => isScript(path));
  const missing = LIBRARIES.filter(
    ({ path, imported }) =>
      !scripts.some((script) => script.path.replace(/\.js$/, '.ts') === path) &&
      scripts.some(({ content }) => imported.test(textOf(content))),
  );
  return Promise.all(missing.map(async ({ path, load }) => ({ path, content: await load() })));
}
