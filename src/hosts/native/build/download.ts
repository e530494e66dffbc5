// Brings clang into the page, from the cache or from the site. The build points clang's own loader at `fetchShipped`.

import { SHIPPED_PARTS } from 'virtual:native-toolchain';
import type { BuildOptions } from '../artifact.ts';

const files = new Map<string, Blob>();

/** Does nothing where clang is not shipped. Parts that arrived stay cached if another fails. */
export async function download({ cache, progress }: BuildOptions): Promise<void> {
  const totalBytes = Object.values(SHIPPED_PARTS)
    .flat()
    .reduce((total, { bytes }) => total + bytes, 0);
  let doneBytes = 0;
  const count = (bytes: number): void =>
    progress?.({ phase: 'download', doneBytes: (doneBytes += bytes), totalBytes });

  async function unpackedPart({ url, digest }: { url: string; digest: string }): Promise<Blob> {
    const cached = await cache.get(digest);
    if (cached) count(cached.length);
    const packed = cached ?? (await fetchCounted(url, count));
    const stream = new Blob([packed as BlobPart]).stream().pipeThrough(new DecompressionStream('gzip'));
    const unpacked = await new Response(stream).arrayBuffer();
    // Only now: unpacking has checked the sum.
    if (!cached) await cache.put(digest, packed);
    return new Blob([unpacked]);
  }

  await Promise.all(
    Object.entries(SHIPPED_PARTS).map(async ([name, parts]) => {
      files.set(name, new Blob(await Promise.all(parts.map(unpackedPart))));
    }),
  );
}

async function fetchCounted(url: string, count: (bytes: number) => void): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      count(chunk.length);
      controller.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body!.pipeThrough(counter)).arrayBuffer());
}

export async function fetchShipped(name: string): Promise<Response> {
  const file = files.get(name);
  files.delete(name);
  return new Response(file, { headers: { 'content-type': 'application/wasm' } });
}
