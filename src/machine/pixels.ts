// The pixels that each work-item has written since its last image fence, and may not read back (WG-3).

import type { Service } from '../compiler/kernel.ts';
import type { GroupState } from './state.ts';

/** What one of these calls costs, so that an endless loop of them meets the limit in time. */
const PIXEL_STEPS = 20;

export function notePixel(
  group: GroupState,
  { event, location }: Service & { kind: 'pixel' },
  handle: number,
  [x, y, z]: number[],
): void {
  const { item } = group;
  const unfenced = (group.unfencedPixels ??= new Map());
  if (event === 'fence') return void unfenced.delete(item);
  const { image, address } = group.launch.views.at(handle)!;
  const { width, height, depth, arraySize } = image!;
  // One image may arrive by two parameters, so a pixel is known by an address. In an array, y or z is the layer.
  const rows = Math.max(1, height, arraySize);
  if (x >>> 0 >= width || y >>> 0 >= rows || z >>> 0 >= Math.max(1, depth, arraySize)) return;
  const pixel = address + x + width * (y + Math.max(1, height) * z);
  group.penalty += PIXEL_STEPS;
  if (event === 'write') unfenced.set(item, (unfenced.get(item) ?? new Set()).add(pixel));
  else if (unfenced.get(item)?.has(pixel))
    group.report('unfenced-image', location.line, location, item, () => ({ kind: 'unfenced-image' }));
}
