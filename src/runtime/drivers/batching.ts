import type { Driver } from './driver.ts';
import { lazy } from './lazy.ts';

/** Also submits when a batch fills. */
export const batching: Driver = { ...lazy, batchSize: 8 };
