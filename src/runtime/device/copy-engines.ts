import { LimitExceeded, LIMITS } from '../../spec/limits.ts';
import { Backlog } from '../backlog.ts';
import type { Command, Transfer } from '../command.ts';
import type { DeviceModel } from '../devices.ts';
import type { Lifecycle } from '../lifecycle.ts';
import type { Simulation } from '../simulation.ts';

/** Runs one device's transfers. Each moves its bytes at its end, the latest that OPEN-4 allows. */
export class CopyEngines {
  private readonly waiting = new Backlog<Command>();
  private readonly busy: boolean[];
  private moved = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly lifecycle: Lifecycle,
    private readonly model: DeviceModel,
    private readonly onCopied: () => void,
  ) {
    this.busy = Array.from({ length: model.copyEngines }, () => false);
  }

  execute(command: Command): void {
    const engine = this.busy.indexOf(false);
    if (engine < 0) this.waiting.push(command);
    else this.run(command, engine);
  }

  private run(command: Command, engine: number): void {
    const { simulation, model } = this;
    const transfer = command.work as Transfer;
    if ((this.moved += transfer.bytes) > LIMITS.transferBytes)
      throw new LimitExceeded(
        `the transfers passed the limit of ${LIMITS.transferBytes / 2 ** 30} GiB in all`,
      );
    const bytesPerNs = transfer.crossesBus ? model.hostBytesPerNs : model.deviceBytesPerNs;
    this.busy[engine] = true;
    simulation.trace.commands.columns.engine[command.row] = engine;
    this.lifecycle.start(command);
    simulation.clock.after(model.setUpNs + Math.ceil(transfer.bytes / bytesPerNs), this.end, command);
  }

  private readonly end = (command: Command): void => {
    const engine = this.simulation.trace.commands.columns.engine[command.row];
    performTransfer(this.simulation, command);
    this.onCopied();
    this.busy[engine] = false;
    if (this.waiting.first) this.run(this.waiting.shift()!, engine);
    this.lifecycle.finishWork(command);
  };
}

/** Moves the bytes, unless a faulty driver has done so early. */
export function performTransfer({ trace, clock, listener, heartbeat }: Simulation, command: Command): void {
  const { copied } = trace.commands.columns;
  if (copied[command.row] <= clock.now) return;
  const transfer = command.work as Transfer;
  copied[command.row] = clock.now;
  transfer.perform();
  listener.transferRan(command, transfer);
  heartbeat(transfer.bytes / 4096);
}
