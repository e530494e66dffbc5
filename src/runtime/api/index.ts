// Dispatches each API call to its implementation, and turns its failure into a finding.

import {
  API,
  API_NAMES,
  type ApiArguments,
  type ApiName,
  type ApiResult,
  type SupportedName,
} from '../../spec/api/index.ts';
import type { ApiFunction } from '../../spec/api/parameters.ts';
import type { ErrorName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import { ClEvent } from '../objects/context.ts';
import { UseAfterRelease } from '../objects/handles.ts';
import type { ClObject } from '../objects/object.ts';
import { ProgramCache } from '../objects/program-cache.ts';
import type { Runtime } from '../runtime.ts';
import type { Callbacks } from '../threads/callbacks.ts';
import { Api, type Implementation } from './api.ts';
import { ARGUMENT_CALLS } from './arguments.ts';
import { BUFFER_CALLS } from './buffers.ts';
import { ExplainedError, unsupported } from './checks.ts';
import { CONTEXT_CALLS } from './contexts.ts';
import { EVENT_CALLS } from './events.ts';
import { noteUse } from './footprints.ts';
import { IMAGE_COMMAND_CALLS } from './image-commands.ts';
import { IMAGE_CALLS } from './images.ts';
import { KERNEL_CALLS } from './kernels.ts';
import { LAUNCH_CALLS } from './launches.ts';
import { MEMORY_CALLS } from './memory.ts';
import { PROGRAM_CALLS } from './programs.ts';
import { QUEUE_CALLS } from './queues.ts';
import { REFERENCE_CALLS, reportLeaks } from './references.ts';
import { SAMPLER_CALLS } from './samplers.ts';
import { SVM_CALLS } from './svm.ts';

export { ProgramCache };

export interface HostApi {
  call<Name extends ApiName>(name: Name, args: ApiArguments<Name>): ApiResult<Name>;
  label(handle: number, name: string): void;
  /** At a normal exit. */
  finish(): void;
}

const SUPPORTED: { [Name in SupportedName]: Implementation<Name> } = {
  ...CONTEXT_CALLS,
  ...QUEUE_CALLS,
  ...REFERENCE_CALLS,
  ...MEMORY_CALLS,
  ...BUFFER_CALLS,
  ...IMAGE_CALLS,
  ...IMAGE_COMMAND_CALLS,
  ...SAMPLER_CALLS,
  ...SVM_CALLS,
  ...PROGRAM_CALLS,
  ...KERNEL_CALLS,
  ...ARGUMENT_CALLS,
  ...LAUNCH_CALLS,
  ...EVENT_CALLS,
};

function implementationOf(name: ApiName): unknown {
  const { refused }: ApiFunction = API[name];
  if (!refused) return SUPPORTED[name as SupportedName];
  return () => {
    // No object is a pipe.
    throw unsupported(refused, name === 'clGetPipeInfo' ? 'CL_INVALID_MEM_OBJECT' : undefined);
  };
}

const IMPLEMENTATIONS = new Map(API_NAMES.map((name) => [name, implementationOf(name)]));

/** A program may ask for these to learn whether the device has them. */
const OPTIONAL_FEATURES: readonly ErrorName[] = [
  'CL_INVALID_QUEUE_PROPERTIES',
  'CL_IMAGE_FORMAT_NOT_SUPPORTED',
];

function reportFailure(runtime: Runtime, name: ApiName, args: readonly unknown[], error: ClError): void {
  if (error instanceof ExplainedError) return;
  const { rule, errorName } = error;
  const message = `${name} fails with ${errorName}: ${error.message}`;
  if (error instanceof UseAfterRelease) {
    const fix = 'release it only after its last use';
    return runtime.report({
      kind: 'use-after-release',
      rule,
      message,
      fix,
      locations: [runtime.location, error.object.releasedAt!],
    });
  }
  const { probe }: ApiFunction = API[name];
  // Clean-up code often releases what was never created.
  const harmless =
    probe || OPTIONAL_FEATURES.includes(errorName) || (name.startsWith('clRelease') && args[0] === 0);
  runtime.report({ kind: 'api-error', severity: harmless ? 'note' : 'error', rule, message });
}

function noteUses(callbacks: Callbacks, name: ApiName): (object: ClObject) => void {
  return (object) => {
    // A callback may query its own event whether or not anyone has released it.
    const isOwn = object instanceof ClEvent && callbacks.runsAfter(object.command);
    if (!(isOwn && name.startsWith('clGet'))) noteUse(callbacks.footprint!, name, object);
  };
}

export function createApi(runtime: Runtime, programs: ProgramCache): HostApi {
  const api = new Api(runtime, programs);
  return {
    call<Name extends ApiName>(name: Name, args: ApiArguments<Name>) {
      const { callbacks } = runtime.waiting;
      api.handles.onUse = callbacks.footprint && noteUses(callbacks, name);
      try {
        return (IMPLEMENTATIONS.get(name) as Implementation<Name>)(api, ...args);
      } catch (error) {
        if (error instanceof ClError) reportFailure(runtime, name, args, error);
        throw error;
      }
    },
    label: (handle, name) => api.handles.rename(handle, name),
    finish() {
      // Scripts need not release anything.
      if (runtime.host.kind === 'native') reportLeaks(api);
    },
  };
}
