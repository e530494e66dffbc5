import { expect, test } from 'vitest';
import { record } from './testing/recorded.ts';

const PENDING_READ = `const out = new Int32Array(4), early = out.subarray(2), other = new Int32Array(4), id = (x) => x;
  clEnqueueReadBuffer(null, null, CL_FALSE, 0, 16, out);\n`;

/** Neighbouring accesses of one kind are joined. */
async function accessesBy(code: string, setUp = PENDING_READ) {
  const { accesses, error, buildErrors } = await record(setUp + code);
  expect([error, buildErrors]).toEqual([undefined, []]);
  let joined = accesses.join(', ');
  for (let i = 0; i < 4; i++)
    joined = joined.replace(/(\w+) (\d+)-(\d+) (\S+ @\d+), \1 \3-(\d+) \4/, '$1 $2-$5 $4');
  return joined.replaceAll(' out @3', '');
}

test.each([
  ['out[1]', 'read 4-8'],
  ["out['1']", 'read 4-8'],
  ['out[1] = 5', 'write 4-8'],
  ['out[1] += 5', 'read 4-8, write 4-8'],
  ['out[id(1)]++', 'read 4-8, write 4-8'],
  ['out[id(1)] = id(2)', 'write 4-8'],
  ['1 + out[id(1)]', 'read 4-8'],
  ['({ a: out })?.a[1]', 'read 4-8'],
  ['[out[0], other[0]] = [1, 2]', 'write 0-4'],
  ['for (out[3] of [1]);', 'write 12-16'],
  ['early[0]', 'read 8-12'],
  ['out.subarray(1)[0]', 'read 4-8'],
  ['new Uint8Array(out.buffer)[5]', 'read 5-6'],
  ['new DataView(out.buffer, 4).getInt16(2)', 'read 6-8'],
  ['new DataView(out.buffer).setFloat64(8, 1)', 'write 8-16'],
  ['[...out]', 'read 0-16'],
  ['Math.max(...early)', 'read 8-16'],
  ['Math.max.apply(null, out)', 'read 0-16'],
  ['const [first] = out', 'read 0-4'],
  ['const { 0: first } = out', 'read 0-16'],
  ['({ ...out })', 'read 0-16'],
  ['for (const x of out) break', 'read 0-4'],
  ['for (const x of out.entries());', 'read 0-16'],
  ['out.reduce((a, b) => a + b)', 'read 0-16'],
  ['out.map((x) => x)', 'read 0-16'],
  ['out.some(() => true)', 'read 0-4'],
  ['out.indexOf(0)', 'read 0-4'],
  ['out.at(-1)', 'read 12-16'],
  ['out.slice(1, -1)', 'read 4-12'],
  ['out.buffer.slice(2, 3)', 'read 2-3'],
  ['out.fill(1, 2)', 'write 8-16'],
  ['out.sort()', 'read 0-16, write 0-16'],
  ['out.copyWithin(0, 3)', 'read 12-16, write 0-4'],
  ['out.set([1, 2], 1)', 'write 4-12'],
  ['other.set(early)', 'read 8-16'],
  ['new Float32Array(out)', 'read 0-16'],
  ['Int8Array.from(out)', 'read 0-16'],
  ['Array.from(out)', 'read 0-16'],
  ['Array.prototype.slice.call(out, 3)', 'read 12-16'],
  ['Object.values(out)', 'read 0-16'],
  ['Reflect.get(out, 1)', 'read 4-8'],
  ['JSON.stringify([out])', 'read 0-16'],
  ['`${out}`', 'read 0-16'],
  ["'' + out", 'read 0-16'],
  ['console.log({ out })', 'read 0-16'],
  ['clSetKernelArg(null, 0, early)', 'read 8-16'],
])('%s is seen, on its line, as %s', async (code, expected) => {
  expect(await accessesBy(code)).toBe(expected);
});

test.each([
  'out.length + out.byteLength',
  'out[4], out[-1], out[0.5]',
  "out['length']",
  '[...out.keys()]',
  'out.subarray(1, 2)',
  'other[0] = other[1]; other.fill(1)',
])('%s touches no watched byte', async (code) => {
  expect(await accessesBy(code)).toBe('');
});

test('under a watch on writes, reads are not reported', async () => {
  expect(await accessesBy('out[0] = out[1]', PENDING_READ.replace('Read', 'Write'))).toBe('write 0-4');
});

test('a watch that starts in the middle of a statement or a loop applies to the rest of it', async () => {
  const setUp = `const out = new Int32Array(2); let started = false;
    const start = () => (started ||= clEnqueueReadBuffer(null, null, CL_FALSE, 0, 8, out), 1);\n`;
  expect(await accessesBy('out[0] = start()', setUp)).toBe('write 0-4');
  expect(await accessesBy('out[start()]', setUp)).toBe('read 4-8');
  expect(await accessesBy('for (const x of out) start()', setUp)).toBe('read 4-8');
  expect(await accessesBy('out.forEach(start)', setUp)).toBe('read 4-8');
});

test('while callbacks may share them, arrays that OpenCL never saw are reported too (CB-3)', async () => {
  const setUp = 'const out = new Int32Array(2);\nclSetEventCallback(null, CL_COMPLETE, () => {});\n';
  expect(await accessesBy('out[0] = 1; out[1]', setUp)).toBe('write 0-4, read 4-8');
});
