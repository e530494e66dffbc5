// What every enqueue call does: check its queue and wait list, keep its objects alive, and make its event.
//
// All checks come before `Enqueue.command`, so that a rejected call leaves nothing behind (STATE-5).

import type { EventRequest, List } from '../../spec/api/parameters.ts';
import { ClError } from '../cl-error.ts';
import { extended, isPending, NO_COMMANDS, type Command, type CommandRequest } from '../command.ts';
import { ClEvent, type ClQueue } from '../objects/context.ts';
import { Lease } from '../objects/lease.ts';
import { ClMemory } from '../objects/memory.ts';
import type { TracedClObject } from '../objects/object.ts';
import type { Api } from './api.ts';
import { checkSameContext, items } from './checks.ts';
import { giveOwnCopies, launchInPlace } from './placement.ts';

const NOTHING: readonly TracedClObject[] = [];

export function hostQueue(api: Api, handle: number): ClQueue {
  const queue = api.handles.get('cl_command_queue', handle);
  if (queue.onDevice) {
    throw new ClError(
      'CL_INVALID_COMMAND_QUEUE',
      `${queue} is a device queue, which only kernels can use; finishing the host queue waits for their children too`,
      'DEV-4',
    );
  }
  return queue;
}

export interface Work extends Omit<CommandRequest, 'waitList' | 'lease'> {
  /** A CL_COMMAND_* value. */
  type: number;
  /** Kept alive until the command is over (LIFE-1). */
  uses?: readonly TracedClObject[];
  /** Runs when the command completes or fails. */
  done?: () => void;
}

/** One enqueue call, with its queue and wait list checked. */
export class Enqueue {
  readonly queue: ClQueue;
  private readonly waitList: readonly Command[] = NO_COMMANDS;
  private gates: ClEvent[] | undefined = undefined;

  constructor(
    readonly api: Api,
    queue: number,
    waitList: List,
    private readonly wantsEvent: EventRequest,
  ) {
    this.queue = hostQueue(api, queue);
    const handles = items(waitList, 'the wait list', 'CL_INVALID_EVENT_WAIT_LIST', 'LIST-3');
    if (handles.length > 0) this.waitList = this.checkWaitList(handles);
  }

  /** Enqueues the work, and returns the event's handle if it is wanted. */
  run(work: Work): number {
    return this.event(this.command(work), work.type);
  }

  command({ kind, work, object, detail, blocking, uses = NOTHING, done }: Work): Command {
    const { api, queue, waitList } = this;
    const { runtime } = api;
    const lease = new Lease(queue, uses, done);
    for (let i = 0; i < uses.length; i++) {
      const used = uses[i];
      runtime.waiting.callbacks.footprint?.add(used, 'read');
      if (used instanceof ClMemory && used.hostAddress !== undefined) checkAlias(api, used.root);
    }
    if (this.gates) for (const gate of this.gates) api.gates.add(gate);
    const request = { kind, waitList, work, object, detail, blocking, lease };
    const command =
      kind === 'kernel' && runtime.usesMemoryInPlace
        ? launchInPlace(runtime, uses, queue.queue, request)
        : runtime.enqueue(queue.queue, request);
    if (runtime.hasOwnCopies(command)) giveOwnCopies(runtime, uses, command);
    for (let i = 0; i < uses.length; i++) {
      const used = uses[i];
      if (used instanceof ClMemory) used.root.usedBy(command);
    }
    if (blocking && command.status < 0) {
      throw new ClError(
        'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST',
        `the ${kind} never ran, because an event or command that it waits for failed`,
        'ERR-1',
      );
    }
    return command;
  }

  event(command: Command, type: number): number {
    const { api, queue } = this;
    return this.wantsEvent
      ? api.handles.add(new ClEvent(api.runtime, command, type, queue.context, queue)).handle
      : 0;
  }

  private checkWaitList(handles: readonly number[]): readonly Command[] {
    const { api } = this;
    if (this.wantsEvent === 'in-wait-list') {
      api.runtime.report({
        kind: 'api-error',
        rule: 'LIST-3',
        message:
          'this call returns its event into its own wait list, which OpenCL forbids: a driver may store the new event before it reads the list',
        fix: 'take the new event in another variable, and release the old one before copying it over',
      });
    }
    let commands = NO_COMMANDS;
    for (let i = 0; i < handles.length; i++) {
      const event = api.handles.get('cl_event', handles[i], 'CL_INVALID_EVENT_WAIT_LIST', 'LIST-3');
      checkSameContext(event, this.queue, 'LIST-3');
      if (!event.queue && isPending(event.command)) (this.gates ??= []).push(event);
      commands = extended(commands, event.command);
    }
    return commands;
  }
}

/** HPTR-3, at an object's first use. */
function checkAlias({ runtime, hostBacked }: Api, memory: ClMemory): void {
  if (memory.used) return;
  const find = (isWanted: (other: ClMemory) => boolean): ClMemory | undefined =>
    hostBacked.find(
      memory.hostAddress!,
      memory.size,
      (other) => other.used && other.references > 0 && isWanted(other),
    );
  const alias = find((other) => !other.kernelsOnlyRead) ?? find(() => true);
  memory.used = true;
  if (!alias) return;
  const onlyRead = memory.kernelsOnlyRead && alias.kernelsOnlyRead;
  runtime.report({
    kind: onlyRead ? 'portability' : 'shared-buffer',
    severity: onlyRead ? 'note' : 'error',
    rule: 'HPTR-3',
    message: `${memory} and ${alias} were made over the same host memory, and the device may keep a separate copy of each`,
    fix: 'make one buffer over the array, and sub-buffers of it where you need parts',
    locations: [memory.createdAt, alias.createdAt].sort((a, b) => b.line - a.line),
  });
}
