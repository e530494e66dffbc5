// The examples. Each is a folder of cases/: its source files, about.md, and variants.json.
// A variant is those files with some of the folder's patches applied, under its own settings.

import { missingLibraries } from '../scenario/libraries.ts';
import { ScenarioError, type Scenario, type ScenarioFile } from '../scenario/scenario.ts';
import { parseSettings } from '../scenario/settings.ts';
import type { Location } from '../trace/location.ts';

export const EXAMPLES = [
  {
    id: 'two-queues',
    title: 'Two queues, one buffer',
    summary: 'Start here: a read that does not wait for its kernel.',
  },
  {
    id: 'boost-2014',
    title: 'Algorithms on an out-of-order queue',
    summary: 'Boost.Compute, 2014: events, barriers or markers?',
  },
  {
    id: 'clover-2014',
    title: 'Blocking writes that do not flush',
    summary: 'Mesa Clover, 2014: 23,328 commands pile up.',
  },
  {
    id: 'beignet-2013',
    title: 'A clFinish that does nothing',
    summary: 'Beignet, 2013: the wait lands in the next map.',
  },
  {
    id: 'mesa-103586',
    title: 'A blocking map with stale contents',
    summary: 'Mesa bug 103586, 2017: four fixes, two of which work.',
  },
  {
    id: 'device-queue-2017',
    title: 'Children that seem not to finish',
    summary: 'Device-side enqueue, 2017: 57,344 children, one small queue.',
  },
] as const;

export interface Variant {
  id: string;
  label: string;
  /** One line on what the run shows. */
  lookFor: string;
  /** Applied in order. */
  patches?: string[];
  settings?: unknown;
  /** For a variant whose point is how long things take, which the steps hide. */
  axis?: 'time';
}

export interface Example {
  id: string;
  title: string;
  /** Markdown. */
  about: string;
  /** Markdown: a guided investigation, for the examples that are case studies. */
  study?: string;
  variants: Variant[];
  variant: Variant;
  scenario: Scenario;
  /** The lines that the variant's last patch wrote. */
  changed: Location[];
}

const CASE_FILES = import.meta.glob<string>('./cases/*/*', { query: '?raw', import: 'default' });

export function hasStudy(id: string): boolean {
  return `./cases/${id}/study.md` in CASE_FILES;
}

export function loadStudy(id: string): Promise<string> {
  return CASE_FILES[`./cases/${id}/study.md`]();
}

/** `ID/VARIANT` of a case study's first step. Any other address comes back as it is. */
export async function startOfStudy(id: string): Promise<string> {
  const variant = hasStudy(id) && /^## .*\(variant:(.+)\)$/m.exec(await loadStudy(id))?.[1];
  return variant ? `${id}/${variant}` : id;
}

/** Without a variant, the first. Throws ScenarioError for a name that does not exist. */
export async function loadExample(id: string, variantId?: string): Promise<Example> {
  const title = EXAMPLES.find((example) => example.id === id)?.title;
  if (!title) throw new ScenarioError(`There is no example named "${id}".`);
  const folder = `./cases/${id}/`;
  const read = (name: string): Promise<string> => CASE_FILES[folder + name]();
  const paths = Object.keys(CASE_FILES)
    .filter((path) => path.startsWith(folder) && !/\.(md|json|patch)$/.test(path))
    .map((path) => path.slice(folder.length));
  const [about, json, ...texts] = await Promise.all(['about.md', 'variants.json', ...paths].map(read));

  const variants: Variant[] = JSON.parse(json);
  const variant = variantId ? variants.find((each) => each.id === variantId) : variants[0];
  if (!variant) throw new ScenarioError(`The example "${id}" has no variant named "${variantId}".`);

  const sources = new Map(paths.map((path, index) => [path, texts[index]]));
  const patches = await Promise.all((variant.patches ?? []).map((name) => read(`${name}.patch`)));
  let changed: Location[] = [];
  for (const patch of patches) changed = (await import('./patch.ts')).patchSources(sources, patch);

  const files: ScenarioFile[] = [...sources].map(([path, content]) => ({ path, content }));
  files.push(...(await missingLibraries(files)));
  const scenario = { files, settings: parseSettings(variant.settings ?? {}, `${folder}variants.json`) };
  const study = await CASE_FILES[`${folder}study.md`]?.();
  return { id, title, about, study, variants, variant, scenario, changed };
}
