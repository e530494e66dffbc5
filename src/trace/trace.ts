// What the driver did in one run. Times are simulated nanoseconds, and a position in time promises nothing:
// only the `dependencies` and the host's waits order commands on every driver.
//
// Int32 columns that name a table hold one of its rows, or NONE. `name` and `detail` columns index `strings`.

import type { Location } from './location.ts';
import type { Table } from './table.ts';

export const COMMAND_KINDS = [
  'kernel',
  'write',
  'read',
  'copy',
  'fill',
  'map',
  'unmap',
  'migrate',
  'free',
  'marker',
  'barrier',
  'user-event',
] as const;
export type CommandKind = (typeof COMMAND_KINDS)[number];

export const DEPENDENCY_KINDS = [
  'wait-list',
  /** The predecessor on an in-order queue. */
  'queue-order',
  /** The last barrier of the queue. */
  'barrier',
  /** A marker or barrier with an empty list waits for what came before it. */
  'earlier-command',
] as const;
export type DependencyKind = (typeof DEPENDENCY_KINDS)[number];

export const FLUSH_CAUSES = [
  /** clFlush. */
  'explicit',
  /** A call that OpenCL says must flush: a blocking call, a wait, clFinish or releasing the queue. */
  'implicit',
  /** The driver's own choice, which no program may rely on. */
  'driver',
] as const;
export type FlushCause = (typeof FLUSH_CAUSES)[number];

/** In the order of the CLK_ENQUEUE_FLAGS_* values. */
export const ENQUEUE_FLAGS = ['NO_WAIT', 'WAIT_KERNEL', 'WAIT_WORK_GROUP'] as const;

export const SCHEMAS = {
  /** Buffers, kernels, queues and the like, but not events: those are their commands. */
  objects: { name: Int32Array, site: Int32Array },

  /** API calls and sleeps, in order of their start. A callback's calls lie within a call of the main thread or between two. */
  calls: {
    name: Int32Array,
    site: Int32Array,
    start: Float64Array,
    end: Float64Array,
    /** The callback that made the call, or NONE on the main thread. */
    callback: Int32Array,
    /** CL_SUCCESS or the error code. */
    status: Int32Array,
    /** The command that the call enqueued or asked about. */
    command: Int32Array,
    /** When the host began to wait, or NEVER if the call did not block. */
    blocked: Float64Array,
    /** What it waited for: this command (the last to complete, of several), or else all of `waitedQueue`. */
    waitedCommand: Int32Array,
    waitedQueue: Int32Array,
    /** A run of identical status queries is one row. */
    repeats: Int32Array,
  },

  /** Host commands, children, device markers and user events, in order of creation. Each is also an event. */
  commands: {
    /** Index into COMMAND_KINDS. */
    kind: Uint8Array,
    /** NONE for a user event. */
    queue: Int32Array,
    /** The kernel's function name; NONE for other kinds. */
    kernel: Int32Array,
    /** The object that a transfer, fill or map works on (for a copy, the destination). */
    object: Int32Array,
    /** The variable that holds the event, if any. */
    name: Int32Array,
    /** The NDRange or the byte range, in words. */
    detail: Int32Array,
    site: Int32Array,
    /** How many commands the same site made before (for a child: the same site in the same work-item). */
    occurrence: Int32Array,
    call: Int32Array,
    /** The flush that submitted it. */
    flush: Int32Array,
    /** The first call that OpenCL obliges to submit it; for a user event, the call that set it. */
    promised: Int32Array,
    /** For a child: the kernel that enqueued it, the linear ids of the work-item and its group, and an index into ENQUEUE_FLAGS. */
    parent: Int32Array,
    workItem: Int32Array,
    workGroup: Int32Array,
    enqueueFlag: Uint8Array,
    /** How many of this kernel's own device enqueues were refused. */
    refused: Int32Array,
    /** What a device queue charged for this child or marker, and when it gave that back. */
    queueBytes: Int32Array,
    uncharged: Float64Array,
    /** The copy engine of a transfer, numbered within its device. A kernel's compute units are in `groups`. */
    engine: Int32Array,
    /** CL_COMPLETE or a negative code, once `completed` is reached. */
    status: Int32Array,
    queued: Float64Array,
    submitted: Float64Array,
    ready: Float64Array,
    started: Float64Array,
    /** When a transfer really moved its bytes. */
    copied: Float64Array,
    ended: Float64Array,
    completed: Float64Array,
  },

  /** `command` may not start until `prerequisite` is complete. Sorted by `command`; `kind` indexes DEPENDENCY_KINDS. */
  dependencies: { command: Int32Array, prerequisite: Int32Array, kind: Uint8Array },

  /** OpenCL promises that `command` is complete when `call` returns. `polled` marks a status query that merely saw so. */
  waits: { call: Int32Array, command: Int32Array, polled: Uint8Array },

  /** A release and the acquire that read it, between the main thread and a callback. Both are rows of `calls`. */
  handoffs: { release: Int32Array, acquire: Int32Array },

  /** `cause` indexes FLUSH_CAUSES. An explicit flush has a row even if it released nothing. */
  flushes: { queue: Int32Array, time: Float64Array, cause: Uint8Array, call: Int32Array },

  /** Work-groups on compute units. Past a budget of rows, a row stands for `count` groups that ran back to back. */
  groups: {
    command: Int32Array,
    group: Int32Array,
    count: Int32Array,
    unit: Int32Array,
    start: Float64Array,
    end: Float64Array,
  },

  /** The moments at which a row of `groups` passed a work-group barrier, up to a budget of rows. */
  barriers: { group: Int32Array, time: Float64Array, site: Int32Array },

  /** `status` is what the callback was handed. `command` is NONE for a destructor callback. `call` registered it. */
  callbacks: {
    call: Int32Array,
    command: Int32Array,
    status: Int32Array,
    site: Int32Array,
    start: Float64Array,
    end: Float64Array,
  },

  /** The moments at which the program printed, each with the length of all its output by then. */
  prints: { time: Float64Array, total: Int32Array },
} as const;

export type TableName = keyof typeof SCHEMAS;
export type Tables = { [Name in TableName]: Table<(typeof SCHEMAS)[Name]> };

export interface TraceDevice {
  name: string;
  computeUnits: number;
  copyEngines: number;
}

export interface TraceQueue {
  object: number;
  device: number;
  outOfOrder: boolean;
  /** Present on a device queue. */
  capacityBytes?: number;
}

export interface Trace extends Tables {
  strings: string[];
  sites: Location[];
  devices: TraceDevice[];
  queues: TraceQueue[];
  /** When the host returned, hung or was stopped. Work that it left pending may end later. */
  hostEnd: number;
  end: number;
}
