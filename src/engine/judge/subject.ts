// A program before the judge: run on a leash, with its kernel launches watched and, on request, emptied.

import { ProgramCache } from '../../runtime/api/index.ts';
import { RunEnded } from '../../runtime/host.ts';
import type { Schedule } from '../../scenario/scenario.ts';
import type { ApiName } from '../../spec/api/index.ts';
import { kindOf, stringAt } from '../../trace/query/names.ts';
import type { RunResult } from '../../trace/result.ts';
import { NEVER, NONE } from '../../trace/table.ts';
import type { Workshop } from '../fixes/workshop.ts';
import { intercept, type AnyCall } from '../intercept.ts';
import type { Prepared } from '../prepare.ts';
import { run } from '../run.ts';
import type { SimulateOptions } from '../simulate.ts';
import { check } from '../verify/check.ts';
import type { Verification } from '../verify/verification.ts';

export interface Launch {
  kernel: string;
  handle: number;
  /** The text of the kernel's program, unless it came from a binary or a link. */
  source?: string;
  workItems: number;
}

export interface Observed {
  result: RunResult;
  /** The host's launches that completed. */
  launches: Launch[];
  /** Heartbeats, each about a millisecond's work. */
  beats: number;
}

/** A run outlasted its leash. */
export class Endless extends RunEnded {}

export class Subject {
  private beats = 0;
  private readonly options: SimulateOptions;

  constructor(
    private readonly prepared: Prepared,
    private readonly workshop: Workshop,
    maxBeats = Infinity,
  ) {
    this.options = {
      cache: new ProgramCache(),
      onProgress: (live) => {
        workshop.onProgress?.(live);
        if (++this.beats > maxBeats) throw new Endless();
      },
    };
  }

  /** Kernels with a handle in `emptied` are launched over no work-items. */
  observe(schedule?: Schedule, emptied: ReadonlySet<number> = new Set()): Observed {
    const watches: LaunchWatch[] = [];
    const prepared = this.through((call) => {
      const watch = new LaunchWatch(call, emptied);
      watches.push(watch);
      return (name, args, site) => watch.call(name, args, site);
    });
    const result = run(prepared, this.options, { ...prepared.scenario.settings, schedule });
    return { result, launches: watches[0]?.completed(result) ?? [], beats: this.beats };
  }

  verify(): Promise<Verification> {
    const prepared = this.through((call) => call);
    return this.workshop.finish(check(prepared, { ...this.options, witnesses: false }));
  }

  private through(wrap: (call: AnyCall) => AnyCall): Prepared {
    const { program } = this.prepared;
    const leashed =
      program &&
      intercept(program, ({ call }) => {
        this.beats = 0;
        return { call: wrap(call) };
      });
    return { ...this.prepared, program: leashed };
  }
}

const KERNEL_ARGUMENT = 1;
const GLOBAL_SIZE_ARGUMENT = 4;

class LaunchWatch {
  private readonly sources = new Map<number, string | undefined>();
  private readonly enqueued: Omit<Launch, 'kernel'>[] = [];

  constructor(
    private readonly forward: AnyCall,
    private readonly emptied: ReadonlySet<number>,
  ) {}

  call(name: ApiName, args: unknown[], site: number): unknown {
    const { forward, emptied } = this;
    if (name === 'clEnqueueTask') {
      const [queue, kernel, ...rest] = args;
      if (emptied.has(kernel as number))
        return forward('clEnqueueMarkerWithWaitList', [queue, ...rest], site);
    } else if (name === 'clEnqueueNDRangeKernel' && emptied.has(args[KERNEL_ARGUMENT] as number)) {
      const nothing = (args[GLOBAL_SIZE_ARGUMENT] as number[] | null)?.map(() => 0);
      return forward(name, args.with(GLOBAL_SIZE_ARGUMENT, nothing ?? null), site);
    }
    const result = forward(name, args, site);
    this.note(name, args, result);
    return result;
  }

  completed({ trace }: RunResult): Launch[] {
    const { kernel, parent, completed, status } = trace.commands;
    return [...kernel.keys()]
      .filter((row) => kindOf(trace, row) === 'kernel' && parent[row] === NONE)
      .flatMap((row, index) =>
        completed[row] !== NEVER && status[row] === 0 && this.enqueued[index]
          ? [{ ...this.enqueued[index], kernel: stringAt(trace, kernel[row]) }]
          : [],
      );
  }

  private note(name: string, args: unknown[], result: unknown): void {
    const { sources } = this;
    if (name === 'clCreateProgramWithSource') {
      sources.set(result as number, (args[1] as string[]).join(''));
    } else if (name === 'clCreateKernel' || name === 'clCloneKernel' || name === 'clCreateKernelsInProgram') {
      for (const kernel of [result].flat()) sources.set(kernel as number, sources.get(args[0] as number));
    } else if (name === 'clEnqueueNDRangeKernel' || name === 'clEnqueueTask') {
      const handle = args[KERNEL_ARGUMENT] as number;
      const sizes = name === 'clEnqueueTask' ? [1] : ((args[GLOBAL_SIZE_ARGUMENT] as number[] | null) ?? [0]);
      this.enqueued.push({
        handle,
        source: sources.get(handle),
        workItems: sizes.reduce((a, b) => a * b, 1),
      });
    }
  }
}
