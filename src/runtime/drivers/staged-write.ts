import type { Driver } from './driver.ts';
import { lazy } from './lazy.ts';

/** Legal before 2018 (AMB-1): a blocking write returns once its source is copied. */
export const stagedWrite: Driver = { ...lazy, blockingWrite: 'staged' };
