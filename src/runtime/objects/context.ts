// The platform, its devices, and the objects that commands are enqueued through: contexts, queues and events.

import { CL } from '../../spec/constants.ts';
import type { Command, Queue } from '../command.ts';
import type { DeviceModel } from '../devices.ts';
import type { Runtime } from '../runtime.ts';
import { ClObject, TracedClObject } from './object.ts';

export class ClPlatform extends ClObject {
  readonly type = 'cl_platform_id';
  readonly noun = 'platform';
  readonly name = 'Syncpoint';

  rename(): void {}
}

export class ClDevice extends ClObject {
  readonly type = 'cl_device_id';
  readonly noun = 'device';
  readonly model: DeviceModel;
  readonly name: string;

  constructor(
    runtime: Runtime,
    readonly index: number,
    readonly platform: ClPlatform,
  ) {
    super(runtime);
    this.model = runtime.devices[index];
    this.name = this.model.name;
  }

  rename(): void {}
}

export class ClContext extends TracedClObject {
  readonly type = 'cl_context';
  readonly noun = 'context';
  /** Those that the program still has a reference to. */
  readonly deviceQueues = new Set<ClQueue>();
  readonly defaultQueues = new Map<ClDevice, ClQueue>();

  constructor(
    runtime: Runtime,
    name: string,
    readonly devices: readonly ClDevice[],
    readonly properties: readonly number[] | null,
  ) {
    super(runtime, name, undefined);
  }
}

export interface QueueSettings {
  /** CL_QUEUE_* bits. */
  flags: number;
  /** For a device queue. */
  capacityBytes: number | undefined;
  properties: readonly number[] | null;
}

export class ClQueue extends TracedClObject {
  readonly type = 'cl_command_queue';
  readonly noun = 'queue';
  readonly queue: Queue;

  constructor(
    runtime: Runtime,
    name: string,
    readonly context: ClContext,
    readonly device: ClDevice,
    readonly settings: QueueSettings,
  ) {
    super(runtime, name, context);
    this.queue = runtime.createQueue({
      object: this.traced,
      device: device.index,
      outOfOrder: (settings.flags & CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !== 0,
      ...(this.onDevice && { capacityBytes: settings.capacityBytes }),
    });
    if (this.onDevice) context.deviceQueues.add(this);
  }

  get onDevice(): boolean {
    return this.settings.capacityBytes !== undefined;
  }

  protected override released(): void {
    const { deviceQueues, defaultQueues } = this.context;
    deviceQueues.delete(this);
    if (defaultQueues.get(this.device) === this) defaultQueues.delete(this.device);
  }
}

export class ClEvent extends ClObject {
  label: string | undefined = undefined;
  /** Whether its queue was profiling when the command was enqueued. */
  readonly profiled: boolean;

  /** A user event has no `queue`. */
  constructor(
    runtime: Runtime,
    readonly command: Command,
    readonly commandType: number,
    readonly context: ClContext,
    readonly queue: ClQueue | undefined,
  ) {
    super(runtime);
    this.profiled = queue !== undefined && (queue.settings.flags & CL.CL_QUEUE_PROFILING_ENABLE) !== 0;
    context.hold();
  }

  // Getters, so that a million events do not each store them.
  get type(): 'cl_event' {
    return 'cl_event';
  }

  get noun(): string {
    return 'event';
  }

  get name(): string {
    return this.label ?? `event of line ${this.createdAt.line}`;
  }

  override toString(): string {
    return this.label === undefined ? `the ${this.name}` : super.toString();
  }

  rename(name: string): void {
    this.label = name;
    this.runtime.nameEvent(this.command, name);
  }

  protected override delete(): void {
    this.context.letGoAfter(this.runtime.call);
  }
}
