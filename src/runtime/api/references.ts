// Retaining and releasing (LIFE-1, LIFE-2), and the note about what a program never released.

import type { HandleType } from '../../spec/api/types.ts';
import { formatCount } from '../../trace/query/units.ts';
import { ClEvent, ClQueue } from '../objects/context.ts';
import { EXPECTED, UseAfterRelease } from '../objects/handles.ts';
import type { ClObject } from '../objects/object.ts';
import type { Api, Implementations } from './api.ts';

const NAMED_LEAKS = 3;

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
    // The explorer tells objects apart by their identity.
    if (object instanceof ClEvent && object.deleted && !api.handles.onUse) api.handles.forget(object);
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
  const leaked = handles.objects.filter(
    (object): object is ClObject =>
      object !== undefined &&
      object.references > 0 &&
      !['cl_platform_id', 'cl_device_id'].includes(object.type),
  );
  if (leaked.length === 0) return;
  const named = [...new Map(leaked.map((object) => [object.createdAt, object])).values()].slice(
    0,
    NAMED_LEAKS,
  );
  const names = named.map(String);
  if (leaked.length > named.length) names.push(`${formatCount(leaked.length - named.length)} more`);
  runtime.report({
    kind: 'leak',
    severity: 'note',
    rule: 'LIFE-1',
    message: `${new Intl.ListFormat('en-GB').format(names)} ${leaked.length === 1 ? 'is' : 'are'} never released`,
    locations: named.map(({ createdAt }) => createdAt),
  });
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
