import type { Driver } from './driver.ts';
import { lazy } from './lazy.ts';

/** The test queue proposed for Boost.Compute in 2014. */
export const shuffle: Driver = { ...lazy, shuffles: true };
