// Turns the program's handles into objects. A handle is never reused, so a released one is always recognized.

import type { HandleType } from '../../spec/api/types.ts';
import type { ErrorName } from '../../spec/constants.ts';
import type { Location } from '../../trace/location.ts';
import { ClError } from '../cl-error.ts';
import type { ClContext, ClDevice, ClEvent, ClPlatform, ClQueue } from './context.ts';
import type { ClMemory, ClSampler } from './memory.ts';
import type { ClObject } from './object.ts';
import type { ClKernel, ClProgram } from './program.ts';

interface ObjectOf {
  cl_platform_id: ClPlatform;
  cl_device_id: ClDevice;
  cl_context: ClContext;
  cl_command_queue: ClQueue;
  cl_mem: ClMemory;
  cl_program: ClProgram;
  cl_kernel: ClKernel;
  cl_event: ClEvent;
  cl_sampler: ClSampler;
}

export const EXPECTED: Record<HandleType, { error: ErrorName; noun: string }> = {
  cl_platform_id: { error: 'CL_INVALID_PLATFORM', noun: 'platform' },
  cl_device_id: { error: 'CL_INVALID_DEVICE', noun: 'device' },
  cl_context: { error: 'CL_INVALID_CONTEXT', noun: 'context' },
  cl_command_queue: { error: 'CL_INVALID_COMMAND_QUEUE', noun: 'queue' },
  cl_mem: { error: 'CL_INVALID_MEM_OBJECT', noun: 'memory object' },
  cl_program: { error: 'CL_INVALID_PROGRAM', noun: 'program' },
  cl_kernel: { error: 'CL_INVALID_KERNEL', noun: 'kernel' },
  cl_event: { error: 'CL_INVALID_EVENT', noun: 'event' },
  cl_sampler: { error: 'CL_INVALID_SAMPLER', noun: 'sampler' },
};

/** The program used an object after giving up its last reference. */
export class UseAfterRelease extends ClError {
  constructor(
    errorName: ErrorName,
    readonly object: ClObject,
    use = '',
  ) {
    const isSvm = object.noun === 'SVM allocation';
    super(
      errorName,
      `${object}${use} was ${isSvm ? 'freed' : 'released'} on line ${object.releasedAt!.line}`,
      isSvm ? 'SVM-4' : 'LIFE-2',
    );
  }
}

export class Handles {
  /** Indexed by handle. */
  readonly objects: (ClObject | undefined)[] = [undefined];
  /** Told of each object that a call names. */
  onUse: ((object: ClObject) => void) | undefined = undefined;
  /** By label or else by line. */
  private readonly deletedEvents = new Map<string | Location, ClEvent>();
  private readonly counts = new Map<string, number>();

  add<T extends ClObject>(object: T): T {
    object.handle = this.objects.push(object) - 1;
    return object;
  }

  /** Only messages need a deleted event, so one stands for all that they would describe alike. */
  forget(event: ClEvent): void {
    const key = event.label ?? event.createdAt;
    const alike = this.deletedEvents.get(key);
    if (alike?.createdAt === event.createdAt && alike.releasedAt === event.releasedAt)
      this.objects[event.handle] = alike;
    else this.deletedEvents.set(key, event);
  }

  rename(handle: number, name: string): void {
    const object = this.objects[handle];
    if (object && !(object.type === 'cl_event' && object.deleted)) object.rename(name);
  }

  /** The name of an object until the host labels it: `buffer 3`. */
  nextName(noun: string): string {
    const count = (this.counts.get(noun) ?? 0) + 1;
    this.counts.set(noun, count);
    return `${noun} ${count}`;
  }

  /** `error` and `rule` replace the usual ones, as in a wait list. */
  get<Type extends HandleType>(type: Type, handle: number, error?: ErrorName, rule?: string): ObjectOf[Type] {
    const object = this.objects[handle];
    if (object) this.onUse?.(object);
    if (object?.type === type && (object.references > 0 || (object.loans > 0 && object.holds > 0))) {
      return object as ObjectOf[Type];
    }
    const { noun, error: usual } = EXPECTED[type];
    if (object?.type === type) throw new UseAfterRelease(error ?? usual, object);
    const given = object ?? (handle === 0 ? 'NULL' : 'a value that is no OpenCL object');
    throw new ClError(
      error ?? usual,
      `${given} was given where ${noun === 'event' ? 'an' : 'a'} ${noun} is needed`,
      rule,
    );
  }
}
