// A program binary is what it takes to compile the program again: each unit's text, options and included files.

import * as v from 'valibot';
import type { Build } from './program.ts';

const FORMAT = 'Syncpoint program binary 1';

const BINARY = v.object({
  format: v.literal(FORMAT),
  binaryType: v.number(),
  units: v.array(
    v.object({
      text: v.string(),
      options: v.string(),
      includes: v.array(v.tuple([v.string(), v.object({ path: v.string(), text: v.string() })])),
    }),
  ),
});

export type ProgramBinary = v.InferOutput<typeof BINARY>;

export function encodeBinary({ binaryType, compilations }: Build): Uint8Array {
  if (compilations.length === 0) return new Uint8Array();
  const units = compilations.map(({ source, options, includes }) => ({
    text: source.text,
    options,
    includes: [...includes].filter(([, file]) => file),
  }));
  return new TextEncoder().encode(JSON.stringify({ format: FORMAT, binaryType, units }));
}

/** Undefined for anything but this platform's binaries. */
export function decodeBinary(bytes: Uint8Array): ProgramBinary | undefined {
  try {
    return v.parse(BINARY, JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}
