// Events: waits, queries, user events, callbacks, markers and barriers.

import type { List } from '../../spec/api/parameters.ts';
import { CL, errorName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import { isPending } from '../command.ts';
import { ClEvent } from '../objects/context.ts';
import type { CommandTimes, Runtime } from '../runtime.ts';
import type { Api, Implementations } from './api.ts';
import { checkSameContext, invalidValue, lendingTo, requiredCallback, someItems } from './checks.ts';
import { Enqueue, hostQueue, type Work } from './enqueue.ts';
import { defineQuery } from './query.ts';

const MARKER: Work = { kind: 'marker', type: CL.CL_COMMAND_MARKER };
const BARRIER: Work = { kind: 'barrier', type: CL.CL_COMMAND_BARRIER };

function listedEvents(api: Api, list: List, rule: string): ClEvent[] {
  return someItems(list, 'the event list', rule).map((handle) =>
    api.handles.get('cl_event', handle, undefined, rule),
  );
}

interface Asked {
  runtime: Runtime;
  event: ClEvent;
}

const queryEvent = defineQuery<'cl_event_info', Asked>('cl_event_info', {
  CL_EVENT_COMMAND_QUEUE: ({ event }) => event.queue?.lend() ?? 0,
  CL_EVENT_CONTEXT: ({ event }) => event.context.lend(),
  CL_EVENT_COMMAND_TYPE: ({ event }) => event.commandType,
  CL_EVENT_REFERENCE_COUNT: ({ event }) => event.references,
  CL_EVENT_COMMAND_EXECUTION_STATUS: ({ runtime, event }) => runtime.poll(event.command),
});

function counter(moment: keyof CommandTimes): (asked: Asked) => number {
  return ({ runtime, event }) => {
    const unavailable = (reason: string): ClError =>
      new ClError('CL_PROFILING_INFO_NOT_AVAILABLE', reason, 'PROF-2');
    if (!event.queue) throw unavailable(`${event} is a user event`);
    if (!event.profiled) throw unavailable(`${event.queue} was created without CL_QUEUE_PROFILING_ENABLE`);
    const status = runtime.poll(event.command);
    if (status !== CL.CL_COMPLETE)
      throw unavailable(`${event} ${status < 0 ? 'has failed' : 'is not complete; wait for it first'}`);
    return runtime.times(event.command)[moment];
  };
}

const queryProfile = defineQuery<'cl_profiling_info', Asked>('cl_profiling_info', {
  CL_PROFILING_COMMAND_QUEUED: counter('queued'),
  CL_PROFILING_COMMAND_SUBMIT: counter('submitted'),
  CL_PROFILING_COMMAND_START: counter('started'),
  CL_PROFILING_COMMAND_END: counter('ended'),
  CL_PROFILING_COMMAND_COMPLETE: counter('completed'),
});

export const EVENT_CALLS = {
  clWaitForEvents(api, list) {
    const events = listedEvents(api, list, 'WAIT-2');
    for (const event of events) checkSameContext(event, events[0], 'WAIT-2');
    api.runtime.wait(events.map(({ command }) => command));
    const failed = events.find(({ command }) => command.status < 0);
    if (failed) {
      const { status } = failed.command;
      throw new ClError(
        'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST',
        `${failed} ended with status ${errorName(status) ?? status}`,
        'WAIT-2',
      );
    }
  },
  clGetEventInfo: ({ runtime, handles }, event, name, capacity) =>
    queryEvent({ runtime, event: handles.get('cl_event', event) }, name, capacity),
  clGetEventProfilingInfo: ({ runtime, handles }, event, name, capacity) =>
    queryProfile({ runtime, event: handles.get('cl_event', event) }, name, capacity),

  clCreateUserEvent({ runtime, handles }, handle) {
    const context = handles.get('cl_context', handle);
    return handles.add(
      new ClEvent(runtime, runtime.createUserEvent(), CL.CL_COMMAND_USER, context, undefined),
    ).handle;
  },
  clSetUserEventStatus(api, handle, status) {
    const event = api.handles.get('cl_event', handle);
    if (event.queue)
      throw new ClError(
        'CL_INVALID_EVENT',
        `${event} belongs to a command, and only a user event can be set`,
        'USER-1',
      );
    if (status > CL.CL_COMPLETE)
      throw invalidValue(`the status must be CL_COMPLETE or negative, not ${status}`, 'USER-1');
    if (!isPending(event.command))
      throw new ClError('CL_INVALID_OPERATION', `${event} has been set already`, 'USER-1');
    api.gates.delete(event);
    api.runtime.setUserEvent(event.command, status);
  },
  clSetEventCallback(api, handle, status, notify) {
    const event = api.handles.get('cl_event', handle);
    const callback = requiredCallback(notify);
    if (![CL.CL_SUBMITTED, CL.CL_RUNNING, CL.CL_COMPLETE].includes(status)) {
      throw invalidValue(
        `a callback is for CL_SUBMITTED, CL_RUNNING or CL_COMPLETE, not ${status === CL.CL_QUEUED ? 'CL_QUEUED' : status}`,
        'CB-1',
      );
    }
    api.runtime.setCallback(event.command, status, lendingTo(event, callback));
  },

  clEnqueueMarkerWithWaitList: (api, queue, waitList, wantsEvent) =>
    new Enqueue(api, queue, waitList, wantsEvent).run(MARKER),
  clEnqueueBarrierWithWaitList: (api, queue, waitList, wantsEvent) =>
    new Enqueue(api, queue, waitList, wantsEvent).run(BARRIER),
  clEnqueueMarker(api, queue, wantsEvent) {
    const enqueue = new Enqueue(api, queue, [], wantsEvent);
    if (!wantsEvent) throw invalidValue('the pointer for the event is NULL', 'MARK-4');
    return enqueue.run(MARKER);
  },
  clEnqueueBarrier: (api, queue) => void new Enqueue(api, queue, [], false).run(BARRIER),
  clEnqueueWaitForEvents(api, queue, list) {
    hostQueue(api, queue);
    // Unlike a wait list, this one gives CL_INVALID_VALUE and CL_INVALID_EVENT.
    listedEvents(api, list, 'MARK-4');
    new Enqueue(api, queue, list, false).run(BARRIER);
  },
} satisfies Implementations;
