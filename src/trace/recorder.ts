// Builds a Trace while the run goes on.

import type { Location } from './location.ts';
import { NEVER, NONE, TableBuilder } from './table.ts';
import {
  SCHEMAS,
  type TableName,
  type Tables,
  type Trace,
  type TraceDevice,
  type TraceQueue,
} from './trace.ts';

export class Recorder {
  readonly objects = new TableBuilder(SCHEMAS.objects);
  readonly calls = new TableBuilder(SCHEMAS.calls);
  readonly commands = new TableBuilder(SCHEMAS.commands);
  readonly dependencies = new TableBuilder(SCHEMAS.dependencies);
  readonly waits = new TableBuilder(SCHEMAS.waits);
  readonly handoffs = new TableBuilder(SCHEMAS.handoffs);
  readonly flushes = new TableBuilder(SCHEMAS.flushes);
  readonly groups = new TableBuilder(SCHEMAS.groups);
  readonly barriers = new TableBuilder(SCHEMAS.barriers);
  readonly callbacks = new TableBuilder(SCHEMAS.callbacks);
  readonly prints = new TableBuilder(SCHEMAS.prints);
  readonly strings: string[] = [];
  readonly sites: Location[] = [];
  readonly devices: TraceDevice[] = [];
  readonly queues: TraceQueue[] = [];
  hostEnd = NEVER;

  private readonly stringIds = new Map<string, number>();
  private readonly siteIds = new Map<string, Map<number, number>>();

  string(text: string | undefined): number {
    if (text === undefined) return NONE;
    let id = this.stringIds.get(text);
    if (id === undefined) this.stringIds.set(text, (id = this.strings.push(text) - 1));
    return id;
  }

  /** A site is a line: commands are named by it, and must keep their names when the line is indented. */
  site({ file, line }: Location): number {
    let lines = this.siteIds.get(file);
    if (!lines) this.siteIds.set(file, (lines = new Map()));
    let id = lines.get(line);
    if (id === undefined) lines.set(line, (id = this.sites.push({ file, line }) - 1));
    return id;
  }

  printed(length: number, now: number): void {
    const { prints } = this;
    const last = prints.length - 1;
    const total = (last === NONE ? 0 : prints.columns.total[last]) + length;
    const row = prints.columns.time[last] === now ? last : prints.add();
    prints.columns.time[row] = now;
    prints.columns.total[row] = total;
  }

  /** A copy of the run so far. */
  snapshot(now: number): Trace {
    return this.assemble(now, 'snapshot');
  }

  /** Once the run is over. */
  finish(now: number): Trace {
    return this.assemble(now, 'finish');
  }

  private assemble(now: number, take: 'snapshot' | 'finish'): Trace {
    const tables = (Object.keys(SCHEMAS) as TableName[]).map((name) => [name, this[name][take]()]);
    return {
      ...(Object.fromEntries(tables) as Tables),
      strings: [...this.strings],
      sites: [...this.sites],
      devices: [...this.devices],
      queues: [...this.queues],
      hostEnd: Math.min(this.hostEnd, now),
      end: now,
    };
  }
}
