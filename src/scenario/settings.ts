// The one schema for settings, wherever they come from: scenario.json, a link, a draft or the command line.

import * as v from 'valibot';
import {
  DEFAULT_SETTINGS,
  DEVICE_NAMES,
  DRIVER_NAMES,
  ScenarioError,
  type Goal,
  type Settings,
} from './scenario.ts';
import { fields, problemOf, text, texts, wholeNumber, type Problem } from './schema.ts';

export const SETTINGS_FILE = 'scenario.json';
export const MAX_SEED = 2 ** 32 - 1;

export const scheduleSchema = fields({
  stepped: v.boolean('must be true or false'),
  choices: v.record(text, wholeNumber(), 'must be an object'),
  moves: v.optional(texts),
});

const definition = v.pipe(text, v.regex(/^[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?$/, 'must be NAME or NAME=VALUE'));

const SETTINGS = {
  driver: v.optional(v.picklist(DRIVER_NAMES, `must be one of ${DRIVER_NAMES.join(', ')}`)),
  device: v.optional(v.picklist(DEVICE_NAMES, `must be one of ${DEVICE_NAMES.join(', ')}`)),
  seed: v.optional(wholeNumber(MAX_SEED)),
  schedule: v.optional(scheduleSchema),
  args: v.optional(texts),
  stdin: v.optional(text),
  main: v.optional(text),
  defines: v.optional(v.array(definition, 'must be a list of strings')),
  includePaths: v.optional(texts),
};

export const settingsSchema = fields(SETTINGS);

/** Fills in what `value` leaves out from `base`. `source` names where the value came from, for the error. */
export function parseSettings(value: unknown, source: string, base: Settings = DEFAULT_SETTINGS): Settings {
  const parsed = v.safeParse(settingsSchema, value);
  if (!parsed.success) {
    const problems = parsed.issues.map((issue) => describe(problemOf(issue)));
    throw new ScenarioError(`${source}: ${problems.join('; ')}.`);
  }
  const given = Object.entries(parsed.output).filter(([, setting]) => setting !== undefined);
  return { ...base, ...Object.fromEntries(given) };
}

function describe({ place, message, unknownField }: Problem): string {
  if (unknownField !== undefined && !place)
    return `there is no setting '${unknownField}' (there are ${Object.keys(SETTINGS).join(', ')})`;
  return `${place ? `'${place}'` : 'the settings'} ${message}`;
}

export function parseJson(json: string, source: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new ScenarioError(`${source} is not valid JSON: ${(error as Error).message}`);
  }
}

/** Writes every setting, so that the file means the same if a default changes. */
export function formatSettingsFile(settings: Settings, goal?: Goal): string {
  return `${JSON.stringify({ ...settings, goal }, null, 2)}\n`;
}
