// The ranges of device-side enqueue (DEV-19).

import { type Bodies, eachLane } from './notation.ts';

function ndrange(dimensions: number): Bodies[string] {
  return ({ parameters }) => {
    const sizes = (name: string, unused: number): string => {
      if (!parameters.some((parameter) => parameter.name === name)) return '{ 0, 0, 0 }';
      return `{ ${eachLane(3, (i) => (i >= dimensions ? `${unused}` : dimensions > 1 ? `${name}[${i}]` : name))} }`;
    };
    return `ndrange_t range = {
        ${dimensions}, ${sizes('global_work_offset', 0)}, ${sizes('global_work_size', 1)}, ${sizes('local_work_size', 1)}
      };
      return range;`;
  };
}

export const NDRANGES: Bodies = { ndrange_1D: ndrange(1), ndrange_2D: ndrange(2), ndrange_3D: ndrange(3) };
