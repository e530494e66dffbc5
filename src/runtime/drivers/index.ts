import type { DriverName } from '../../scenario/scenario.ts';
import { batching } from './batching.ts';
import { beignet2013 } from './beignet-2013.ts';
import { clover2014 } from './clover-2014.ts';
import { clover2017 } from './clover-2017.ts';
import type { Driver } from './driver.ts';
import { eager } from './eager.ts';
import { lazy } from './lazy.ts';
import { shuffle } from './shuffle.ts';
import { stagedWrite } from './staged-write.ts';

export const DRIVERS: Record<DriverName, Driver> = {
  lazy,
  eager,
  batching,
  shuffle,
  'staged-write': stagedWrite,
  'clover-2014': clover2014,
  'beignet-2013': beignet2013,
  'clover-2017': clover2017,
};
