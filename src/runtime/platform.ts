// The runtime as a host program sees it. Each entry is a moment at which time passes and callbacks may run.

import type { ApiArguments, ApiName, ApiResult } from '../spec/api/index.ts';
import { LimitExceeded } from '../spec/limits.ts';
import type { Location } from '../trace/location.ts';
import { siteKey } from '../trace/query/keys.ts';
import type { OutputChunk } from '../trace/result.ts';
import type { Trace } from '../trace/trace.ts';
import { createApi, type ProgramCache } from './api/index.ts';
import { ClError } from './cl-error.ts';
import { noteWorkAfterFailures } from './failures.ts';
import type { HostAccessKind, HostDefinedness, HostSynchronization, Platform, SharedUsage } from './host.ts';
import type { Runtime } from './runtime.ts';
import type { Simulation } from './simulation.ts';
import type { Repeatable } from './threads/calls.ts';
import { MOST_ACCESSES, type Resource, type Usage } from './threads/footprint.ts';
import { Handoffs } from './threads/handoffs.ts';
import type { Part } from './threads/turns.ts';
import { PATIENCE } from './threads/waiting.ts';

const CALL_NS = 200;
const CLOCK_READ_NS = 20;
/** How many status queries a sleep weighs, towards the limit of a loop that waits for nothing. */
const SLEEP_COST = { script: 0, native: 20 } as const;
export const CLOCK_CALLS: ReadonlySet<string> = new Set<ApiName>([
  'clGetEventProfilingInfo',
  'clGetHostTimer',
  'clGetDeviceAndHostTimer',
]);
/** Of a script's ticks in one stretch of computing, this many are offered as moments for a callback. */
const OFFERED_TICKS = 2;
const MOST_REPEATS = 100 * PATIENCE;

const MANNERS: Partial<Record<ApiName | HostSynchronization, Part['manner']>> = {
  lock: 'locks',
  signal: 'signals',
  clFlush: 'hastens',
  clFinish: 'hastens',
  clReleaseCommandQueue: 'releases',
};

const USAGES: Record<HostSynchronization, Usage> = {
  acquire: 'read',
  lock: 'read',
  // It can tell whether the mutex is held, so it conflicts with taking it as well as with giving it back.
  'try-lock': 'write',
  wait: 'read',
  'volatile-read': 'read',
  release: 'write',
  'acq-rel': 'write',
  relaxed: 'write',
  'volatile-write': 'write',
  up: 'up',
  down: 'down',
  signal: 'commuting',
};

export class HostPlatform implements Platform {
  readsClock = false;
  private readonly api: ReturnType<typeof createApi>;
  private readonly handoffs: Handoffs;
  private repeats = { found: '', count: 0 };
  private lastSleep: Repeatable | undefined;

  constructor(
    private readonly simulation: Simulation,
    readonly runtime: Runtime,
    cache: ProgramCache,
  ) {
    this.api = createApi(runtime, cache);
    this.handoffs = new Handoffs(simulation, runtime.calls);
  }

  site(location: Location): number {
    return this.simulation.trace.site(location);
  }

  call<Name extends ApiName>(name: Name, args: ApiArguments<Name>, site: number): ApiResult<Name> {
    const { calls, waiting } = this.runtime;
    this.simulation.heartbeat(1);
    if (CLOCK_CALLS.has(name)) this.readsClock = true;
    waiting.callbacks.offer(site);
    if (waiting.callbacks.footprint) waiting.callbacks.expect(MANNERS[name]);
    waiting.pass(CALL_NS / 2);
    const row = calls.begin(name, site);
    this.runtime.spend(CALL_NS / 2);
    let result: ApiResult<Name>;
    try {
      result = this.api.call(name, args);
    } catch (error) {
      if (error instanceof ClError) calls.end(row, error.code);
      throw error;
    }
    calls.end(row, 0);
    this.simulation.director?.hostPaused('call');
    // A script's own code up to its next call may read what a callback has written.
    this.offerInScript(site);
    return result;
  }

  label(handle: number, name: string): void {
    this.api.label(handle, name);
  }

  compute(nanoseconds: number, site: number): void {
    if (this.tick(site, 0) <= OFFERED_TICKS) this.offerInScript(site);
    this.runtime.waiting.pass(nanoseconds);
  }

  sleep(nanoseconds: number, site: number): void {
    const { calls, waiting, host } = this.runtime;
    this.tick(site, SLEEP_COST[host.kind]);
    this.offerInScript(site);
    const row = calls.begin('sleep', site);
    this.lastSleep = calls.repeat(this.lastSleep, 0);
    waiting.pass(Math.max(0, Math.round(nanoseconds)));
    calls.end(row, 0);
    this.simulation.director?.hostPaused('call');
  }

  goRound(): void {
    const { footprint } = this.runtime.waiting.callbacks;
    if (footprint) footprint.goesRound = true;
  }

  spin(site: number): void {
    this.runtime.waiting.spin(site);
  }

  now(): number {
    const { waiting } = this.runtime;
    this.readsClock = true;
    // A loop that waits for a deadline must reach it before it is taken for a hang.
    this.runtime.spend(waiting.idleSteps > PATIENCE ? waiting.idleSteps * 1000 : CLOCK_READ_NS);
    return this.simulation.clock.now;
  }

  print(stream: OutputChunk['stream'], text: string): void {
    this.simulation.print(stream, text);
  }

  get definedness(): HostDefinedness {
    return this.simulation.listener.hostDefinedness();
  }

  access(kind: HostAccessKind, address: number, size: number, site: number): void {
    const { footprint } = this.runtime.waiting.callbacks;
    if (footprint && footprint.accesses.size < MOST_ACCESSES)
      footprint.accesses.add(`${kind} ${address} ${size}`);
    this.simulation.listener.hostAccess(kind, address, size, site, this.runtime.calls.position);
  }

  leaveUncovered(what: string): void {
    this.simulation.choices.leaveUncovered(what);
  }

  synchronize(operation: HostSynchronization, address: number, site: number): void {
    const { callbacks } = this.runtime.waiting;
    this.tick(site, 0);
    callbacks.offer(site);
    callbacks.expect(MANNERS[operation]);
    if (operation === 'lock') this.checkInheritedLock(address, site);
    if (this.runtime.calls.inCallback) this.watchForSpin(address);
    if (callbacks.footprint)
      this.noteUse(address, USAGES[operation], `${siteKey(this.simulation.trace, site)} ${address}`);
    this.handoffs.synchronize(operation, address, site);
  }

  share(variable: string, usage: SharedUsage, expression: number): void {
    this.noteUse(variable, usage, `${expression} ${variable}`);
  }

  exit(): void {
    const { trace, clock } = this.simulation;
    trace.hostEnd = clock.now;
    this.runtime.waiting.drain();
  }

  /** After the run, however it ended. `exitCode` is null unless the program ended by itself. */
  finish(exitCode: number | null): Trace {
    const { runtime, simulation } = this;
    // A program that gives up early has no reason to tidy up.
    if (exitCode === 0) this.api.finish();
    runtime.abandonKernels();
    const trace = simulation.trace.finish(simulation.clock.now);
    runtime.waiting.callbacks.narrow(trace);
    runtime.polls.finish();
    if (simulation.choices.stepped) noteWorkAfterFailures(simulation, trace);
    return trace;
  }

  /** A callback cannot be suspended, so nobody would ever change what it keeps finding. */
  private watchForSpin(address: number): void {
    const { host, calls } = this.runtime;
    const found = `${calls.position.callback} ${address} ${host.memory.read(address, 1)[0]}`;
    this.repeats = { found, count: found === this.repeats.found ? this.repeats.count + 1 : 0 };
    if (this.repeats.count > MOST_REPEATS)
      throw new LimitExceeded('a callback spins on an atomic, and no other thread can run before it ends');
  }

  private checkInheritedLock(mutex: number, site: number): void {
    const { sites, calls } = this.simulation.trace;
    const call = this.runtime.waiting.callbacks.registeredHolding(mutex);
    if (call === undefined) return;
    this.runtime.report({
      kind: 'deadlock',
      rule: 'OPEN-11',
      message:
        'this callback locks a mutex that was held while it was registered. If its event is complete by then, a driver may run it inside that call, where it waits for its own thread',
      fix: 'unlock the mutex before clSetEventCallback',
      locations: [sites[site], sites[calls.columns.site[call]]],
    });
  }

  private noteUse(resource: Resource, usage: Usage, reader: string): void {
    const { footprint } = this.runtime.waiting.callbacks;
    if (!footprint) return;
    footprint.add(resource, usage);
    if (usage === 'read') footprint.noteRead(resource, reader);
    else footprint.unblocks = true;
  }

  /** Returns how many steps the host has taken since anything else happened. */
  private tick(site: number, cost: number): number {
    this.simulation.heartbeat(1);
    this.simulation.director?.hostPaused('tick');
    return this.runtime.waiting.idle(site, cost);
  }

  /** C shares memory without a race only in calls and atomics, but a script's variables are read anywhere. */
  private offerInScript(site: number): void {
    if (this.runtime.host.kind === 'script') this.runtime.waiting.callbacks.offer(site);
  }
}
