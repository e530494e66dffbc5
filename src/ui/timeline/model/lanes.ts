// Decides which lanes a run has and what goes on each of their tracks. Nothing here knows the zoom or the theme.

import { countOpen, deviceQueueFill, pendingCommands, type Level } from '../../../trace/query/levels.ts';
import { allRows, groupRows, rowsWhere } from '../../../trace/query/rows.ts';
import { kindOf, queueName } from '../../../trace/query/names.ts';
import { lastToComplete } from '../../../trace/query/relatives.ts';
import { counted, formatBytes, formatCount } from '../../../trace/query/units.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import { DEPENDENCY_KINDS, type Trace } from '../../../trace/trace.ts';
import { pack, slicesOf, type Slices } from './slices.ts';

export type SliceTrackKind =
  | 'calls'
  | 'callbacks'
  | 'flushes'
  /** Commands from queued to complete. */
  | 'lives'
  /** Commands at the moment of their completion. */
  | 'events'
  /** Commands while on a copy engine. */
  | 'transfers'
  | 'groups';

export type Track = { height: number } & (
  | { kind: SliceTrackKind; slices: Slices; /** Of the work-groups. */ barriers?: Slices }
  /** More commands at once than tracks could show. */
  | { kind: 'density'; rows: Int32Array; level: Level; caption: string }
  /** The one command of a crowd that is drawn in full, unless another is selected. */
  | { kind: 'pinned'; command: number; remark?: string }
  | { kind: 'level'; level: Level; capacity?: number; format: (value: number) => string }
  | { kind: 'refused'; caption: string }
);

export interface Lane {
  /** Made of names, so that a collapsed lane stays so after an edit. */
  id: string;
  title: string;
  /** For a narrow screen. */
  shortTitle?: string;
  subtitle?: string;
  tracks: Track[];
  /** Barriers, each at its completion. */
  walls?: Slices;
}

export interface Lanes {
  lanes: Lane[];
  /** Where each command's life is drawn: an index into `lanes`, and one into that lane's tracks. */
  laneOf: Int32Array;
  trackOf: Uint8Array;
  /** By command; NONE unless it is a parent. */
  firstChild: Int32Array;
}

export const HEIGHTS = { row: 22, thinRow: 7, event: 18, flushes: 11, level: 32, allUnits: 64, leastUnit: 3 };
/** Up to the first many commands at once each has a labelled row, up to the second a thin one. */
const ROWS = { labelled: 10, thin: 32 };
const EVENT_TRACKS = 3;
const EVENTS_A_TRACK = 3;

/** `brief` leaves out the lanes that only repeat or sum up the queues', unless those are too crowded to read. */
export function buildLanes(trace: Trace, { brief = false } = {}): Lanes {
  const { commands, queues, flushes } = trace;
  const commandsOfQueue = groupRows(commands.length, queues.length + 1, (row) => commands.queue[row] - NONE);
  const flushesOfQueue = groupRows(flushes.length, queues.length, (row) => flushes.queue[row]);
  const queueLanes = (onDevice: boolean): Lane[] =>
    queues.flatMap(({ capacityBytes }, queue) => {
      if (onDevice !== (capacityBytes !== undefined)) return [];
      const rows = commandsOfQueue[queue - NONE];
      return onDevice
        ? deviceQueueLanes(trace, queue, rows)
        : hostQueueLane(trace, queue, rows, flushesOfQueue[queue]);
    });

  const hostQueues = queueLanes(false);
  const isCrowded = hostQueues.some(({ tracks }) => tracks.some(({ kind }) => kind === 'density'));
  const lanes = [
    ...hostLanes(trace),
    ...hostQueues,
    ...queueLanes(true),
    ...(brief && commandsOfQueue[0].length === 0 ? [] : [eventLane(trace, commandsOfQueue[0])]),
    ...(brief && !isCrowded ? [] : [pendingLane(trace)]),
    ...(brief ? [] : deviceLanes(trace)),
  ].filter((lane) => lane.tracks.length > 0);
  return { lanes: withDistinctIds(lanes), ...locateCommands(trace, lanes) };
}

function hostLanes({ calls, callbacks }: Trace): Lane[] {
  const [main, nested] = groupRows(calls.length, 2, (row) => Number(calls.callback[row] !== NONE));
  const stack = (kind: SliceTrackKind, rows: Int32Array, table: typeof calls | typeof callbacks): Track[] =>
    (pack(rows, table.start, table.end, Infinity) ?? []).map((slices) => ({
      kind,
      slices,
      height: HEIGHTS.row,
    }));
  const allCallbacks = allRows(callbacks.length);
  return [
    {
      id: 'host',
      title: 'Host',
      tracks: [{ kind: 'calls', slices: slicesOf(main, calls.start, calls.end), height: HEIGHTS.row + 2 }],
    },
    {
      id: 'callbacks',
      title: 'Callbacks',
      tracks: [...stack('callbacks', allCallbacks, callbacks), ...stack('calls', nested, calls)],
    },
  ];
}

function hostQueueLane(trace: Trace, queue: number, rows: Int32Array, flushes: Int32Array): Lane {
  const barriers = rows.filter((row) => kindOf(trace, row) === 'barrier');
  const title = queueName(trace, queue);
  return {
    id: `queue ${title}`,
    title,
    subtitle: `${trace.queues[queue].outOfOrder ? 'out-of-order' : 'in-order'} queue`,
    tracks: [
      { kind: 'flushes', slices: slicesOf(flushes, trace.flushes.time), height: HEIGHTS.flushes },
      ...lifeTracks(trace, rows, counted(rows.length, 'command'), 1),
    ],
    walls: slicesOf(barriers, trace.commands.completed),
  };
}

function deviceQueueLanes(trace: Trace, queue: number, rows: Int32Array): Lane[] {
  const title = queueName(trace, queue);
  const tracks = lifeTracks(trace, rows, counted(rows.length, 'child', 'children'), 1);
  const refused = refusedCaption(trace, queue, rows.length);
  if (refused) tracks.unshift({ kind: 'refused', caption: refused, height: HEIGHTS.row });
  return [{ id: `queue ${title}`, title, subtitle: 'device queue', tracks }, fillLane(trace, queue, rows)];
}

/** The trace knows who was refused, not by which queue, so the first queue of a device speaks for all of them. */
function refusedCaption({ commands, queues }: Trace, queue: number, accepted: number): string {
  const { device } = queues[queue];
  const siblings = queues.filter((other) => other.capacityBytes !== undefined && other.device === device);
  if (siblings[0] !== queues[queue]) return '';
  let refused = 0;
  for (let row = 0; row < commands.length; row++) {
    if (commands.refused[row] > 0 && queues[commands.queue[row]].device === device)
      refused += commands.refused[row];
  }
  if (refused === 0) return '';
  const context = siblings.length > 1 ? ' on this device' : `, ${formatCount(accepted)} accepted`;
  return `${counted(refused, 'enqueue')} refused${context}`;
}

function fillLane(trace: Trace, queue: number, rows: Int32Array): Lane {
  const title = queueName(trace, queue);
  const level = deviceQueueFill(trace, rows);
  const capacity = trace.queues[queue].capacityBytes;
  const track: Track = { kind: 'level', level, capacity, format: formatBytes, height: HEIGHTS.level };
  return { id: `fill ${title}`, title: 'Fill level', subtitle: title, tracks: level.peak > 0 ? [track] : [] };
}

function eventLane(trace: Trace, userEvents: Int32Array): Lane {
  const { commands, dependencies } = trace;
  const listed = new Uint8Array(commands.length);
  for (let row = 0; row < dependencies.length; row++) {
    if (DEPENDENCY_KINDS[dependencies.kind[row]] === 'wait-list') listed[dependencies.prerequisite[row]] = 1;
  }
  const held = rowsWhere(
    commands.length,
    (row) =>
      commands.queue[row] !== NONE &&
      commands.parent[row] === NONE &&
      (commands.name[row] !== NONE || listed[row] === 1),
  );
  const tracks = lifeTracks(trace, userEvents, counted(userEvents.length, 'user event'), 0);
  // Events take turns on the tracks, so that those completing close together keep their names.
  const { rows } = slicesOf(held, commands.completed);
  const count = Math.ceil(rows.length / EVENTS_A_TRACK);
  const never = rows.filter((row) => commands.completed[row] === NEVER).length;
  const turns = Math.min(EVENT_TRACKS, Math.max(count, never));
  for (let turn = 0; turn < turns; turn++) {
    const slices = slicesOf(
      rows.filter((_, index) => index % turns === turn),
      commands.completed,
    );
    tracks.push({ kind: 'events', slices, height: HEIGHTS.event });
  }
  return { id: 'events', title: 'Events', tracks };
}

function pendingLane(trace: Trace): Lane {
  const level = pendingCommands(trace);
  const track: Track = { kind: 'level', level, format: formatCount, height: HEIGHTS.level };
  return { id: 'pending', title: 'Pending', subtitle: 'commands', tracks: level.peak > 0 ? [track] : [] };
}

function deviceLanes({ commands, groups, barriers, queues, devices }: Trace): Lane[] {
  return devices.flatMap(({ copyEngines, computeUnits }, device) => {
    const isHere = (command: number): boolean => queues[commands.queue[command]].device === device;
    const engines = groupRows(commands.length, copyEngines, (row) =>
      commands.engine[row] !== NONE && isHere(row) ? commands.engine[row] : NONE,
    ).filter((rows) => rows.length > 0);
    const units = groupRows(groups.length, computeUnits, (row) =>
      isHere(groups.command[row]) ? groups.unit[row] : NONE,
    ).filter((rows) => rows.length > 0);
    const barriersOfUnit = groupRows(barriers.length, computeUnits, (row) =>
      isHere(groups.command[barriers.group[row]]) ? groups.unit[barriers.group[row]] : NONE,
    );
    const unitHeight = Math.max(
      HEIGHTS.leastUnit,
      Math.min(HEIGHTS.row, Math.floor(HEIGHTS.allUnits / units.length)),
    );
    const subtitle = (used: number, all: number): string =>
      `${devices.length > 1 ? `device ${device}: ` : ''}${used} of ${all} used`;
    return [
      {
        id: `engines ${device}`,
        title: 'Copy engines',
        shortTitle: 'Copy',
        subtitle: subtitle(engines.length, copyEngines),
        tracks: engines.map((rows): Track => {
          return {
            kind: 'transfers',
            slices: slicesOf(rows, commands.started, commands.ended),
            height: HEIGHTS.row,
          };
        }),
      },
      {
        id: `units ${device}`,
        title: 'Compute units',
        shortTitle: 'Compute',
        subtitle: subtitle(units.length, computeUnits),
        tracks: units.map((rows): Track => {
          return {
            kind: 'groups',
            slices: slicesOf(rows, groups.start, groups.end),
            barriers: slicesOf(barriersOfUnit[groups.unit[rows[0]]], barriers.time),
            height: unitHeight,
          };
        }),
      },
    ];
  });
}

function lifeTracks(trace: Trace, rows: Int32Array, caption: string, leastTracks: 0 | 1): Track[] {
  const { queued, completed } = trace.commands;
  const packed = pack(rows, queued, completed, ROWS.thin);
  if (!packed) {
    const last = lastToComplete(trace, rows);
    return [
      { kind: 'density', rows, level: countOpen(rows, queued, completed), caption, height: HEIGHTS.row },
      {
        kind: 'pinned',
        command: last,
        remark: completed[last] === NEVER ? 'unfinished' : 'last to finish',
        height: HEIGHTS.row,
      },
    ];
  }
  if (packed.length < leastTracks) packed.push(slicesOf([], queued, completed));
  const height = packed.length > ROWS.labelled ? HEIGHTS.thinRow : HEIGHTS.row;
  return packed.map((slices) => ({ kind: 'lives', slices, height }));
}

function locateCommands({ commands }: Trace, lanes: Lane[]): Omit<Lanes, 'lanes'> {
  const [laneOf, trackOf] = [new Int32Array(commands.length), new Uint8Array(commands.length)];
  lanes.forEach(({ tracks }, lane) =>
    tracks.forEach((track, index) => {
      const rows = track.kind === 'lives' ? track.slices.rows : track.kind === 'density' ? track.rows : [];
      for (let at = 0; at < rows.length; at++) {
        laneOf[rows[at]] = lane;
        trackOf[rows[at]] = index;
      }
    }),
  );
  const firstChild = new Int32Array(commands.length).fill(NONE);
  for (let row = commands.length - 1; row >= 0; row--) {
    if (commands.parent[row] !== NONE && commands.queue[row] !== NONE) firstChild[commands.parent[row]] = row;
  }
  return { laneOf, trackOf, firstChild };
}

/** Queues made by one line of a loop share a name. */
function withDistinctIds(lanes: Lane[]): Lane[] {
  const seen = new Map<string, number>();
  return lanes.map((lane) => {
    const before = seen.get(lane.id) ?? 0;
    seen.set(lane.id, before + 1);
    return before === 0 ? lane : { ...lane, id: `${lane.id} #${before}` };
  });
}
