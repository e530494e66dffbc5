import type { Driver } from './driver.ts';
import { lazy } from './lazy.ts';

/** Submits at each enqueue, like NVIDIA and PoCL. */
export const eager: Driver = { ...lazy, batchSize: 1 };
