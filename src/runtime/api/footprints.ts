// How each call uses its objects, for the explorer to tell whether a callback's moment can matter.

import type { ApiName } from '../../spec/api/index.ts';
import type { ClObject } from '../objects/object.ts';
import type { Footprint } from '../threads/footprint.ts';

/** The calls whose order on one object shows: in the queue, the frozen arguments or the open mappings. */
const CHANGED_BY: Partial<Record<ClObject['type'], RegExp>> = {
  cl_command_queue: /^cl(Enqueue|Flush|Finish|Release)/,
  cl_kernel: /^clSetKernel/,
  cl_mem: /Map|Unmap/,
  cl_program: /^cl(Build|Compile)/,
};

export function noteUse(footprint: Footprint, call: ApiName, object: ClObject): void {
  const releases = call.startsWith('clRelease');
  const changes = CHANGED_BY[object.type]?.test(call) ?? false;
  footprint.add(object, changes ? 'write' : releases ? 'commuting' : 'read');
  // USER-4.
  if (releases && object.type !== 'cl_event') footprint.add('user-events', 'read');
  if (call === 'clSetUserEventStatus') footprint.add('user-events', 'commuting');
  footprint.unblocks ||= changes || call === 'clSetUserEventStatus' || call === 'clSetEventCallback';
}
