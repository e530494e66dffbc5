// Callbacks are logical threads. Each runs to its end, at a moment when the main thread is in a call or a fuel tick.
//
// A plain driver runs one shortly after its event. A stepped one runs it as late as it can, and offers each
// earlier moment as a choice (OPEN-11, OPEN-12).

import { siteKey } from '../../trace/query/keys.ts';
import { NONE } from '../../trace/table.ts';
import type { ChoicePoint } from '../choices.ts';
import { State, STATE_OF_STATUS, type Command } from '../command.ts';
import { Backlog } from '../device/backlog.ts';
import type { Host } from '../host.ts';
import type { Queues } from '../queues.ts';
import { keyOf, type Simulation } from '../simulation.ts';
import type { Calls } from './calls.ts';

/** From the event to its callback. `shuffle` picks among them. */
const LATENCIES_NS = [1000, 100, 7000, 30_000, 200_000];
const CALLBACK_NS = 300;

interface Registration {
  /** Absent for a destructor callback. */
  command: Command | undefined;
  state: State;
  status: number;
  call: number;
  body: (status: number) => void;
  /** Its row in the trace, once it has run. */
  row: number;
}

export class Callbacks {
  /** Registered and not yet run. */
  private readonly pending = new Set<Registration>();
  private readonly due = new Backlog<Registration>();
  private readonly offers: { point: ChoicePoint; options: (Registration | undefined)[] }[] = [];
  private readonly moments: number[] = [];
  /** An event callback has been registered, so there is more than one thread. */
  watching = false;
  /** How many have run. */
  count = 0;

  /** `settle` runs the simulation until the command has reached the state, or can go no further. */
  constructor(
    private readonly simulation: Simulation,
    private readonly queues: Queues,
    private readonly calls: Calls,
    private readonly host: Host,
    private readonly settle: (command: Command, state: State) => void,
  ) {}

  /** The commands whose callbacks have yet to run. */
  awaited(): Command[] {
    return [...this.pending].flatMap(({ command }) => command ?? []);
  }

  register(command: Command | undefined, status: number, call: number, body: (status: number) => void): void {
    const { simulation } = this;
    const registration = { command, state: STATE_OF_STATUS[status], status, call, body, row: NONE };
    this.pending.add(registration);
    if (command) simulation.choices.metVisible = true;
    if (command && !this.watching) this.host.memory.watchShared((this.watching = true));
    if (simulation.choices.stepped && command) return;

    let scheduled = false;
    const scheduleIfReached = (): void => {
      if (scheduled || (command && command.state < registration.state)) return;
      scheduled = true;
      const name = (): string => `${keyOf(simulation, command!)} ${status} ${call}`;
      const latency = command
        ? LATENCIES_NS[simulation.choices.choose('callback', name, LATENCIES_NS.length)]
        : 0;
      simulation.clock.after(latency, () => this.due.push(registration));
    };
    scheduleIfReached();
    if (!scheduled) command!.observe(scheduleIfReached);
  }

  /** Runs those whose time has come. Returns whether there were any. */
  runDue(blocked: boolean): boolean {
    if (this.due.first === undefined || this.calls.inCallback) return false;
    if (!blocked && this.host.holdsLock?.()) return false;
    for (let next = this.due.shift(); next; next = this.due.shift()) this.run(next);
    return true;
  }

  /** A moment at which a stepped driver may run any callback whose event could have happened. */
  offer(site: number): void {
    if (this.pending.size === 0 || !this.simulation.choices.stepped || this.calls.inCallback) return;
    if (this.host.holdsLock?.()) return;
    while (this.runChosen(site, [undefined, ...this.runnable('may-complete')]));
  }

  /** The main thread cannot go on: a stepped driver runs one of those that it owes. Returns whether it could. */
  force(site: number): boolean {
    if (!this.simulation.choices.stepped || this.calls.inCallback) return false;
    return this.runChosen(site, this.runnable('completes'));
  }

  /** Partial-order reduction: the moment of a callback is worth varying only if the program could notice it. */
  narrow(isNoticeable: (callback: number) => boolean): void {
    for (const { point, options } of this.offers) {
      const matters = options.map(
        (option) => option !== undefined && (option.row === NONE || isNoticeable(option.row)),
      );
      point.worthTrying = point.worthTrying.filter((option) => matters[option]);
    }
  }

  private runnable(atLeast: 'completes' | 'may-complete'): Registration[] {
    this.simulation.heartbeat(this.pending.size);
    return [...this.pending].filter(({ command, state }) => {
      if (!command) return false;
      if (command.state >= state) return true;
      if (state === State.submitted) return command.promised || atLeast === 'may-complete';
      const prospect = this.queues.prospect(command);
      return prospect === 'completes' || prospect === atLeast;
    });
  }

  private runChosen(site: number, options: (Registration | undefined)[]): boolean {
    const { trace, choices } = this.simulation;
    const moment = options.length > 1 ? (this.moments[site] = (this.moments[site] ?? -1) + 1) : 0;
    const { taken, point } = choices.offer(
      'callback',
      () => `${siteKey(trace, site)}#${moment}`,
      options.length,
    );
    if (point) this.offers.push({ point, options });
    const chosen = options[taken];
    if (!chosen) return false;
    this.settle(chosen.command!, chosen.state);
    if (chosen.command!.state < chosen.state) return false;
    this.run(chosen);
    return true;
  }

  private run(registration: Registration): void {
    const { trace, clock } = this.simulation;
    const { command, call } = registration;
    const status = command && registration.state === State.complete ? command.status : registration.status;
    const row = (registration.row = trace.callbacks.add());
    const { columns } = trace.callbacks;
    columns.call[row] = call;
    columns.command[row] = command?.row ?? NONE;
    columns.status[row] = status;
    columns.site[row] = trace.calls.columns.site[call];
    columns.start[row] = clock.now;
    this.pending.delete(registration);
    this.count++;
    this.calls.asCallback(row, () => registration.body(status));
    clock.elapse(CALLBACK_NS);
    trace.callbacks.columns.end[row] = clock.now;
  }
}
