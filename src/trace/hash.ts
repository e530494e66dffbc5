// FNV-1a with a final mix. Seeded choices and digests must come out alike on every engine and in every release.

export const HASH_START = 0x811c9dc5;

export function hashWord(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x01000193);
  return mixed ^ (mixed >>> 15);
}

export function hashText(hash: number, text: string): number {
  for (let i = 0; i < text.length; i++) hash = hashWord(hash, text.charCodeAt(i));
  return hashWord(hash, text.length);
}

export function finishHash(hash: number): number {
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}
