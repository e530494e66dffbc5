// A run as a list of steps for the playhead to stand on.
//
// Steps are ordered by time, and those of one instant by rank: commands by row and then by state, which puts every
// cause before its effect, and after them the host. A step is named by its subject's key, never by its position:
//
//   started host.ts:12#0          the first command of line 12 starts
//   group:3 host.ts:12#0          its work-group 3 starts
//   returned call/host.ts:13#0    the first call on line 13 returns

import { bisectLeft, bisectRight } from 'd3-array';
import { subjectKey, subjectOfKey, type Subject } from '../query/keys.ts';
import { copiedEarly } from '../query/life.ts';
import { onceFor } from '../once-for.ts';
import { NEVER, NONE } from '../table.ts';
import type { Trace } from '../trace.ts';

const COMMAND_STEPS = [
  'queued',
  'copied',
  'submitted',
  'ready',
  'started',
  'group',
  'ended',
  'completed',
] as const;
const HOST_STEPS = ['callback', 'call', 'blocked', 'returned', 'print', 'exit', 'end'] as const;
const STEP_KINDS = ['start', ...COMMAND_STEPS, ...HOST_STEPS] as const;
export type StepKind = (typeof STEP_KINDS)[number];

const ORDER = Object.fromEntries(STEP_KINDS.map((kind, order) => [kind, order])) as Record<StepKind, number>;
const RANKS_A_COMMAND = 16;
const FIRST_HOST_RANK = 2 ** 30;

interface StepTable {
  time: Float64Array;
  rank: Float64Array;
  kind: Uint8Array;
  row: Int32Array;
  length: number;
}

export interface Step {
  kind: StepKind;
  /** Of the groups, calls, callbacks, prints or commands, as the kind suggests. */
  row: number;
  /** Simulated nanoseconds. */
  time: number;
  rank: number;
}

export function rankOf(trace: Trace, kind: StepKind, row: number): number {
  const order = ORDER[kind];
  if (kind === 'start') return -1;
  if (order >= ORDER.callback) return FIRST_HOST_RANK + order;
  if (kind === 'group') return trace.groups.command[row] * RANKS_A_COMMAND + order + row / 2 ** 24;
  return row * RANKS_A_COMMAND + order;
}

/** Whether something that happens at this time, with this rank, has happened by the step. */
export function hasReached(step: Step, time: number, rank: number): boolean {
  return time < step.time || (time === step.time && rank <= step.rank);
}

export class Steps {
  readonly length: number;
  private readonly table: StepTable;
  /** The rows of `table`, in order. */
  private readonly order: number[];
  /** Finding a key takes a pass over the trace, which a scrub is spared. */
  private lastNamed = { key: '', index: NONE };

  constructor(private readonly trace: Trace) {
    this.table = collect(trace);
    const { time, rank, length } = this.table;
    this.length = length;
    // oxlint-disable-next-line unicorn/no-new-array -- Growing it would take longer than filling it.
    this.order = new Array<number>(length);
    // A plain array's sort makes use of the long runs that are in order already.
    for (let entry = 0; entry < length; entry++) this.order[entry] = entry;
    this.order.sort((a, b) => (time[a] < time[b] || (time[a] === time[b] && rank[a] < rank[b]) ? -1 : 1));
  }

  at(index: number): Step {
    const entry = this.order[index];
    const { kind, row, time, rank } = this.table;
    return { kind: STEP_KINDS[kind[entry]], row: row[entry], time: time[entry], rank: rank[entry] };
  }

  /** The last step that has happened by then. */
  indexAt(time: number, rank = Infinity): number {
    let [low, high] = [1, this.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const step = this.at(middle);
      if (step.time < time || (step.time === time && step.rank <= rank)) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  keyAt(index: number): string {
    const { trace } = this;
    const step = this.at(index);
    const subject = step.kind === 'print' ? callBefore(trace, step.time) : subjectOf(trace, step);
    const what = step.kind === 'group' ? `group:${trace.groups.group[step.row]}` : step.kind;
    this.lastNamed = { key: subject ? `${what} ${subjectKey(trace, subject)}` : what, index };
    return this.lastNamed.key;
  }

  /** NONE if nothing of that name happens in this run. */
  indexOfKey(key: string): number {
    if (key === this.lastNamed.key) return this.lastNamed.index;
    const { trace } = this;
    const [, name, group, subjectName] = /^(\w+)(?::(\d+))?(?: (.+))?$/.exec(key) ?? [];
    const kind = STEP_KINDS.find((each) => each === name);
    const subject = subjectName === undefined ? undefined : subjectOfKey(trace, subjectName);
    const row = kind && subject !== null ? rowOf(trace, kind, subject, Number(group)) : undefined;
    const time = row === undefined ? NEVER : timeOf(trace, kind!, row);
    this.lastNamed = { key, index: time < NEVER ? this.indexAt(time, rankOf(trace, kind!, row!)) : NONE };
    return this.lastNamed.index;
  }
}

export const stepsOf = onceFor((trace: Trace) => new Steps(trace));

/** Needs no list of steps. */
export function stepAtEnd(trace: Trace): Step {
  return { kind: 'end', row: NONE, time: trace.end, rank: Infinity };
}

/** What the step is about. */
function subjectOf(trace: Trace, { kind, row }: Step): Subject | undefined {
  const table = tableOf(kind);
  return table && { table, row: kind === 'group' ? trace.groups.command[row] : row };
}

function tableOf(kind: StepKind): Subject['table'] | undefined {
  if (kind === 'call' || kind === 'blocked' || kind === 'returned') return 'calls';
  if (kind === 'callback') return 'callbacks';
  return COMMAND_STEPS.some((each) => each === kind) ? 'commands' : undefined;
}

function callBefore({ calls }: Trace, time: number): Subject | undefined {
  const row = bisectRight(calls.start, time) - 1;
  return row === NONE ? undefined : { table: 'calls', row };
}

function rowOf(
  trace: Trace,
  kind: StepKind,
  subject: Subject | undefined,
  group: number,
): number | undefined {
  const { groups, calls, prints } = trace;
  if (kind === 'print' && (!subject || subject.table === 'calls'))
    return bisectLeft(prints.time, calls.start[(subject?.row ?? NONE) + 1] ?? NEVER) - 1;
  if (subject?.table !== tableOf(kind)) return undefined;
  if (kind !== 'group') return subject?.row ?? NONE;
  return groups.command.findIndex((command, row) => command === subject!.row && groups.group[row] === group);
}

/** NEVER if it does not happen. */
function timeOf(trace: Trace, kind: StepKind, row: number): number {
  const { commands, calls } = trace;
  switch (kind) {
    case 'start':
      return 0;
    case 'group':
      return trace.groups.start[row] ?? NEVER;
    case 'callback':
      return trace.callbacks.start[row];
    case 'call':
      return calls.start[row];
    case 'blocked':
      return calls.blocked[row];
    case 'returned':
      return calls.end[row];
    case 'print':
      return trace.prints.time[row] ?? NEVER;
    case 'exit':
      return trace.hostEnd;
    case 'end':
      return trace.end;
    default:
      return commands[kind][row];
  }
}

/** Leaves out what would repeat its neighbour: a state that lasts no time, and all but the last of one flush. */
function collect(trace: Trace): StepTable {
  const { commands, calls, groups, prints } = trace;
  // Pages that are never written take no memory.
  const most =
    7 * commands.length + groups.length + trace.callbacks.length + 3 * calls.length + prints.length + 3;
  const [times, ranks] = [new Float64Array(most), new Float64Array(most)];
  const [kinds, rows] = [new Uint8Array(most), new Int32Array(most)];
  let length = 0;
  const put = (order: number, row: number, time: number, rank: number): void => {
    if (time === NEVER) return;
    times[length] = time;
    ranks[length] = rank;
    kinds[length] = order;
    rows[length++] = row;
  };
  const add = (kind: StepKind, row: number): void =>
    put(ORDER[kind], row, timeOf(trace, kind, row), rankOf(trace, kind, row));
  const addCommands = (
    kind: Exclude<(typeof COMMAND_STEPS)[number], 'group'>,
    isStep?: (row: number) => boolean,
  ): void => {
    const [order, column] = [ORDER[kind], commands[kind]];
    for (let row = 0; row < column.length; row++)
      if (!isStep || isStep(row)) put(order, row, column[row], row * RANKS_A_COMMAND + order);
  };
  const lastOfFlush = new Int32Array(trace.flushes.length).fill(NONE);
  commands.flush.forEach((flush, row) => flush !== NONE && (lastOfFlush[flush] = row));

  add('start', NONE);
  addCommands('queued');
  addCommands('copied', (row) => copiedEarly(trace, row));
  addCommands('submitted', (row) => {
    const last = lastOfFlush[commands.flush[row]];
    return last === row || (last !== undefined && commands.submitted[last] !== commands.submitted[row]);
  });
  addCommands(
    'ready',
    (row) => commands.queued[row] < commands.ready[row] && commands.ready[row] < commands.started[row],
  );
  addCommands('started');
  addCommands('ended', (row) => commands.ended[row] < commands.completed[row]);
  addCommands('completed');
  for (let row = 0; row < groups.length; row++) add('group', row);
  for (let row = 0; row < trace.callbacks.length; row++) add('callback', row);
  for (let row = 0; row < calls.length; row++) {
    if (commands.call[calls.command[row]] !== row) add('call', row);
    if (calls.blocked[row] === NEVER) continue;
    add('blocked', row);
    add('returned', row);
  }
  const stretchOf = (print: number): number => bisectRight(calls.start, prints.time[print]);
  for (let row = 0; row < prints.length; row++)
    if (row === prints.length - 1 || stretchOf(row) !== stretchOf(row + 1)) add('print', row);
  if (trace.hostEnd < trace.end) add('exit', NONE);
  add('end', NONE);
  return { time: times, rank: ranks, kind: kinds, row: rows, length };
}
