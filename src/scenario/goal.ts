// The `goal` of a lesson's scenario.json.

import * as z from 'zod/mini';
import { ScenarioError, type Goal } from './scenario.ts';
import { scheduleSchema } from './settings.ts';

const MAX_INPUTS = 8;

const text = z.string('must be a string');
const texts = z.optional(z.array(text, 'must be a list of strings'));
const ratio = 'must be a number of at least 1';

const inputSchema = z.strictObject(
  {
    args: texts,
    stdin: z.optional(text),
    swap: z.optional(
      z.strictObject({ file: text, from: text, to: text }, "must be an object with 'file', 'from' and 'to'"),
    ),
  },
  'must be an object',
);

const goalSchema = z.strictObject(
  {
    challenge: z.enum(['fix', 'break', 'speed'], 'must be fix, break or speed'),
    flaw: z.optional(text),
    rules: texts,
    ratio: z.optional(z.number(ratio).check(z.gte(1, ratio))),
    editable: texts,
    uses: texts,
    avoids: texts,
    inputs: z.optional(
      z.array(inputSchema, 'must be a list').check(z.maxLength(MAX_INPUTS, `may have ${MAX_INPUTS} at most`)),
    ),
    schedule: z.optional(scheduleSchema),
  },
  'must be an object',
);

/** Throws ScenarioError. */
export function parseGoal(value: unknown, source: string): Goal {
  const parsed = goalSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => {
    const place = `'${z.core.toDotPath(['goal', ...issue.path])}'`;
    return `${place} ${issue.code === 'unrecognized_keys' ? `has no field '${issue.keys[0]}'` : issue.message}`;
  });
  throw new ScenarioError(`${source}: ${problems.join('; ')}.`);
}
