// What the schemas of settings, goals and links share, and the wording of what is wrong with a value.

import * as v from 'valibot';

export const text = v.string('must be a string');
export const texts = v.array(text, 'must be a list of strings');

export function wholeNumber(most = Number.MAX_SAFE_INTEGER): v.GenericSchema<number> {
  const isInRange = (value: unknown): boolean =>
    Number.isInteger(value) && Number(value) >= 0 && Number(value) <= most;
  return v.custom(isInRange, `must be a whole number from 0 to ${most}`);
}

/** An object with these fields and no others. Valibot alone would take a list for an empty one. */
export function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<Entries, undefined>>> {
  const message = 'must be an object';
  return v.pipe(
    v.custom<object>((value) => !Array.isArray(value), message),
    v.strictObject(entries, message),
  );
}

export interface Problem {
  /** Such as `inputs[0].args`, or '' for the whole value. */
  place: string;
  message: string;
  /** The field that the object at `place` should not have. */
  unknownField?: string;
}

export function problemOf({ path, type, expected, message }: v.BaseIssue<unknown>, root = ''): Problem {
  const keys = path?.map(({ key }) => key) ?? [];
  // A field that is missing or unknown is a fault of its object.
  const field = type === 'strict_object' && path?.at(-1)?.origin === 'key' ? String(keys.pop()) : undefined;
  const place = keys.reduce<string>(
    (before, key) =>
      typeof key === 'number' ? `${before}[${key}]` : `${before && `${before}.`}${String(key)}`,
    root,
  );
  if (field === undefined) return { place, message };
  return expected === 'never'
    ? { place, message: `has no field '${field}'`, unknownField: field }
    : { place, message: `needs '${field}'` };
}
