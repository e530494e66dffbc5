// A trace in the Trace Event format, which Perfetto and speedscope load.
//
// The host, each queue and each device is a process. Viewers need the slices of a thread to nest, so whatever overlaps
// is spread over several threads. Arrows lead from each call to its command, and from prerequisites and parents.

import { place } from '../location.ts';
import { addTo } from '../multimap.ts';
import { commandName, kindOf, queueName, stringAt, subjectName } from '../query/names.ts';
import { NEVER, NONE } from '../table.ts';
import { DEPENDENCY_KINDS, FLUSH_CAUSES, type Trace } from '../trace.ts';

interface Thread {
  pid: number;
  tid: number;
}

interface Span {
  start: number;
  end: number;
}

type Slice = Thread & Span;
type TraceEvent = Record<string, unknown>;

const HOST = 1;
const EVENTS_PER_PIECE = 2_000;

/** The file's text in pieces, since that of a large trace is longer than a string can be. */
export function* traceEventJson(trace: Trace): Generator<string> {
  let piece = '{"displayTimeUnit":"ns","traceEvents":[';
  let count = 0;
  for (const event of new Exporter(trace).events()) {
    piece += `${count++ === 0 ? '' : ','}\n${JSON.stringify(event)}`;
    if (count % EVENTS_PER_PIECE > 0) continue;
    yield piece;
    piece = '';
  }
  yield `${piece}\n]}\n`;
}

class Exporter {
  private readonly threads = new Map<string, Thread>();
  private readonly metadata: TraceEvent[] = [];
  private readonly callSlices: Slice[] = [];
  private readonly commandSlices: Slice[] = [];
  private arrowCount = 0;

  constructor(private readonly trace: Trace) {}

  *events(): Generator<TraceEvent> {
    const { trace } = this;
    const processes = [
      'Host',
      ...trace.queues.map((_, queue) => `Queue ${queueName(trace, queue)}`),
      ...trace.devices.map(({ name }) => name),
    ];
    for (const [index, name] of processes.entries())
      yield { ph: 'M', name: 'process_name', pid: HOST + index, args: { name } };
    yield* this.host();
    yield* this.commands();
    yield* this.workGroups();
    yield* this.arrows();
    yield* this.metadata;
  }

  private *host(): Generator<TraceEvent> {
    const { trace } = this;
    const { calls, callbacks, flushes } = trace;
    const callbackLanes = this.lanes(HOST, 'callbacks', rowsOf(callbacks), (row) =>
      this.span(callbacks.start[row], callbacks.end[row]),
    );
    for (const [row, lane] of callbackLanes) {
      yield slice(lane, 'callback', subjectName(trace, { table: 'callbacks', row }), {
        source: this.source(callbacks.site[row]),
      });
    }
    for (const row of rowsOf(calls)) {
      const { pid, tid } = callbackLanes.get(calls.callback[row]) ?? this.thread(HOST, 'main');
      this.callSlices[row] = { pid, tid, ...this.span(calls.start[row], calls.end[row]) };
      const args = {
        source: this.source(calls.site[row]),
        status: calls.status[row],
        blocked: calls.blocked[row] !== NEVER,
      };
      yield slice(this.callSlices[row], 'call', stringAt(trace, calls.name[row]), args);
    }
    for (const row of rowsOf(flushes)) {
      const thread = this.thread(this.queueProcess(flushes.queue[row]), 'flushes');
      yield {
        ph: 'i',
        s: 't',
        name: `${FLUSH_CAUSES[flushes.cause[row]]} flush`,
        ts: micros(flushes.time[row]),
        ...thread,
      };
    }
  }

  private *commands(): Generator<TraceEvent> {
    const { trace } = this;
    const { commands } = trace;
    const byQueue = new Map<number, number[]>();
    for (const row of rowsOf(commands)) {
      const pid = this.queueProcess(commands.queue[row]);
      // Its whole life, waiting included, is an asynchronous slice: those may overlap freely.
      const life = {
        cat: 'pending',
        name: `pending ${commandName(trace, row)}`,
        id: row,
        ...this.thread(pid, pid === HOST ? 'main' : 'commands'),
      };
      const { start, end } = this.span(commands.queued[row], commands.completed[row]);
      yield { ph: 'b', ts: micros(start), ...life };
      yield { ph: 'e', ts: micros(end), ...life };
      if (commands.started[row] === NEVER && commands.completed[row] === NEVER) continue;
      addTo(byQueue, pid, row);
    }
    const running = (row: number): Span =>
      this.span(
        Math.min(commands.started[row], commands.completed[row]),
        Math.min(commands.ended[row], commands.completed[row]),
      );
    for (const [pid, rows] of byQueue) {
      for (const [row, lane] of this.lanes(pid, pid === HOST ? 'user events' : 'commands', rows, running)) {
        this.commandSlices[row] = lane;
        yield slice(lane, kindOf(trace, row), commandName(trace, row), {
          source: this.source(commands.site[row]),
          detail: stringAt(trace, commands.detail[row]) || undefined,
          event: stringAt(trace, commands.name[row]) || undefined,
        });
      }
    }
  }

  private *workGroups(): Generator<TraceEvent> {
    const { trace } = this;
    const { groups, commands, queues } = trace;
    for (const row of rowsOf(groups)) {
      const command = groups.command[row];
      const pid = HOST + 1 + queues.length + queues[commands.queue[command]].device;
      const where = {
        ...this.thread(pid, `compute unit ${groups.unit[row]}`),
        ...this.span(groups.start[row], groups.end[row]),
      };
      yield slice(where, 'work-group', commandName(trace, command), {
        group: groups.group[row],
        groups: groups.count[row],
      });
    }
  }

  private *arrows(): Generator<TraceEvent> {
    const { commands, dependencies } = this.trace;
    for (const row of rowsOf(commands)) {
      const parent = commands.parent[row];
      const from = parent === NONE ? this.callSlices[commands.call[row]] : this.commandSlices[parent];
      yield* this.arrow('enqueue', from, this.commandSlices[row]);
    }
    for (const row of rowsOf(dependencies)) {
      const [from, to] = [dependencies.prerequisite[row], dependencies.command[row]];
      yield* this.arrow(
        DEPENDENCY_KINDS[dependencies.kind[row]],
        this.commandSlices[from],
        this.commandSlices[to],
      );
    }
  }

  /** Each end binds to the slice that is open on its thread at that moment. */
  private *arrow(name: string, from: Slice | undefined, to: Slice | undefined): Generator<TraceEvent> {
    if (!from || !to || to.start < from.start) return;
    const flow = { cat: 'order', name, id: ++this.arrowCount };
    yield { ph: 's', ...flow, pid: from.pid, tid: from.tid, ts: micros(from.start) };
    yield { ph: 'f', bp: 'e', ...flow, pid: to.pid, tid: to.tid, ts: micros(to.start) };
  }

  /** Puts each row on the first thread that is free by its start. */
  private lanes(
    pid: number,
    name: string,
    rows: Iterable<number>,
    spanOf: (row: number) => Span,
  ): Map<number, Slice> {
    const spans = Array.from(rows, (row) => ({ row, ...spanOf(row) })).sort((a, b) => a.start - b.start);
    const freeAt: number[] = [];
    const placed = new Map<number, Slice>();
    let lane = 0;
    for (const [index, { row, start, end }] of spans.entries()) {
      // The lanes up to the last one taken are still busy at the same instant.
      if (start !== spans[index - 1]?.start) lane = 0;
      while (freeAt[lane] > start) lane++;
      freeAt[lane] = Math.max(end, start + 1);
      placed.set(row, { ...this.thread(pid, lane === 0 ? name : `${name} ${lane + 1}`), start, end });
    }
    return placed;
  }

  private thread(pid: number, name: string): Thread {
    const key = `${pid} ${name}`;
    if (!this.threads.has(key)) {
      // Viewers take a thread whose number is that of a process for its main thread.
      const thread = {
        pid,
        tid: HOST + 1 + this.trace.queues.length + this.trace.devices.length + this.threads.size,
      };
      this.threads.set(key, thread);
      this.metadata.push({ ph: 'M', name: 'thread_name', ...thread, args: { name } });
    }
    return this.threads.get(key)!;
  }

  private queueProcess(queue: number): number {
    return queue === NONE ? HOST : HOST + 1 + queue;
  }

  /** What never ended lasts to the end of the trace. */
  private span(start: number, end: number): Span {
    return { start, end: end === NEVER ? Math.max(start, this.trace.end) : end };
  }

  private source(site: number): string | undefined {
    const location = this.trace.sites[site];
    return location && place(location);
  }
}

function slice({ pid, tid, start, end }: Slice, cat: string, name: string, args: object): TraceEvent {
  return { ph: 'X', cat, name, pid, tid, ts: micros(start), dur: micros(end) - micros(start), args };
}

/** In binary fractions, finer than a nanosecond, so that a reader's `ts + dur` is exact and neighbours never overlap. */
function micros(nanoseconds: number): number {
  return Math.round((nanoseconds / 1000) * 4096) / 4096;
}

function* rowsOf({ length }: { length: number }): Generator<number> {
  for (let row = 0; row < length; row++) yield row;
}
