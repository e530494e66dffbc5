// One run: wires a host program to the runtime, the machine and the analysis.

import { Analysis, type Assessment } from '../analysis/analysis.ts';
import type { Use } from '../analysis/uses.ts';
import { createMachine } from '../machine/create.ts';
import type { KernelFault } from '../machine/fault.ts';
import { ProgramCache } from '../runtime/api/index.ts';
import { Choices } from '../runtime/choices.ts';
import { Clock } from '../runtime/clock.ts';
import { SubGroupSizes } from '../runtime/device/sub-groups.ts';
import { PLATFORMS } from '../runtime/devices.ts';
import { DRIVERS } from '../runtime/drivers/index.ts';
import { HostCrash, type Host, type HostProgram } from '../runtime/host.ts';
import { HostPlatform } from '../runtime/platform.ts';
import { Runtime } from '../runtime/runtime.ts';
import type { Simulation } from '../runtime/simulation.ts';
import { Hung } from '../runtime/threads/waiting.ts';
import type { Settings } from '../scenario/scenario.ts';
import { LimitExceeded } from '../spec/limits.ts';
import type { Location } from '../trace/location.ts';
import { Output } from '../trace/output.ts';
import { Recorder } from '../trace/recorder.ts';
import type { RunResult, RunSnapshot } from '../trace/result.ts';

/** `onProgress` is called each time this much work is done: about a millisecond's worth. */
const HEARTBEAT_WORK = 512;
/** What it costs to start a C or C++ host, beyond a script. */
const NATIVE_START_WORK = 200;

export interface LiveRun {
  commands: number;
  now: number;
  snapshot(): RunSnapshot;
}

/** Looks closer at a run than the analysis does. It may listen in, but must not steer. */
export interface Probe {
  connect(simulation: Simulation, host: Host): void;
  raced(a: Use, b: Use): void;
  faulted(fault: KernelFault): void;
}

export interface SimulateOptions {
  onProgress?: (live: LiveRun) => void;
  /** For one who may have to end the run from outside, and still show how far it came. */
  onStart?: (snapshot: () => RunSnapshot) => void;
  /** Kernel builds, kept from one run of a scenario to the next. */
  cache?: ProgramCache;
  probe?: Probe;
}

/** A run, with what the explorer needs to know of it. */
export interface Simulated extends Omit<Assessment, 'findings' | 'hang'> {
  result: RunResult;
  choices: Choices;
  readsClock: boolean;
  /** A count that grows with the time that the run took, and is the same everywhere. */
  work: number;
}

type Ending = Pick<RunResult, 'outcome' | 'exitCode' | 'reason'> & { hung?: Hung };

export function simulate(program: HostProgram, settings: Settings, options: SimulateOptions = {}): Simulated {
  // A person's moves take the place of a policy, and so no faulty driver can make them illegal.
  const driver = DRIVERS[settings.schedule?.moves ? 'lazy' : settings.driver];
  const clock = new Clock();
  const trace = new Recorder();
  const output = new Output();
  const choices = new Choices(settings.schedule, driver.shuffles ? settings.seed : undefined);
  const snapshot = (): RunSnapshot => ({ trace: trace.snapshot(clock.now), output: output.chunks() });
  options.onStart?.(snapshot);
  let work = 0;
  let nextBeat = HEARTBEAT_WORK;
  const heartbeat = (amount: number): void => {
    if ((work += amount) < nextBeat) return;
    nextBeat = work + HEARTBEAT_WORK;
    options.onProgress?.({ commands: trace.commands.length, now: clock.now, snapshot });
  };

  let platform!: HostPlatform;
  let analysis!: Analysis;
  const machine = createMachine({
    fault: (fault) => {
      analysis.faults.push(fault);
      options.probe?.faulted(fault);
    },
  });
  const connect = (host: Host): HostPlatform => {
    const position = (): Runtime['calls']['position'] => platform.runtime.calls.position;
    if (host.kind === 'native') work += NATIVE_START_WORK;
    analysis = new Analysis({
      trace,
      memory: host.memory,
      device: machine.memory,
      now: () => clock.now,
      position,
      raced: options.probe?.raced,
    });
    const simulation: Simulation = {
      clock,
      trace,
      choices,
      subGroups: new SubGroupSizes(choices),
      driver,
      devices: PLATFORMS[settings.device],
      memory: machine.memory,
      listener: analysis,
      print: (stream, text) => {
        output.print(stream, text);
        if (text) trace.printed(text.length, clock.now);
      },
      heartbeat,
    };
    options.probe?.connect(simulation, host);
    const runtime = new Runtime(simulation, machine, host);
    return (platform = new HostPlatform(simulation, runtime, options.cache ?? new ProgramCache()));
  };

  try {
    let ending: Ending;
    try {
      ending = { outcome: 'exited', exitCode: program.run(connect) };
    } catch (error) {
      if (!platform) throw error;
      ending = endingOf(error, platform.runtime, analysis);
    }
    const finished = platform.finish(ending.exitCode);
    const { hung, ...how } = ending;
    const { runtime, readsClock } = platform;
    const withCallbacks = runtime.waiting.callbacks.awaited().map(({ row }) => row);
    const gaveUp = finished.queues.length === 0 && (ending.exitCode !== 0 || !runtime.foundDevice);
    if (runtime.missedCpu && gaveUp) {
      return onTheCpu(program, settings, options, runtime.missedCpu);
    }
    const run = { trace: finished, output: output.chunks() };
    const settled = hung !== undefined || how.outcome === 'exited';
    const hangState = hung && { hung, stuck: runtime.stuckGroups(), withCallbacks };
    const { findings, hang, ...assessment } = analysis.assess(run.trace, settled, hangState);
    const result: RunResult = { ...how, ...run, reason: how.reason ?? hang, findings };
    if (runtime.director) result.drive = runtime.director.drive;
    if (how.outcome === 'crashed' && findings.some(({ kind }) => kind === 'build-error'))
      result.outcome = 'build-failed';
    return { ...assessment, result, choices, readsClock, work };
  } finally {
    machine.dispose();
  }
}

/** A program that gives up for want of a CPU device runs again on one, as its user would have it. */
function onTheCpu(
  program: HostProgram,
  settings: Settings,
  options: SimulateOptions,
  asked: Location,
): Simulated {
  const run = simulate(program, { ...settings, device: 'cpu' }, options);
  run.result.findings.push({
    kind: 'portability',
    severity: 'note',
    blame: 'program',
    rule: 'OPEN-22',
    message: "the program needs a CPU device, so it ran on the device 'cpu'",
    fix: 'ask for CL_DEVICE_TYPE_ALL to run on any device',
    locations: [asked],
    count: 1,
    commands: [],
  });
  return run;
}

function endingOf(error: unknown, runtime: Runtime, analysis: Analysis): Ending {
  if (error instanceof Hung) return { outcome: 'hung', exitCode: null, hung: error };
  if (!(error instanceof LimitExceeded || error instanceof HostCrash)) throw error;
  const location = error.location ?? runtime.location;
  const reason = { message: error.message, locations: location ? [location] : [] };
  if (error instanceof LimitExceeded) return { outcome: 'over-limit', exitCode: null, reason };
  if (!(error.explained && analysis.hasErrors)) runtime.report({ kind: 'host-crash', ...reason });
  return { outcome: 'crashed', exitCode: null, reason };
}
