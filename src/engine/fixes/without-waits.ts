// A host program with some of its waits taken out. They are dropped on their way to the runtime, so nothing is rebuilt.

import type { HostProgram } from '../../runtime/host.ts';
import { CLOCK_CALLS } from '../../runtime/platform.ts';
import { API, type ApiName } from '../../spec/api/index.ts';
import type { ApiFunction } from '../../spec/api/parameters.ts';
import type { Location } from '../../trace/location.ts';
import { intercept, type Intercepted } from '../intercept.ts';

/** Every call of one function on one line. */
export interface Wait extends Location {
  name: ApiName;
}

/** What a run learnt from clocks, in order. */
export interface ClockReadings {
  host: number[];
  /** By the function that gave them. */
  results: Partial<Record<ApiName, unknown[]>>;
}

export interface Observed extends HostProgram {
  /** The true ones, of the latest run. */
  readings: ClockReadings;
}

/** The position of the blocking flag among a function's arguments, or -1. */
export function flagIndexOf(name: ApiName): number {
  const { parameters }: ApiFunction = API[name];
  return parameters.findIndex(({ kind }) => kind === 'flag');
}

/** Clocks repeat `told`, so that a program which prints times prints the same as in the run that `told` is from. */
export function withoutWaits(program: HostProgram, waits: readonly Wait[], told?: ClockReadings): Observed {
  const observed: Observed = {
    readings: { host: [], results: {} },
    ...intercept(program, overridesOf),
  };

  function overridesOf(platform: Intercepted): Partial<Intercepted> {
    const readings: ClockReadings = (observed.readings = { host: [], results: {} });
    const dropped = new Map<number, ApiName[]>();
    return {
      site(location: Location): number {
        const site = platform.site(location);
        const here = waits.filter(({ file, line }) => file === location.file && line === location.line);
        if (here.length > 0)
          dropped.set(
            site,
            here.map(({ name }) => name),
          );
        return site;
      },
      call(name: ApiName, args: unknown[], site: number): unknown {
        if (dropped.get(site)?.includes(name)) {
          if (flagIndexOf(name) < 0) return undefined;
          args = args.with(flagIndexOf(name), false);
        }
        const result = platform.call(name, args, site);
        if (!CLOCK_CALLS.has(name)) return result;
        const count = (readings.results[name] ??= []).push(result);
        return told?.results[name]?.[count - 1] ?? result;
      },
      now(): number {
        const now = platform.now();
        const count = readings.host.push(now);
        return told?.host[count - 1] ?? Math.max(now, told?.host.at(-1) ?? 0);
      },
    };
  }
  return observed;
}
