import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeLink, encodeLink, isLink } from './link.ts';
import { ScenarioError } from './scenario.ts';
import { anyScenario, packLink, scenarioOf, SEEDED } from './testing/scenarios.ts';

const scenario = scenarioOf({ 'host.ts': 'console.log(clGetPlatformIDs());\n' });
const files = [{ path: 'host.ts', text: '' }];

const pack = (payload, version = 1) => packLink(JSON.stringify(payload), version);

test('a link gives back any scenario exactly, with its selection, view and digest', async () => {
  const view = { axis: 'time', window: [0.25, 0.5], collapsed: ['events'] };
  await fc.assert(
    fc.asyncProperty(anyScenario, async (scenario) => {
      const link = { scenario, title: 'Ünïcode', selection: 'host.ts:3', view, digest: '0badf00d' };
      const url = await encodeLink(link, 'https://example.org/play/#old');
      expect(url).toMatch(/^https:\/\/example\.org\/play\/#v1\.\d+\.[\w-]+$/);
      expect(await decodeLink(url)).toEqual(link);
    }),
    SEEDED,
  );
});

test('a link cut off anywhere says so', async () => {
  const url = await encodeLink({ scenario }, '');
  for (let length = '#v1'.length; length < url.length; length++) {
    expect(isLink(url.slice(0, length))).toBe(true);
    await expect(decodeLink(url.slice(0, length))).rejects.toThrow(/cut off/);
  }
});

test('a changed character never gives another scenario', async () => {
  const url = await encodeLink({ scenario }, '');
  let refused = 0;
  for (let at = 1; at < url.length; at++) {
    const damaged = url.slice(0, at) + (url[at] === 'A' ? 'B' : 'A') + url.slice(at + 1);
    const outcome = await decodeLink(damaged).catch((error) => error);
    if (outcome instanceof ScenarioError) refused++;
    else expect(outcome).toEqual({ scenario });
  }
  // All but gzip's time stamp and flags are checked.
  expect(refused).toBeGreaterThan(url.length - 14);
});

test('a link opens after a mail program has wrapped it and a sentence has ended on it', async () => {
  const url = await encodeLink({ scenario }, '');
  expect(await decodeLink(`${url.slice(0, 40)}\r\n${url.slice(40, 80)}%20${url.slice(80)}).`)).toEqual({
    scenario,
  });
});

test('an unknown field is skipped, but an unknown setting or version is refused', async () => {
  expect(await decodeLink(pack({ files, settings: {}, later: 1 }))).toEqual({
    scenario: scenarioOf({ 'host.ts': '' }),
  });
  await expect(decodeLink(pack({ files, settings: { later: 1 } }))).rejects.toThrow(
    /newer.*no setting 'later'/,
  );
  await expect(decodeLink(pack({ files, settings: {} }, 2))).rejects.toThrow(/newer Syncpoint.*version 2/);
});

test('a link that unpacks past the limit, or leads out of its scenario, is refused', async () => {
  await expect(decodeLink(packLink(Buffer.alloc(64 * 2 ** 20, ' ')))).rejects.toThrow(
    /unpacks to more than.*16 MB/,
  );
  await expect(decodeLink(pack({ files: [{ path: '../x', text: '' }], settings: {} }))).rejects.toThrow(
    /leads out/,
  );
});

test('no link is made that could not be opened', async () => {
  for (const data of [randomBytes(1_000_000), new Uint8Array(13 * 2 ** 20)]) {
    await expect(encodeLink({ scenario: scenarioOf({ data }) }, '')).rejects.toThrow(/too large for a link/);
  }
});
