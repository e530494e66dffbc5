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
    const { type } = variable;
    const offset = end;
    const own = isPointerLike(type) ? 8 : sizeOf(type);
    const hasParts = origin === 'block' && (type.kind === 'struct' || type.kind === 'vector');
    const undefinedBits = hasParts ? offset + alignUp(own, 8) : null;
    const size = hasParts ? 2 * alignUp(own, 8) : own;
    const flag = origin === 'block' && !hasParts ? alignUp(offset + size, 4) : null;
    end = alignUp(flag === null ? offset + size : flag + 4, 8);
    return { variable, offset, size, flag, undefinedBits, object: null };
  });
  return { slots, size: end };
}
