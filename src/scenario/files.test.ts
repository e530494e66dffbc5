import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf, contentOf, isBinary, textOf } from './content.ts';
import { scenarioFromFiles } from './files.ts';
import { rawFiles, scenarioOf, SEEDED } from './testing/scenarios.ts';

const open = (files) => scenarioFromFiles(rawFiles(files));

test('any bytes come back exactly', () => {
  const anyBytes = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: 'binary' }).map((text) => bytesOf(`\uFEFF${text}`)),
  );
  fc.assert(
    fc.property(anyBytes, (bytes) => void expect(bytesOf(contentOf(bytes))).toEqual(bytes)),
    SEEDED,
  );
});

test.each([
  ['UTF-8 with a BOM', Buffer.from('\uFEFF// größe\r\n')],
  ['Latin-1', Buffer.from('// größe\r\n', 'latin1')],
  ['UTF-16', Buffer.from('\uFEFF// größe\r\n', 'utf16le')],
])('%s reads as the same text', (_, bytes) => {
  expect(isBinary(contentOf(bytes))).toBe(false);
  expect(textOf(contentOf(bytes))).toBe('// größe\r\n');
});

test('UTF-8 with a stray NUL is still read as UTF-8', () => {
  expect(textOf(contentOf(bytesOf('é\0')))).toBe('é\0');
});

test('litter is skipped, data is kept, and the order of listing does not matter', async () => {
  const { files } = await open({ 'z.c': '', '.git/HEAD': '', 'build/z.o': '', 'z.c~': '', 'bunny.obj': '' });
  expect(files.map(({ path }) => path)).toEqual(['bunny.obj', 'z.c']);
});

test('scenario.json becomes the settings, also with a BOM', async () => {
  expect(
    await open({ 'host.ts': '', 'scenario.json': '\uFEFF{ "driver": "eager", "args": ["4"] }\r\n' }),
  ).toEqual(scenarioOf({ 'host.ts': '' }, { driver: 'eager', args: ['4'] }));
});

test.each([
  ['{', /scenario.json is not valid JSON/],
  ['[]', /the settings must be an object/],
  ['{ "drivr": "lazy" }', /no setting 'drivr' \(there are driver, /],
  ['{ "driver": "fast" }', /'driver' must be one of lazy, eager/],
  ['{ "seed": 1.5 }', /'seed' must be a whole number/],
  ['{ "args": ["a", 2] }', /'args\[1\]' must be a string/],
  ['{ "defines": ["-o x"] }', /'defines\[0\]' must be NAME or NAME=VALUE/],
])('the settings %s are refused by name', async (json, message) => {
  await expect(open({ 'host.ts': '', 'scenario.json': json })).rejects.toThrow(message);
});

test.each([
  [{}, /no files/],
  [{ 'a/../../b': '' }, /leads out/],
  [{ 'a\x1b[2J': '' }, /"a\\u001b\[2J" holds a backslash or a control character/],
  [{ 'a//b': '' }, /without a name/],
  [{ a: '', 'a/b': '' }, /both a file and a folder/],
])('the paths of %j are refused', async (files, message) => {
  await expect(open(files)).rejects.toThrow(message);
});

test('too much is refused before anything is read', async () => {
  const read = () => expect.unreachable();
  await expect(scenarioFromFiles([{ path: 'big.dat', size: 2 ** 30, read }])).rejects.toThrow(
    'The files come to 1024 MB, and the limit is 128 MB. The largest is "big.dat" (1024 MB).',
  );
  const many = Array.from({ length: 5001 }, (_, index) => ({ path: `${index}.c`, size: 1, read }));
  await expect(scenarioFromFiles(many)).rejects.toThrow('There are 5001 files, and the limit is 5000.');
});
