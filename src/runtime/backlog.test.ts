import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Backlog } from './backlog.ts';

test('a backlog does what an array does', () => {
  const steps = fc.array(fc.constantFrom('push', 'push', 'unshift', 'shift', 'shift'), { size: 'medium' });
  const agrees = fc.property(steps, (steps) => {
    const backlog = new Backlog<number>();
    const array: number[] = [];
    steps.forEach((step, item) => {
      if (step === 'shift') expect(backlog.shift()).toBe(array.shift());
      else for (const list of [backlog, array]) list[step](item);
      expect(backlog.first).toBe(array[0]);
    });
  });
  fc.assert(agrees, { seed: 1 });
});
