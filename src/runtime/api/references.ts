// Retaining and releasing (LIFE-1, LIFE-2), and the notes about what a program never released.

import type { HandleType } from '../../spec/api/types.ts';
import type { Location } from '../../trace/location.ts';
import { ClEvent, ClQueue } from '../objects/context.ts';
import { EXPECTED, UseAfterRelease } from '../objects/handles.ts';
import type { ClObject } from '../objects/object.ts';
import type { Api, Implementations } from './api.ts';

type Count = (api: Api, handle: number) => void;

function retain(type: HandleType): Count {
  return (api, handle) => void api.handles.get(type, handle).references++;
}

function release(type: HandleType): Count {
  return (api, handle) => {
    const object: ClObject = api.handles.get(type, handle);
    // A handle on loan is not the program's to release.
    if (object.references === 0) throw new UseAfterRelease(EXPECTED[type].error, object);
    if (object instanceof ClQueue && !object.onDevice) api.runtime.flush(object.queue, 'implicit');
    if (object.references === 1 && api.gates.size > 0) checkGates(api, object);
    object.release();
  };
}

/** Only last releases count: the C++ bindings retain and release whenever a wrapper is copied. */
function checkGates({ runtime, gates }: Api, object: ClObject): void {
  if (!(object instanceof ClEvent)) {
    const [gate] = gates;
    runtime.report({
      kind: 'api-error',
      rule: 'USER-4',
      message: `${object} is released while a command still waits for ${gate}, a user event that is not set; OpenCL leaves that undefined`,
      fix: 'call clSetUserEventStatus first',
      locations: [runtime.location, gate.createdAt],
      commands: [gate.command.row],
    });
  } else if (object.holds === 0 && gates.delete(object)) {
    runtime.report({
      kind: 'deadlock',
      rule: 'USER-3',
      message: `${object} is released before it is set, so the commands that wait for it can never run`,
      fix: 'call clSetUserEventStatus before the last release',
      locations: [runtime.location, object.createdAt],
      commands: [object.command.row],
    });
  }
}

export function reportLeaks({ runtime, handles }: Api): void {
  const byLine = new Map<Location, ClObject[]>();
  for (const object of handles.objects) {
    if (
      !object ||
      object.references === 0 ||
      object.type === 'cl_platform_id' ||
      object.type === 'cl_device_id'
    )
      continue;
    if (!byLine.has(object.createdAt)) byLine.set(object.createdAt, []);
    byLine.get(object.createdAt)!.push(object);
  }
  for (const [location, leaked] of byLine) {
    const others = leaked.length - 1;
    const message =
      others === 0
        ? `${leaked[0]} is never released`
        : `${leaked[0]} and ${others.toLocaleString('en')} more from this line are never released`;
    runtime.report({ kind: 'leak', severity: 'note', rule: 'LIFE-1', message, locations: [location] });
  }
}

export const REFERENCE_CALLS = {
  clRetainContext: retain('cl_context'),
  clReleaseContext: release('cl_context'),
  clRetainCommandQueue: retain('cl_command_queue'),
  clReleaseCommandQueue: release('cl_command_queue'),
  clRetainMemObject: retain('cl_mem'),
  clReleaseMemObject: release('cl_mem'),
  clRetainSampler: retain('cl_sampler'),
  clReleaseSampler: release('cl_sampler'),
  clRetainProgram: retain('cl_program'),
  clReleaseProgram: release('cl_program'),
  clRetainKernel: retain('cl_kernel'),
  clReleaseKernel: release('cl_kernel'),
  clRetainEvent: retain('cl_event'),
  clReleaseEvent: release('cl_event'),
} satisfies Implementations;
