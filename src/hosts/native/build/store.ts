// Keeps the results of build steps by content. A key covers what is known before a step; which files the step read is
// known only after it, so those are stored with the result and checked when it is wanted again.

import { decode, encode } from '@msgpack/msgpack';
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { BUILD_DIGEST } from 'virtual:native-toolchain';
import { isBinary } from '../../../scenario/content.ts';
import type { ScenarioFile } from '../../../scenario/scenario.ts';
import { LIMITS } from '../../../spec/limits.ts';
import type { HostCache } from '../artifact.ts';

export interface Built<Value> {
  value: Value;
  /** Paths of the scenario. */
  inputs: string[];
}

/** As an input, stands for which files the scenario has, and which of them are text. */
export const ALL_PATHS = '/';

type Entry<Value> = Built<Value> & { inputsDigest: string };

export function digest(data: string | Uint8Array): string {
  return bytesToHex(sha256(data).subarray(0, 16));
}

export class Store {
  private readonly contents: Map<string, ScenarioFile['content']>;
  private readonly digests = new Map<string, string>();

  constructor(
    private readonly cache: HostCache,
    files: readonly ScenarioFile[],
  ) {
    this.contents = new Map(files.map(({ path, content }) => [path, content]));
  }

  digestOf(path: string): string {
    if (!this.digests.has(path)) this.digests.set(path, this.digestAnew(path));
    return this.digests.get(path)!;
  }

  async remember<Value>(known: unknown[], build: () => Promise<Built<Value>>): Promise<Built<Value>> {
    const key = digest(JSON.stringify([BUILD_DIGEST, LIMITS.nativeMemoryBytes, known]));
    const stored = await this.read<Value>(key);
    if (stored && stored.inputsDigest === this.digestOfAll(stored.inputs)) return stored;
    const built = await build();
    const entry: Entry<Value> = { ...built, inputsDigest: this.digestOfAll(built.inputs) };
    await this.cache.put(key, encode(entry, { ignoreUndefined: true }));
    return built;
  }

  private digestAnew(path: string): string {
    if (path === ALL_PATHS)
      return digest(
        JSON.stringify(Array.from(this.contents, ([each, content]) => [each, isBinary(content)])),
      );
    const content = this.contents.get(path);
    return content === undefined ? 'absent' : digest(content);
  }

  private async read<Value>(key: string): Promise<Entry<Value> | undefined> {
    const bytes = await this.cache.get(key);
    try {
      return bytes && (decode(bytes) as Entry<Value>);
    } catch {
      // A damaged entry is as good as none.
      return undefined;
    }
  }

  private digestOfAll(paths: string[]): string {
    return digest(paths.map((path) => this.digestOf(path)).join());
  }
}
