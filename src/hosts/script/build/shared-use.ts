// What an expression may share with a callback. Only a script with callbacks loads shared-state.ts, which finds it.

import type { AnyNode } from 'acorn';
import type { SharedUsage } from '../../../runtime/host.ts';

export const OBJECTS = 'objects';

export interface SharedUse {
  what: string;
  usage: SharedUsage;
}

/** By outermost expression. */
export type SharedUses = Map<AnyNode, SharedUse[]>;
