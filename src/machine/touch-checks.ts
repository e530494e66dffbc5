// Faults that show only in the bytes that a whole launch has touched.

import { CLK_EVENT } from '../compiler/types.ts';
import type { Location } from '../trace/location.ts';
import { intersect } from '../trace/ranges.ts';
import type { FaultDetail } from './fault.ts';
import type { Touch } from './machine.ts';
import { type LaunchState, workItemId } from './state.ts';

/** Some bytes of an allocation's storage, and a line that uses them. */
export type Use = Pick<Touch, 'allocation' | 'ranges' | 'location'>;

const meet = (a: Use, b: Use): boolean =>
  a.allocation.storage === b.allocation.storage && intersect(a.ranges, b.ranges).length > 0;

function report(launch: LaunchState, location: Location, detail: FaultDetail): void {
  const { kernel, faults, options } = launch;
  const context = { kernel: kernel.entry.info.name, command: options.command, location, count: 1 };
  faults.add(kernel, location.line, { ...detail, ...context, item: workItemId(launch, 0, 0) });
}

/** SUB-2: a buffer and its sub-buffer, or two sub-buffers, have separate shadows, so their races are found here. */
export function checkOverlaps(launch: LaunchState, touches: Touch[]): void {
  for (const touch of touches.filter(({ kind }) => kind.endsWith('write'))) {
    const other = touches.find((each) => each.allocation !== touch.allocation && meet(touch, each));
    if (!other) continue;
    const names = [touch.allocation.owner.name, other.allocation.owner.name];
    return report(launch, touch.location, { kind: 'overlap', names, otherLocation: other.location });
  }
}

/** DEV-20: `profiles` are stored once their commands complete. Only an event that was captured can be complete already. */
export function checkProfiles(launch: LaunchState, touches: Touch[], profiles: Use[]): void {
  if (launch.kernel.parameters.some(({ variable }) => variable.type === CLK_EVENT)) return;
  for (const touch of touches.filter(({ kind }) => kind.endsWith('read'))) {
    const profile = profiles.find((each) => meet(touch, each));
    if (profile)
      return report(launch, touch.location, { kind: 'early-profile', otherLocation: profile.location });
  }
}
