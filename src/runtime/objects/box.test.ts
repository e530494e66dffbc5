import fc from 'fast-check';
import { expect, test } from 'vitest';
import { zipRanges } from '../../trace/ranges.ts';
import { boxEnd, boxRanges, type Box } from './box.ts';

function bytesOf({ offset, width, rows, slices, rowPitch, slicePitch }: Box) {
  return Array.from({ length: width * rows * slices }, (_, i) => {
    const row = Math.floor(i / width);
    return offset + Math.floor(row / rows) * slicePitch + (row % rows) * rowPitch + (i % width);
  });
}

test('zipping two boxes of one shape pairs their bytes in order, whatever their pitches', () => {
  const side = fc.integer({ min: 1, max: 4 });
  const placement = fc.tuple(fc.nat(9), fc.nat(2), fc.nat(2));
  const pairsBytes = fc.property(
    side,
    side,
    side,
    placement,
    placement,
    (width, rows, slices, ...placements) => {
      const [from, to] = placements.map(([offset, rowGap, sliceGap]) => ({
        offset,
        width,
        rows,
        slices,
        rowPitch: width + rowGap,
        slicePitch: (width + rowGap) * rows + sliceGap,
      }));
      const pairs: number[][] = [];
      zipRanges(boxRanges(from, 0), boxRanges(to, 100), (source, target, size) => {
        for (let i = 0; i < size; i++) pairs.push([source + i, target + i - 100]);
      });
      const targets = bytesOf(to);
      expect(pairs).toEqual(bytesOf(from).map((source, i) => [source, targets[i]]));
      expect(boxEnd(to)).toBe(targets.at(-1)! + 1);
    },
  );
  fc.assert(pairsBytes, { seed: 1, numRuns: 200 });
});
