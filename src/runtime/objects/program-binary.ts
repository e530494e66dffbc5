// A program binary is what it takes to compile the program again: each unit's text, options and included files.

import * as z from 'zod/mini';
import type { Build } from './program.ts';

const FORMAT = 'Syncpoint program binary 1';

const BINARY = z.object({
  format: z.literal(FORMAT),
  binaryType: z.number(),
  units: z.array(
    z.object({
      text: z.string(),
      options: z.string(),
      includes: z.array(z.tuple([z.string(), z.object({ path: z.string(), text: z.string() })])),
    }),
  ),
});

export type ProgramBinary = z.infer<typeof BINARY>;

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
    return BINARY.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}
