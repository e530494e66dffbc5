import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AddressIndex } from './address-index.ts';

test('it finds what a scan of the live objects finds', () => {
  const step = fc.tuple(fc.boolean(), fc.nat(40), fc.integer({ min: 1, max: 8 }));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
      const index = new AddressIndex();
      const live = [];
      for (const [adds, at, size] of steps) {
        if (adds || live.length === 0) {
          live.push({ hostAddress: at, size });
          index.add(live.at(-1));
        } else index.remove(live.splice(at % live.length, 1)[0]);
        const reaching = live.filter(
          (each) => each.hostAddress < at + size && at < each.hostAddress + each.size,
        );
        expect(index.find(at, size)).toBe(reaching.sort((a, b) => a.hostAddress - b.hostAddress).at(-1));
      }
    }),
    { seed: 1 },
  );
});
