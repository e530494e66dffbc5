// A file's content as bytes and as text.

import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { ScenarioFile } from './scenario.ts';

type Content = ScenarioFile['content'];

const exactUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Text where that loses nothing, a BOM and line ends included; otherwise the bytes themselves. */
export function contentOf(bytes: Uint8Array): Content {
  return bytes.includes(0) ? bytes : (asUtf8(bytes) ?? bytes);
}

function asUtf8(bytes: Uint8Array): string | undefined {
  try {
    return exactUtf8.decode(bytes);
  } catch {
    return undefined;
  }
}

export function bytesOf(content: Content): Uint8Array {
  return typeof content === 'string' ? new TextEncoder().encode(content) : content;
}

/** The text that an editor would show, without a BOM. What is not UTF-8 was saved by Windows: UTF-16 or Latin-1. */
export function textOf(content: Content): string {
  if (typeof content === 'string') return content.replace(/^\uFEFF/, '');
  return legacyHookDecode(content, asUtf8(content) === undefined ? 'windows-1252' : 'utf-8');
}

export function isBinary(content: Content): boolean {
  return typeof content !== 'string' && !getBOMEncoding(content) && content.includes(0);
}
