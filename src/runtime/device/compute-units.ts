// Runs one device's kernels. A work-group holds a compute unit until it ends, as on a real GPU, so groups
// that spin while others wait for a unit never finish (PROG-1).
//
// A slice takes effect when it starts, and its unit stays busy for as long as its operations take.

import type { GroupState } from '../../machine/machine.ts';
import { LimitExceeded, LIMITS } from '../../spec/limits.ts';
import { place, type Location } from '../../trace/location.ts';
import { formatCount } from '../../trace/query/units.ts';
import { NONE } from '../../trace/table.ts';
import { Backlog } from '../backlog.ts';
import type { Command, KernelWork } from '../command.ts';
import type { DeviceModel } from '../devices.ts';
import type { Lifecycle } from '../lifecycle.ts';
import type { Simulation } from '../simulation.ts';
import type { Resident } from './atomic-steps.ts';
import type { DeviceQueues } from './device-queues.ts';
import { KernelRun } from './kernel-run.ts';
import { LaunchServices } from './launch-services.ts';
import { volume } from './ndrange.ts';

/** Slices double from the first size to the last, so that short kernels interleave finely and long ones cheaply. */
const FIRST_SLICE = 2 ** 14;
const LAST_SLICE = 2 ** 20;
const GROUP_START_NS = 100;
/** Spinning groups may pass work to each other, so they sleep only after this many slices without other progress. */
const SPINS_BEFORE_SLEEP = 64;
/** The trace keeps this many rows of groups and of barriers; later groups are merged. */
const ROW_BUDGET = 100_000;

interface Job {
  command: Command;
  /** Made when the first group starts, so that a million waiting children hold no resources. */
  run: KernelRun | undefined;
  listed: boolean;
  steps: number;
}

interface Unit {
  index: number;
  job: Job | undefined;
  resident: Resident | undefined;
  state: GroupState;
  slice: number;
  spins: number;
  asleep: boolean;
  /** Its latest row of the trace's groups. */
  row: number;
}

export interface StuckGroup {
  command: Command;
  location: Location;
  /** It repeats an enqueue that a full device queue refuses. */
  retrying: boolean;
}

export class ComputeUnits {
  private readonly jobs = new Backlog<Job>();
  private readonly units: Unit[];
  private steps = 0;
  /** Some group has been seen to spin since the last `wake`. */
  private hasSpun = false;

  constructor(
    private readonly simulation: Simulation,
    private readonly lifecycle: Lifecycle,
    private readonly model: DeviceModel,
    private readonly deviceQueues: DeviceQueues,
  ) {
    this.units = Array.from({ length: model.computeUnits }, (_, index) => ({
      index,
      job: undefined,
      resident: undefined,
      state: 'done',
      slice: 0,
      spins: 0,
      asleep: false,
      row: NONE,
    }));
  }

  execute(command: Command): void {
    if (volume((command.work as KernelWork).range.global) > LIMITS.kernelSteps)
      this.refuse(command, undefined);
    this.simulation.clock.after(command.pace === 'at-once' ? 0 : this.model.setUpNs, this.admit, command);
  }

  /** Something has changed that a spinning group may be waiting for. */
  wake(): void {
    if (!this.hasSpun) return;
    this.hasSpun = false;
    for (const unit of this.units) {
      unit.spins = 0;
      if (!unit.asleep) continue;
      unit.asleep = false;
      this.runSlice(unit);
    }
  }

  stuckGroups(): StuckGroup[] {
    return this.units
      .filter((unit) => unit.asleep)
      .map(({ job, resident }) => ({
        command: job!.command,
        location: resident!.group.location(),
        retrying: job!.run!.services.keepsRetrying(resident!.index),
      }));
  }

  /** At the end of a run: reports what unfinished kernels have touched so far. */
  abandon(): void {
    const jobs = new Set(this.units.map((unit) => unit.job));
    for (let job = this.jobs.shift(); job; job = this.jobs.shift()) jobs.add(job);
    for (const job of jobs) if (job?.run && !job.run.finished) job.run.finish();
  }

  /** The launch is set up. */
  private readonly admit = (command: Command): void => {
    if (volume((command.work as KernelWork).range.global) === 0) {
      this.lifecycle.start(command);
      this.lifecycle.finishWork(command);
      return;
    }
    const job: Job = { command, run: undefined, listed: true, steps: 0 };
    this.simulation.director?.launched(command, this.relist.bind(this, job));
    if (command.pace === 'at-once') this.jobs.unshift(job);
    else this.jobs.push(job);
    this.fillUnits();
  };

  private relist(job: Job): void {
    if (!job.listed) this.jobs.push(job);
    job.listed = true;
    this.fillUnits();
  }

  private fillUnits(): void {
    const { units, jobs } = this;
    for (let i = 0; i < units.length; i++) {
      while (!units[i].job) {
        const job = jobs.first;
        if (!job) return;
        const resident = (job.run ??= this.activate(job.command)).next();
        if (resident) this.occupy(units[i], job, resident);
        else jobs.shift()!.listed = false;
      }
    }
  }

  private activate(command: Command): KernelRun {
    const services = new LaunchServices(this.simulation, this.deviceQueues, command, this.model);
    this.lifecycle.start(command);
    return new KernelRun(this.simulation, command, this.model, services);
  }

  private occupy(unit: Unit, job: Job, resident: Resident): void {
    const { trace, clock } = this.simulation;
    unit.job = job;
    unit.resident = resident;
    unit.slice = FIRST_SLICE;
    unit.spins = 0;
    if (trace.groups.length >= ROW_BUDGET && trace.groups.columns.command[unit.row] === job.command.row) {
      trace.groups.columns.count[unit.row]++;
      trace.groups.columns.end[unit.row] = Infinity;
    } else {
      const row = (unit.row = trace.groups.add());
      const { columns } = trace.groups;
      columns.command[row] = job.command.row;
      columns.group[row] = resident.index;
      columns.count[row] = 1;
      columns.unit[row] = unit.index;
      columns.start[row] = clock.now;
    }
    this.runSlice(unit);
  }

  private runSlice(unit: Unit): void {
    const { simulation } = this;
    const { command, run } = unit.job!;
    const { group, index } = unit.resident!;
    const { services } = run!;
    services.groupRow = simulation.trace.barriers.length < ROW_BUDGET ? unit.row : NONE;
    unit.state = group.run(unit.slice);
    simulation.listener.sliceRan?.(command, unit.row, index);
    if (unit.state === 'running') {
      if (services.keepsRetrying(index)) unit.state = 'spinning';
      else unit.slice = Math.min(2 * unit.slice, LAST_SLICE);
    }
    this.steps += group.steps;
    if (this.steps > LIMITS.allKernelSteps) {
      const limit = formatCount(LIMITS.allKernelSteps);
      throw new LimitExceeded(`all kernels together passed the limit of ${limit} loop steps and work-items`);
    }
    if ((unit.job!.steps += group.steps) > LIMITS.kernelSteps)
      this.refuse(command, unit.state === 'done' ? undefined : group.location());
    simulation.heartbeat(1 + group.steps / 256);
    simulation.clock.after(
      GROUP_START_NS + Math.ceil(group.operations / this.model.operationsPerNs),
      this.endSlice,
      unit,
    );
  }

  private readonly endSlice = (unit: Unit): void => {
    const { state } = unit;
    const job = unit.job!;
    const resident = unit.resident!;
    const run = job.run!;
    const { services } = run;
    if (run.keeps(resident, state)) {
      if (state === 'spinning') {
        this.hasSpun = true;
        unit.asleep = services.keepsRetrying(resident.index) || ++unit.spins > SPINS_BEFORE_SLEEP;
      } else this.wake();
      if (!unit.asleep) this.runSlice(unit);
      return;
    }

    this.simulation.trace.groups.columns.end[unit.row] = this.simulation.clock.now;
    unit.job = unit.resident = undefined;
    if (state === 'done') services.groupEnded(resident.index);
    if (run.finished) {
      run.finish();
      this.lifecycle.finishWork(job.command);
    } else if (!job.listed) {
      job.listed = true;
      this.jobs.unshift(job);
    }
    this.wake();
    this.fillUnits();
  };

  private refuse(command: Command, location: Location | undefined): never {
    const { name } = (command.work as KernelWork).invocation.kernel;
    const limit = formatCount(LIMITS.kernelSteps);
    const where = location ? `, and is still running at ${place(location)}` : '';
    throw new LimitExceeded(
      `kernel '${name}' passed the limit of ${limit} loop steps and work-items${where}`,
      location,
    );
  }
}
