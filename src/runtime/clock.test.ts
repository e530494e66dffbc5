import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Clock } from './clock.ts';

test('timers fire by their time, and those of one moment in the order that they were set', () => {
  const steps = fc.array(fc.record({ delay: fc.nat(6), wait: fc.nat(2) }), { maxLength: 40 });
  const firesInOrder = fc.property(steps, (steps) => {
    const clock = new Clock();
    const fired: [number, number][] = [];
    const expected = steps.map(({ delay, wait }, index) => {
      const due = clock.now + delay;
      clock.after(delay, (subject: number) => fired.push([clock.now, subject]), index);
      if (wait > 1) clock.elapse(wait);
      return [due, index];
    });
    while (clock.nextTime < Infinity) clock.fireNext();
    expect(fired).toEqual(expected.sort((a, b) => a[0] - b[0]));
  });
  fc.assert(firesInOrder, { seed: 1 });
});
