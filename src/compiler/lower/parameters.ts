// How the arguments of a kernel or block lie in memory.

import type { ParameterSlot } from '../kernel.ts';
import type { FunctionDefinition } from '../tree.ts';
import { alignUp, sizeOf } from '../types.ts';
import { isPointerLike } from './values.ts';

export function parameterSlots({ parameters, origin }: FunctionDefinition): {
  slots: ParameterSlot[];
  size: number;
} {
  let end = 0;
  const slots = parameters.map((variable) => {
    const size = isPointerLike(variable.type) ? 8 : sizeOf(variable.type);
    const offset = end;
    const flagged = origin === 'block' && variable.type.kind !== 'struct' && variable.type.kind !== 'vector';
    const flag = flagged ? alignUp(offset + size, 4) : null;
    end = alignUp(flag === null ? offset + size : flag + 4, 8);
    return { variable, offset, size, flag, object: null };
  });
  return { slots, size: end };
}
