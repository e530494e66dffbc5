// Replays a run to log its writes. A run is deterministic, so ordinary runs need keep no such log.

import type { HostProgram } from '../../runtime/host.ts';
import type { Listener } from '../../runtime/listener.ts';
import type { Settings } from '../../scenario/scenario.ts';
import { digestOf } from '../../trace/digest.ts';
import type { MemoryLog } from '../../trace/playback/memory-log.ts';
import { intercept } from '../intercept.ts';
import { simulate, type Probe, type SimulateOptions } from '../simulate.ts';
import { LogBuilder } from './log-builder.ts';
import { MemoryProbe } from './memory-probe.ts';

const BUDGET_BYTES = 64 * 2 ** 20;

export interface RecordOptions extends SimulateOptions {
  /** The time that the log must hold, if it cannot hold the whole run. */
  around: number;
  budget?: number;
}

export function recordMemory(
  program: HostProgram,
  settings: Settings,
  { around, budget = BUDGET_BYTES, ...options }: RecordOptions,
): MemoryLog {
  let memory!: MemoryProbe;
  const probe: Probe = {
    connect(simulation, host) {
      memory = new MemoryProbe(simulation, host, new LogBuilder(around, budget));
      simulation.listener = both(simulation.listener, memory);
    },
    raced: (a, b) => memory.raced(a, b),
    faulted: (fault) => memory.faulted(fault),
  };
  // The host's own writes are looked for before each of these.
  const watched = intercept(program, ({ call, sleep, print, exit }) => ({
    call(name, args, site) {
      memory.hostRan(name);
      return call(name, args, site);
    },
    sleep(nanoseconds, site) {
      memory.hostRan();
      sleep(nanoseconds, site);
    },
    print(stream, text) {
      memory.hostRan();
      print(stream, text);
    },
    exit() {
      memory.hostRan('exit');
      exit();
    },
  }));
  const { result } = simulate(watched, settings, { ...options, probe });
  return { ...memory.finish(), digest: digestOf(result) };
}

type Methods = Record<string, ((...args: unknown[]) => unknown) | undefined>;

function both(first: Listener, second: Partial<Listener>): Listener {
  return new Proxy(first, {
    get:
      (_, name: string) =>
      (...args: unknown[]) => {
        const [answer] = [first, second].map((listener) => (listener as unknown as Methods)[name]?.(...args));
        return answer;
      },
  });
}
