// One launch on a device: the driver's choices for it, and which of its work-groups runs next.

import type { GroupState, Launch, Triple } from '../../machine/machine.ts';
import type { Command, KernelWork } from '../command.ts';
import type { DeviceModel } from '../devices.ts';
import type { GroupGate } from '../driven/group-gate.ts';
import { chooseFor, keyOf, type Simulation } from '../simulation.ts';
import { AtomicSteps, type Resident } from './atomic-steps.ts';
import type { LaunchServices } from './launch-services.ts';
import { groupCount, legalGroupSizes, usualGroupSize, volume } from './ndrange.ts';

/** Forwards, backwards, and this many less two scattered orders (OPEN-16, OPEN-17). */
const ORDERS = 16;
/** Spreads the scattered orders apart. */
const SCATTER = 7919;

export class KernelRun {
  private readonly launch: Launch;
  private readonly groups: number;
  private readonly order: number;
  private readonly stride: number;
  private readonly oneAtATime: boolean;
  private readonly gate: GroupGate | undefined;
  private started = 0;
  private onUnits = 0;
  private readonly atomics: AtomicSteps | undefined;
  /** Groups that have left their unit while the explorer orders atomics. */
  private parked: Resident[] = [];
  private parkedItems = 0;
  private spinners: Resident[] = [];
  private readonly resumable: Resident[] = [];

  constructor(
    private readonly simulation: Simulation,
    readonly command: Command,
    model: DeviceModel,
    readonly services: LaunchServices,
  ) {
    const { invocation, range } = command.work as KernelWork;
    const { kernel } = invocation;
    const { open, stepped } = simulation.choices;
    const local = range.local ?? kernel.requiredGroupSize ?? this.chooseGroupSize(model);
    const itemOrder = open && volume(local) > 1 ? chooseFor(simulation, 'item-order', command, ORDERS) : 0;
    this.groups = groupCount(range.global, local);
    this.order = open && this.groups > 1 ? chooseFor(simulation, 'group-order', command, ORDERS) : 0;
    this.stride = this.order < 2 ? 1 : scatterStride(this.groups, this.order);
    this.oneAtATime = open && chooseFor(simulation, 'residency', command, Math.min(this.groups, 2)) === 1;
    this.gate = simulation.director?.gateFor(command, this.groups);
    this.atomics = stepped ? new AtomicSteps(simulation, command) : undefined;
    this.launch = invocation.launch(
      { dimensions: range.dimensions, offset: range.offset, global: range.global, local },
      {
        command: command.row,
        subGroupSize: kernel.usesSubGroups ? this.chooseSubGroupSize(model, local) : model.subGroupSize,
        itemOrder: itemOrder === 0 ? 'forward' : itemOrder === 1 ? 'backward' : itemOrder,
        stepAtomics: stepped,
        stepLog: this.atomics?.log,
        maxGroupSize: model.maxGroupSize,
        services,
        watchGroup: simulation.watchGroup,
      },
    );
  }

  get finished(): boolean {
    return this.onUnits === 0 && this.started === this.groups && !this.hasResidents;
  }

  /** Undefined if no group can go on a unit now. */
  next(): Resident | undefined {
    if (this.oneAtATime && this.onUnits > 0) return undefined;
    const resident = this.resumable.pop() ?? this.startGroup() ?? this.releaseAtomic();
    if (resident) this.onUnits++;
    return resident;
  }

  /** Takes the outcome of a slice. Returns whether the group keeps its unit. */
  keeps(resident: Resident, state: GroupState): boolean {
    const { group } = resident;
    if (state === 'running') return true;
    if (state === 'parked') {
      if (!this.atomics!.hasRoom(this.parkedItems + group.parked.length)) {
        for (const item of group.parked.map((atomic) => atomic.item)) group.release(item);
        return true;
      }
      this.parked.push(resident);
      this.parkedItems += group.parked.length;
    } else if (state === 'spinning') {
      const othersMayHelp = this.started < this.groups || this.onUnits > 1 || this.parked.length > 0;
      if (!this.atomics || !othersMayHelp) return true;
      this.spinners.push(resident);
    }
    this.onUnits--;
    return false;
  }

  finish(): void {
    const report = this.launch.finish();
    this.atomics?.narrow();
    if (report.orderSensitive) this.simulation.choices.metVisible = true;
    this.simulation.listener.kernelRan(this.command, report);
  }

  private get hasResidents(): boolean {
    return this.parked.length + this.spinners.length + this.resumable.length > 0;
  }

  private startGroup(): Resident | undefined {
    const { groups, order } = this;
    if (this.started === groups) return undefined;
    const position = this.started;
    const usual = order === 1 ? groups - 1 - position : (order + position * this.stride) % groups;
    const index = this.gate ? this.gate.next() : usual;
    if (index === undefined) return undefined;
    this.started++;
    return { index, group: this.launch.startGroup(index) };
  }

  private releaseAtomic(): Resident | undefined {
    if (this.onUnits > 0) return undefined;
    if (this.parked.length === 0) return this.spinners.shift();
    const resident = this.atomics!.releaseOne(this.parked);
    this.parked = this.parked.filter((other) => other !== resident);
    this.parkedItems = this.parked.reduce((sum, { group }) => sum + group.parked.length, 0);
    this.resumable.push(...this.spinners);
    this.spinners = [];
    return resident;
  }

  private chooseSubGroupSize(model: DeviceModel, local: Triple): number {
    const { simulation, command } = this;
    return simulation.subGroups.ofLaunch(command, model, volume(local), () => keyOf(simulation, command));
  }

  private chooseGroupSize(model: DeviceModel): Triple {
    const { simulation, command } = this;
    const { invocation, range } = command.work as KernelWork;
    const { kernel } = invocation;
    if (!kernel.noticesGroupSize || volume(range.global) === 1) return usualGroupSize(range.global, kernel);
    if (!simulation.choices.open) {
      simulation.choices.metVisible = true;
      return usualGroupSize(range.global, kernel);
    }
    const sizes = legalGroupSizes(range.global, kernel, model.maxGroupSize);
    return sizes[chooseFor(simulation, 'group-size', command, sizes.length)];
  }
}

/** A step that visits every one of `count` groups before it repeats. */
function scatterStride(count: number, order: number): number {
  let stride = (SCATTER * order) % count || 1;
  while (greatestCommonDivisor(stride, count) !== 1) stride++;
  return stride;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
