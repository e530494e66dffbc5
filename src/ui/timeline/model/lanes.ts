// Decides which lanes a run has and what goes on each of their tracks. Nothing here knows the zoom or the theme.

import { deviceOf } from '../../../trace/query/commands.ts';
import { countOpen, deviceQueueFill, pendingCommands } from '../../../trace/query/levels.ts';
import { kindOf, queueName } from '../../../trace/query/names.ts';
import { lastToComplete } from '../../../trace/query/relatives.ts';
import { allRows, groupRows, rowsWhere } from '../../../trace/query/rows.ts';
import { counted, formatBytes, formatCount } from '../../../trace/query/units.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import { DEPENDENCY_KINDS, type Trace } from '../../../trace/trace.ts';
import { deviceLanes } from './device-lanes.ts';
import { HEIGHTS, type Lane, type Lanes, type SliceTrackKind, type Track } from './lane.ts';
import { pack, slicesOf } from './slices.ts';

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
function refusedCaption(trace: Trace, queue: number, accepted: number): string {
  const { commands, queues } = trace;
  const { device } = queues[queue];
  const siblings = queues.filter((other) => other.capacityBytes !== undefined && other.device === device);
  if (siblings[0] !== queues[queue]) return '';
  let refused = 0;
  for (let row = 0; row < commands.length; row++) {
    if (commands.refused[row] > 0 && deviceOf(trace, row) === device) refused += commands.refused[row];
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
