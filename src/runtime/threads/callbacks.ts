// Callbacks are logical threads. Each runs to its end, at a moment when the main thread is in a call or a fuel tick.
//
// A plain driver runs one shortly after its event. A stepped one runs it as late as it can, and offers each
// earlier moment as a choice (OPEN-11, OPEN-12).

import { type Order, orderOf } from '../../trace/order.ts';
import { siteKey } from '../../trace/query/keys.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { Backlog } from '../backlog.ts';
import type { ChoicePoint } from '../choices.ts';
import { State, STATE_OF_STATUS, type Command } from '../command.ts';
import type { Host } from '../host.ts';
import type { Queues } from '../queues.ts';
import { keyOf, lineOf, type Simulation } from '../simulation.ts';
import type { Calls } from './calls.ts';
import { findCounters } from './counters.ts';
import { Footprint } from './footprint.ts';
import { narrowTurns } from './interleaving.ts';
import { findInterruptible } from './interruptions.ts';
import type { CallbackThread, Part, Turn } from './turns.ts';

/** From the event to its callback. `shuffle` picks among them. */
const LATENCIES_NS = [1000, 100, 7000, 30_000, 200_000];
const CALLBACK_NS = 300;
/** While nothing else happens, one line is offered this often as a moment: in any loop, and in one that only waits. */
const OFFERED = 16;
const OFFERED_IN_A_WAIT = 2;

/** Callbacks that one run may weigh, summed over its moments. Past this, each runs only when it must. */
const MAX_WEIGHED = 200_000;
const TOO_MANY = 'the moments of so many callbacks (OPEN-11, OPEN-12)';

interface Registration extends CallbackThread {
  state: State;
  status: number;
  call: number;
  body: (status: number) => void;
  /** Mutexes that its thread would hold if it ran inside its own registration. */
  inherits: number[];
}

export interface Progress {
  /** Counts what has happened so far: changes of a command's state, and callbacks. */
  readonly changes: number;
  /** Runs the simulation until the command has reached the state, or can go no further. */
  settle(command: Command, state: State): void;
}

export class Callbacks {
  /** There may be more than one thread. */
  watching = false;
  /** How many have run. */
  count = 0;
  /** Where the running thread notes what it shares. Present only in a stepped run with callbacks. */
  footprint: Footprint | undefined;
  private running: Registration | undefined;
  /** Registered and not yet run. */
  private readonly pending = new Set<Registration>();
  private readonly due = new Backlog<Registration>();
  private readonly turns: Turn[] = [];
  private weighed = 0;
  private readonly moments: number[] = [];
  /** Since anything last happened: the lines reached, how often, and the turns that a waiting loop would not need. */
  private loop = {
    changes: NONE,
    visits: new Map<number, number>(),
    trail: [] as number[],
    repeated: [] as Turn[],
    waited: false,
  };

  constructor(
    private readonly simulation: Simulation,
    private readonly queues: Queues,
    private readonly calls: Calls,
    private readonly host: Host,
    private readonly progress: Progress,
  ) {}

  /** The commands whose callbacks have yet to run. */
  awaited(): Command[] {
    return [...this.pending].flatMap(({ command }) => command ?? []);
  }

  /** From now on, the host reports what its threads could share. */
  watch(): void {
    if (!this.watching) this.host.memory.watchShared((this.watching = true));
  }

  /** The call that registered the running callback, if it held this mutex and may have run the callback itself. */
  registeredHolding(mutex: number): number | undefined {
    return this.running?.inherits.includes(mutex) ? this.running.call : undefined;
  }

  /** Whether the running thread is the completion callback of this command. */
  runsAfter(command: Command): boolean {
    return this.running?.command === command && this.running.state === State.complete;
  }

  register(command: Command | undefined, status: number, call: number, body: (status: number) => void): void {
    const { simulation } = this;
    const state = STATE_OF_STATUS[status];

    const held = this.heldMutexes().filter(({ recursive }) => !recursive);
    const inherits =
      held.length > 0 && command && this.queues.prospect(command) !== 'gated'
        ? held.map(({ address }) => address)
        : [];
    const registration = {
      inherits,
      command,
      state,
      status,
      call,
      body,
      row: NONE,
      footprint: new Footprint(),
    };
    this.pending.add(registration);
    simulation.choices.metVisible = true;
    this.watch();
    if (simulation.choices.stepped) return;

    let scheduled = false;
    const scheduleIfReached = (): void => {
      if (scheduled || (command && command.state < state)) return;
      scheduled = true;
      const name = (): string => `${keyOf(simulation, command!)} ${status}`;
      const latency = command
        ? LATENCIES_NS[simulation.choices.choose('callback', name, LATENCIES_NS.length)]
        : 0;
      const schedule = (): void => simulation.clock.after(latency, () => this.due.push(registration));
      if (command && simulation.director)
        simulation.director.callbackDue(command, () => this.run(registration), schedule);
      else schedule();
    };
    scheduleIfReached();
    if (!scheduled) command!.observe(scheduleIfReached);
  }

  /** Runs those whose time has come, and returns whether there were any. A held mutex defers them until `stuck`. */
  runDue(stuck: boolean): boolean {
    if (this.due.first === undefined || this.calls.inCallback) return false;
    if (!stuck && this.heldMutexes().length > 0) return false;
    for (let next = this.due.shift(); next; next = this.due.shift()) this.run(next);
    return true;
  }

  /** A moment at which a stepped driver may run any callback whose event could have happened. */
  offer(site: number): void {
    if (!this.watching || !this.simulation.choices.stepped) return;
    if (this.calls.inCallback || this.heldMutexes().length > 0) {
      this.endPart();
      return this.beginPart(site);
    }
    if (this.loop.changes !== this.progress.changes) {
      this.loop = {
        changes: this.progress.changes,
        visits: new Map(),
        trail: [],
        repeated: [],
        waited: false,
      };
    }
    const { visits, trail, repeated } = this.loop;
    trail.push(site);
    const visit = (visits.get(site) ?? 0) + 1;
    visits.set(site, visit);
    if (visit <= OFFERED) {
      while (this.runChosen(site, [undefined, ...this.runnable('may-complete')]));
    } else if (this.turns.at(-1)!.repetition !== 'withheld') {
      this.beginTurn(site, undefined, [undefined, ...this.runnable('may-complete')]).repetition = 'withheld';
    } else return;
    if (visit > OFFERED_IN_A_WAIT) repeated.push(this.turns.at(-1)!);
  }

  /** Describes what the running thread does next. */
  expect(manner: Part['manner']): void {
    const turn = this.turns.at(-1);
    // A loop whose moments are withheld does all that is left in one part.
    if (turn?.repetition === 'offered' && this.weighed <= MAX_WEIGHED) turn.parts.at(-1)!.manner = manner;
  }

  /** The main thread is in a loop that only waits, whose later turns are no different from its first. */
  recognizeWait(): void {
    this.loop.waited = true;
    // Lines that were repeated before the loop began are no part of it.
    const { trail, repeated } = this.loop;
    if (repeated.length === 0) return;
    const lastTurn = trail.slice(trail.lastIndexOf(trail.at(-1)!, -2));
    for (const turn of repeated.splice(0)) if (lastTurn.includes(turn.site)) turn.repetition = 'idle';
  }

  /** The main thread cannot go on: a stepped driver runs one of those that it owes. Returns whether it could. */
  force(site: number): boolean {
    if (!this.watching || !this.simulation.choices.stepped || this.calls.inCallback) return false;
    const owed = this.runnable('completes');
    if (owed.length === 0 || !this.runChosen(site, owed)) return false;
    // A script may read its variables at once, where C would first come to an atomic.
    if (this.host.kind === 'script') this.offer(site);
    else this.beginTurn(site, undefined, [undefined]);
    return true;
  }

  /** At the end of a run: keeps only the moments that the program could notice. */
  narrow(trace: Trace): void {
    const { simulation, turns } = this;
    if (this.weighed > MAX_WEIGHED) return;
    const order = (): Order => orderOf(trace);
    const leave = (what: string, site: number): void =>
      simulation.choices.leaveUncovered(`${what} ${lineOf(simulation, site)} (OPEN-11)`);
    for (const { footprint, parts } of turns) for (const part of parts) footprint.include(part.footprint);
    const counters = findCounters(turns, simulation.choices);
    for (const site of narrowTurns(turns, order, counters))
      leave('some moments at which a callback may run, at', site);
    for (const site of findInterruptible(
      turns,
      order,
      counters,
      (work) => (this.weighed += work / 16) <= MAX_WEIGHED,
    ))
      leave('what another thread may do just before', site);
  }

  private heldMutexes(): ReturnType<NonNullable<Host['heldMutexes']>> {
    return this.host.heldMutexes?.() ?? [];
  }

  private runnable(atLeast: 'completes' | 'may-complete'): Registration[] {
    const { simulation, pending } = this;
    const isRunnable = ({ command, state }: Registration): boolean => {
      if (!command || command.state >= state) return true;
      if (state === State.submitted) return command.promised || atLeast === 'may-complete';
      const prospect = this.queues.prospect(command);
      return prospect === 'completes' || prospect === atLeast;
    };
    if ((this.weighed += pending.size) <= MAX_WEIGHED) {
      simulation.heartbeat(pending.size);
      return [...pending].filter(isRunnable);
    }
    simulation.choices.leaveUncovered(TOO_MANY);
    if (atLeast === 'completes') for (const each of pending) if (isRunnable(each)) return [each];
    return [];
  }

  private runChosen(site: number, options: (Registration | undefined)[]): boolean {
    const { trace, choices } = this.simulation;
    const moment = options.length > 1 ? (this.moments[site] = (this.moments[site] ?? -1) + 1) : 0;
    const name = (): string => `${siteKey(trace, site)}#${moment}`;
    const { taken, point } = choices.offer('callback', name, options.length);
    let chosen = options[taken];
    if (chosen?.command) {
      this.progress.settle(chosen.command, chosen.state);
      if (chosen.command.state < chosen.state) chosen = undefined;
    }
    this.beginTurn(site, chosen, options, point);
    if (chosen) this.run(chosen);
    return chosen !== undefined;
  }

  private beginTurn(
    site: number,
    thread: Turn['thread'],
    options: Turn['options'],
    point?: ChoicePoint,
  ): Turn {
    const footprint = thread?.footprint ?? new Footprint();
    const after = this.calls.position.call;
    if (!this.turns.at(-1)?.thread) this.endPart();
    const turn: Turn = {
      thread,
      footprint,
      parts: [],
      options,
      point,
      site,
      after,
      repetition: 'offered',
      episode: this.loop,
    };
    this.turns.push(turn);
    this.beginPart(site, thread ? NONE : after);
    return turn;
  }

  private beginPart(site: number, after = this.calls.position.call): void {
    if (++this.weighed > MAX_WEIGHED) return this.simulation.choices.leaveUncovered(TOO_MANY);
    const turn = this.turns.at(-1);
    if (!turn) return void this.beginTurn(site, undefined, [undefined]);

    const footprint = (this.footprint = new Footprint());
    turn.parts.push({
      footprint,
      site,
      after,
      until: after,
      held: this.heldMutexes().map(({ address }) => address),
      manner: undefined,
    });
  }

  private endPart(): void {
    const part = this.turns.at(-1)?.parts.at(-1);
    if (part) part.until = this.calls.position.call;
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
    this.running = registration;
    this.calls.asCallback(row, () => {
      registration.body(status);
      this.endPart();
    });
    this.running = undefined;
    clock.elapse(CALLBACK_NS);
    trace.callbacks.columns.end[row] = clock.now;
  }
}
