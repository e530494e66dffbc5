import type { Driver } from './driver.ts';
import { eager } from './eager.ts';

/** Breaks FIN-1: clFinish returns at once, and the wait lands in the next blocking call. */
export const beignet2013: Driver = { ...eager, finishWaits: false };
