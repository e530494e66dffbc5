import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { bytesOf, contentOf } from '../content.ts';
import type { RawFile } from '../files.ts';
import { DEFAULT_SETTINGS, DEVICE_NAMES, DRIVER_NAMES, type Scenario, type Settings } from '../scenario.ts';

type Contents = Record<string, string | Uint8Array>;

export const SEEDED = { seed: 20, numRuns: 40 };

export function scenarioOf(files: Contents, settings: Partial<Settings> = {}): Scenario {
  return {
    files: Object.entries(files).map(([path, content]) => ({ path, content })),
    settings: { ...DEFAULT_SETTINGS, ...settings },
  };
}

export function rawFiles(files: Contents): RawFile[] {
  return Object.entries(files).map(([path, content]) => ({
    path,
    size: bytesOf(content).length,
    read: () => bytesOf(content),
  }));
}

export function packLink(json: string | Uint8Array, version = 1) {
  const data = gzipSync(json).toString('base64url');
  return `#v${version}.${data.length}.${data}`;
}

export function unpackLink(link: string) {
  return gunzipSync(Buffer.from(link.split('.').at(-1)!, 'base64url')).toString();
}

const anyContent = fc
  .oneof(fc.uint8Array(), fc.string({ unit: 'binary' }).map(bytesOf), fc.constant(bytesOf('\uFEFFa\r\nb\n')))
  .map(contentOf);

export const anyScenario: fc.Arbitrary<Scenario> = fc.record({
  files: fc
    .subarray(['a b/c/data.bin', 'a b/k.cl', 'host.ts', 'übung/größe.h'], { minLength: 1 })
    .chain((paths) =>
      fc.tuple(...paths.map((path) => fc.record({ path: fc.constant(path), content: anyContent }))),
    ),
  settings: fc.record({
    driver: fc.constantFrom(...DRIVER_NAMES),
    device: fc.constantFrom(...DEVICE_NAMES),
    seed: fc.nat(),
    args: fc.array(fc.string()),
    stdin: fc.string({ unit: 'binary' }),
    defines: fc.subarray(['A', 'B=1 + 2']),
    includePaths: fc.array(fc.string()),
  }),
});
