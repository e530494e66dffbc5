// The `goal` of a lesson's scenario.json.

import * as v from 'valibot';
import { ScenarioError, type Goal } from './scenario.ts';
import { fields, problemOf, text, texts } from './schema.ts';
import { scheduleSchema } from './settings.ts';

const MAX_INPUTS = 8;

const ratio = 'must be a number of at least 1';

const inputSchema = fields({
  args: v.optional(texts),
  stdin: v.optional(text),
  swap: v.optional(fields({ file: text, from: text, to: text })),
});

const goalSchema = fields({
  challenge: v.picklist(['fix', 'break', 'speed'], 'must be fix, break or speed'),
  flaw: v.optional(text),
  rules: v.optional(texts),
  ratio: v.optional(v.pipe(v.number(ratio), v.finite(ratio), v.minValue(1, ratio))),
  editable: v.optional(texts),
  uses: v.optional(texts),
  avoids: v.optional(texts),
  heeds: v.optional(texts),
  inputs: v.optional(
    v.pipe(v.array(inputSchema, 'must be a list'), v.maxLength(MAX_INPUTS, `may have ${MAX_INPUTS} at most`)),
  ),
  schedule: v.optional(scheduleSchema),
});

/** Throws ScenarioError. */
export function parseGoal(value: unknown, source: string): Goal {
  const parsed = v.safeParse(goalSchema, value);
  if (parsed.success) return parsed.output;
  const problems = parsed.issues.map((issue) => problemOf(issue, 'goal'));
  throw new ScenarioError(
    `${source}: ${problems.map(({ place, message }) => `'${place}' ${message}`).join('; ')}.`,
  );
}
