// Lowers the 4 GiB that clang's module may grow to, so that a macro bomb is refused while it is still small.

import { LIMITS } from '../../../spec/limits.ts';

const PAGES = LIMITS.clangMemoryBytes / 2 ** 16;
/** LEB128, in as many bytes as the maximum that it replaces. */
const MAXIMUM = [(PAGES & 127) | 128, ((PAGES >> 7) & 127) | 128, PAGES >> 14];

/** `offset` is where the module states its maximum. tools/native-toolchain.ts finds it, and calls this from clang's loader. */
export function withMemoryCap(module: Response, offset: number): Response {
  let start = offset;
  const patch = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      // A typed array ignores stores outside itself.
      MAXIMUM.forEach((byte, index) => (chunk[start + index] = byte));
      start -= chunk.length;
      controller.enqueue(chunk);
    },
  });
  return new Response(module.body!.pipeThrough(patch), module);
}
