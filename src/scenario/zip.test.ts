import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { anyScenario, scenarioOf, SEEDED } from './testing/scenarios.ts';
import { exportZip, importZip } from './zip.ts';

test('an exported zip gives back any scenario exactly', async () => {
  await fc.assert(
    fc.asyncProperty(anyScenario, async (scenario) => {
      expect(await importZip(await exportZip(scenario))).toEqual(scenario);
    }),
    SEEDED,
  );
});

test('another tool reads an export as a folder with scenario.json', async () => {
  const entries = unzipSync(await exportZip(scenarioOf({ 'src/host.c': 'int main;' })));
  expect(Object.keys(entries)).toEqual(['src/host.c', 'scenario.json']);
  expect(entries['src/host.c']).toEqual(strToU8('int main;'));
});

test('the folder around everything is dropped, whatever lies beside it', async () => {
  const zip = zipSync({ 'lab/': {}, 'lab\\host.ts': strToU8('1'), '__MACOSX/lab/._host.ts': strToU8('2') });
  expect(await importZip(zip)).toEqual(scenarioOf({ 'host.ts': '1' }));
});

test.each(['../host.ts', '/etc/host.ts', 'lab/../../host.ts', 'C:/host.ts'])(
  '%s is refused',
  async (path) => {
    await expect(importZip(zipSync({ [path]: strToU8('') }))).rejects.toThrow(/leads out|Unsafe/);
  },
);

test('a cut-off or damaged zip is refused', async () => {
  const zip = Buffer.from(zipSync({ 'host.ts': strToU8('console.log(1)') }, { level: 0 }));
  await expect(importZip(new Uint8Array(zip.subarray(0, 60)))).rejects.toThrow(/zip cannot be read/);
  zip.write('2', zip.indexOf('1)'));
  await expect(importZip(new Uint8Array(zip))).rejects.toThrow(/zip cannot be read/);
});

test.each([
  [2 ** 30, /limit is 128 MB/],
  [10, /zip cannot be read/],
])('an entry that claims a size of %i is refused', async (claimed, message) => {
  const zip = Buffer.from(zipSync({ data: new Uint8Array(100_000) }));
  zip.writeUInt32LE(claimed, 22);
  zip.writeUInt32LE(claimed, zip.indexOf('PK\x01\x02') + 24);
  await expect(importZip(new Uint8Array(zip))).rejects.toThrow(message);
});
