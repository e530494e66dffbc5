import type { Driver } from './driver.ts';
import { eager } from './eager.ts';

/** Breaks MAP-1: a map takes its copy when called, ahead of its prerequisites. */
export const clover2017: Driver = { ...eager, mapCopies: 'when-called' };
