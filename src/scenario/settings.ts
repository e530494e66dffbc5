// The one schema for settings, wherever they come from: scenario.json, a link, a draft or the command line.

import * as z from 'zod/mini';
import {
  DEFAULT_SETTINGS,
  DEVICE_NAMES,
  DRIVER_NAMES,
  ScenarioError,
  type Goal,
  type Settings,
} from './scenario.ts';

export const SETTINGS_FILE = 'scenario.json';
export const MAX_SEED = 2 ** 32 - 1;

const text = z.string('must be a string');
const texts = z.array(text, 'must be a list of strings');
const seedRange = `must be a whole number from 0 to ${MAX_SEED}`;

export const scheduleSchema = z.strictObject(
  { stepped: z.boolean(), choices: z.record(text, z.int().check(z.gte(0))), moves: z.optional(texts) },
  "must be an object with 'stepped' and 'choices'",
);

export const settingsSchema = z.partial(
  z.strictObject(
    {
      driver: z.enum(DRIVER_NAMES, `must be one of ${DRIVER_NAMES.join(', ')}`),
      device: z.enum(DEVICE_NAMES, `must be one of ${DEVICE_NAMES.join(', ')}`),
      seed: z.int(seedRange).check(z.gte(0, seedRange), z.lte(MAX_SEED, seedRange)),
      schedule: scheduleSchema,
      args: texts,
      stdin: text,
      main: text,
      defines: z.array(
        text.check(z.regex(/^[A-Za-z_]\w*(\([\w, .]*\))?(=.*)?$/, 'must be NAME or NAME=VALUE')),
        'must be a list of strings',
      ),
      includePaths: texts,
    },
    'must be an object',
  ),
);

/** Fills in what `value` leaves out from `base`. `source` names where the value came from, for the error. */
export function parseSettings(value: unknown, source: string, base: Settings = DEFAULT_SETTINGS): Settings {
  const parsed = settingsSchema.safeParse(value);
  if (!parsed.success) {
    throw new ScenarioError(`${source}: ${parsed.error.issues.map(describeIssue).join('; ')}.`);
  }
  const given = Object.entries(parsed.data).filter(([, setting]) => setting !== undefined);
  return { ...base, ...Object.fromEntries(given) };
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') {
    const known = Object.keys(settingsSchema.shape).join(', ');
    return `there is no setting '${issue.keys[0]}' (there are ${known})`;
  }
  return `${issue.path.length > 0 ? `'${z.core.toDotPath(issue.path)}'` : 'the settings'} ${issue.message}`;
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
