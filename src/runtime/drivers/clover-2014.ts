import type { Driver } from './driver.ts';
import { lazy } from './lazy.ts';

/** Breaks FLUSH-2: a blocking write flushes nothing, so events pile up. */
export const clover2014: Driver = { ...lazy, blockingWrite: 'staged-unflushed' };
