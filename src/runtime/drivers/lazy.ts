import type { Driver } from './driver.ts';

/** Submits only at a guaranteed flush, like Rusticl. */
export const lazy: Driver = {
  batchSize: Infinity,
  shuffles: false,
  blockingWrite: 'completes',
  finishWaits: true,
  mapCopies: 'when-run',
};
