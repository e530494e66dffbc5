// Replays a run to log its writes. A run is deterministic, so ordinary runs need keep no such log.

import type { HostProgram, Platform } from '../../runtime/host.ts';
import type { Listener } from '../../runtime/listener.ts';
import type { Settings } from '../../scenario/scenario.ts';
import { digestOf } from '../../trace/digest.ts';
import type { MemoryLog } from '../../trace/playback/memory-log.ts';
import { simulate, type Probe, type SimulateOptions } from '../simulate.ts';
import { LogBuilder } from './log-builder.ts';
import { MemoryProbe } from './memory-probe.ts';

const BUDGET_BYTES = 64 * 2 ** 20;
/** The host's own writes are looked for before each of these. */
const HANDOVERS = ['call', 'sleep', 'print', 'exit'] as const satisfies (keyof Platform)[];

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
  const watched: HostProgram = {
    run: (connect) =>
      program.run((host) => {
        const platform = connect(host);
        for (const method of HANDOVERS) {
          const original = platform[method].bind(platform) as (...args: unknown[]) => never;
          platform[method] = (...args: unknown[]): never => {
            memory.hostRan(method === 'call' ? (args[0] as string) : method);
            return original(...args);
          };
        }
        return platform;
      }),
  };
  const { result } = simulate(watched, settings, { ...options, probe });
  return { ...memory.finish(), digest: digestOf(result) };
}

type Methods = Record<string, ((...args: unknown[]) => void) | undefined>;

function both(first: Listener, second: Partial<Listener>): Listener {
  return new Proxy(first, {
    get:
      (_, name: string) =>
      (...args: unknown[]) => {
        for (const listener of [first, second]) (listener as unknown as Methods)[name]?.(...args);
      },
  });
}
