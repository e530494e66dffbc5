// Finds the OpenCL C text of a built-in or of a helper.

import { stemOf } from '../../../spec/builtins/functions.ts';
import { COMMON, GEOMETRIC } from './common.ts';
import { CONVERSIONS } from './conversions.ts';
import { EXPONENTIAL, EXPONENTIAL_HELPERS } from './exponential.ts';
import { FLOATING, FLOATING_HELPERS } from './floating.ts';
import { IMAGE_HELPERS, IMAGES } from './images.ts';
import { INTEGER } from './integer.ts';
import { MEMORY, MEMORY_HELPERS } from './memory.ts';
import type { Body, Helper } from './notation.ts';
import { NDRANGES } from './ndrange.ts';
import { RELATIONAL, SELECTIONS } from './relational.ts';
import { SPECIAL, SPECIAL_HELPERS } from './special.ts';
import { TEXEL_HELPERS } from './texels.ts';
import { TRIGONOMETRIC, TRIGONOMETRIC_HELPERS } from './trigonometric.ts';
import { WIDE_HELPERS } from './wide.ts';

export interface Implementation {
  body: Body;
  /** `body` is the scalar's, and a vector applies it to each lane. */
  lanewise: boolean;
}

const byName = <T>(...tables: Record<string, T>[]): Map<string, T> => new Map(tables.flatMap(Object.entries));

const LANEWISE = byName(
  COMMON,
  CONVERSIONS,
  EXPONENTIAL,
  FLOATING,
  INTEGER,
  RELATIONAL,
  SPECIAL,
  TRIGONOMETRIC,
);
const WHOLE = byName(GEOMETRIC, IMAGES, MEMORY, NDRANGES, SELECTIONS);
const HELPERS = byName(
  EXPONENTIAL_HELPERS,
  FLOATING_HELPERS,
  IMAGE_HELPERS,
  MEMORY_HELPERS,
  SPECIAL_HELPERS,
  TEXEL_HELPERS,
  TRIGONOMETRIC_HELPERS,
  WIDE_HELPERS,
);

export function helperNamed(name: string): Helper | undefined {
  return HELPERS.get(name);
}

/** Undefined for what is wholly the back end's. */
export function implementationOf(name: string): Implementation | undefined {
  const stem = stemOf(name);
  const body = LANEWISE.get(stem) ?? WHOLE.get(stem) ?? HELPERS.get(name)?.body;
  return body === undefined ? undefined : { body, lanewise: LANEWISE.has(stem) };
}
