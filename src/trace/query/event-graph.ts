// Happens-before, small enough to draw: commands, callbacks and the host's waits, with the repeats of a line as one node.
//
// Calls that wait for nothing are left out, and their edges start at the thread's last wait instead.

import { bisectRight } from 'd3-array';
import { isRace, type Finding } from '../finding.ts';
import type { Location } from '../location.ts';
import { completionOf, Moments, startOf, type EdgeKind, type Moment } from '../moments.ts';
import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import type { Subject } from './keys.ts';
import { promiseOfWait, PROMISES, type Promised } from './promises.ts';

export type GraphNode =
  /** A parent has a second node, for its completion, since that follows its children. */
  | { kind: 'subjects' | 'completions'; table: Subject['table']; rows: number[] }
  /** The host's own side of a race. */
  | { kind: 'access'; location: Location | undefined; time: number };

export interface GraphEdge extends Promised {
  from: number;
  to: number;
  /** How many edges of the run it stands for. */
  count: number;
  /** It orders only the start of `from`. */
  partial?: boolean;
  /** Set on the edge that a race lacks. */
  race?: Finding;
}

export interface EventGraph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** Nodes past the limit, which are the latest to begin. */
  omitted: number;
}

/** A line's commands stay apart if they are this few, and the graph then has no more than `roomy` nodes. */
const LIMITS = { apart: 6, roomy: 40, nodes: 120, edges: 200 };
const FROM_HOST: ReadonlySet<EdgeKind> = new Set(['enqueue', 'set', 'registered', 'program-order']);

export function eventGraph(trace: Trace, findings: readonly Finding[]): EventGraph {
  const moments = new Moments(trace);
  const anchors = anchorsOf(trace, moments);
  const { nodes, nodeOf } = collapse(trace, moments, anchors);
  let shown = LIMITS.nodes;
  const edges = new Map<string, GraphEdge>();
  const nodeAt = (moment: Moment): number => {
    const node = anchors[moment] === NONE ? NONE : nodeOf[anchors[moment]];
    return node < shown ? node : NONE;
  };
  const add = (from: number, to: number, rest: Omit<GraphEdge, 'from' | 'to' | 'count'>): void => {
    if (from === NONE || to === NONE) return;
    const key = `${from} ${to} ${rest.race ? 'race' : rest.rule}`;
    if (!edges.has(key)) edges.set(key, { from, to, count: 0, ...rest });
    edges.get(key)!.count++;
  };
  const leaving = (from: Moment, kind: keyof typeof PROMISES): Promised => {
    const blocking = moments.callAt(from) === NONE ? NONE : moments.commandAt(anchors[from]);
    return blocking === NONE ? PROMISES[kind] : promiseOfWait(trace, trace.commands.call[blocking]);
  };

  const isImplied = impliedEdges(moments, anchors);
  const coveredIn = coveredWaits(trace);
  moments.forEachEdge({}, (from, to, kind) => {
    if (kind === 'host-wait' && coveredIn[moments.commandAt(from)] === moments.callAt(to)) return;
    if (anchors[from] === anchors[to] || kind === 'life') return;
    if (FROM_HOST.has(kind) && isImplied(from, to)) return;
    if (kind === 'program-order' && moments.callAt(anchors[to]) === NONE) return;
    const promised = kind === 'host-wait' ? promiseOfWait(trace, moments.callAt(to)) : leaving(from, kind);
    add(nodeAt(from), nodeAt(to), { ...promised, partial: kind === 'NO_WAIT' });
  });

  // Nodes go rather than edges, since a missing arrow would claim that two commands are unordered.
  const lastNodes = [...edges.values()].map(({ from, to }) => Math.max(from, to)).sort((a, b) => a - b);
  shown = lastNodes[LIMITS.edges] ?? shown;
  for (const [key, { from, to }] of edges) if (Math.max(from, to) >= shown) edges.delete(key);
  const omitted = nodes.splice(shown).length;

  for (const race of findings.filter(isRace).slice(0, LIMITS.roomy)) {
    const { commands, hostTime, locations } = race;
    const missing = { label: 'missing: race', rule: race.rule ?? '', race };
    if (hostTime === undefined) {
      const [first, second] = commands.slice(0, 2).sort((a, b) => a - b);
      add(nodeAt(startOf(first)), nodeAt(startOf(second)), missing);
      continue;
    }
    if (nodeAt(completionOf(commands[0])) === NONE) continue;
    const access = nodes.push({ kind: 'access', location: locations[0], time: hostTime }) - 1;
    const before = momentOfHostAt(trace, moments, hostTime);
    if (before !== NONE && anchors[before] !== NONE)
      add(nodeAt(before), access, leaving(before, 'program-order'));
    add(nodeAt(completionOf(commands[0])), access, missing);
  }
  return { nodes, edges: [...edges.values()], omitted };
}

/** For each moment, the one that stands for it in the graph, or NONE before a thread's first wait. */
function anchorsOf({ commands }: Trace, moments: Moments): Int32Array {
  const anchors = new Int32Array(moments.count).fill(NONE);
  moments.forEachEdge({}, (from, to, kind) => {
    if (kind === 'children' || kind === 'handoff' || kind === 'registered') anchors[to] = to;
    if (kind !== 'host-wait') return;
    // A blocking transfer and its call are one node.
    const command = moments.commandAt(from);
    const isOwn = anchors[to] === NONE && commands.call[command] === moments.callAt(to);
    anchors[to] = isOwn ? startOf(command) : to;
  });
  for (let row = 0; row < commands.length; row++) anchors[startOf(row)] = startOf(row);
  moments.forEachEdge({}, (from, to, kind) => {
    if ((kind === 'life' || kind === 'program-order') && anchors[to] === NONE) anchors[to] = anchors[from];
  });
  return anchors;
}

/** An edge from the host says nothing new if its target already waits for something that follows the same wait. */
function impliedEdges(moments: Moments, anchors: Int32Array): (from: Moment, to: Moment) => boolean {
  const hostBefore = new Int32Array(moments.count).fill(NONE);
  const implied = new Uint8Array(moments.count);
  moments.forEachEdge({}, (from, to, kind) => {
    if (FROM_HOST.has(kind) && anchors[to] === to) hostBefore[to] = anchors[from];
  });
  moments.forEachEdge({}, (from, to, kind) => {
    const command = moments.commandAt(from);
    if (kind === 'life' || command === NONE || hostBefore[to] === NONE) return;
    if (hostBefore[to] === startOf(command) || hostBefore[to] === hostBefore[startOf(command)])
      implied[to] = 1;
  });
  return (from, to) => implied[to] === 1 && hostBefore[to] === anchors[from];
}

/** By command: a clFinish that also waits for one of its dependents, and so needs no edge from it. */
function coveredWaits({ commands, calls, waits, dependencies }: Trace): Int32Array {
  const [finish, covered] = [0, 1].map(() => new Int32Array(commands.length).fill(NONE));
  for (let row = waits.length - 1; row >= 0; row--)
    if (calls.waitedQueue[waits.call[row]] !== NONE) finish[waits.command[row]] = waits.call[row];
  for (let row = 0; row < dependencies.length; row++) {
    const prerequisite = dependencies.prerequisite[row];
    if (finish[prerequisite] === finish[dependencies.command[row]])
      covered[prerequisite] = finish[prerequisite];
  }
  return covered;
}

function collapse(
  trace: Trace,
  moments: Moments,
  anchors: Int32Array,
): { nodes: GraphNode[]; nodeOf: Int32Array } {
  const { commands } = trace;
  type Line = Exclude<GraphNode, { kind: 'access' }> & { moments: Moment[] };
  const lines = new Map<string, Line>();
  const join = (moment: Moment, kind: Line['kind'], table: Subject['table'], row: number, key = ''): void => {
    if (anchors[moment] !== moment) return;
    const name = `${kind} ${table} ${trace[table].site[row]} ${key}`;
    if (!lines.has(name)) lines.set(name, { kind, table, rows: [], moments: [] });
    lines.get(name)!.rows.push(row);
    lines.get(name)!.moments.push(moment);
  };
  for (let row = 0; row < commands.length; row++) {
    const key = `${commands.kind[row]} ${commands.queue[row]} ${commands.kernel[row]}`;
    join(startOf(row), 'subjects', 'commands', row, key);
    join(completionOf(row), 'completions', 'commands', row, key);
  }
  for (let row = 0; row < trace.calls.length; row++)
    join(moments.returnOf(row), 'subjects', 'calls', row, String(trace.calls.name[row]));
  for (let row = 0; row < trace.callbacks.length; row++)
    join(moments.callbackStart(row), 'subjects', 'callbacks', row);

  const whole = [...lines.values()];
  const parted = whole.flatMap((line) =>
    line.rows.length > LIMITS.apart
      ? [line]
      : line.rows.map((row, index) => ({ ...line, rows: [row], moments: [line.moments[index]] })),
  );
  const beginning = ({ table, rows }: Line): number =>
    (table === 'commands' ? commands.queued : trace[table].start)[rows[0]];
  const nodeOf = new Int32Array(moments.count);
  const nodes = (parted.length <= LIMITS.roomy ? parted : whole)
    .sort((a, b) => beginning(a) - beginning(b))
    .map(({ moments: members, ...node }, index) => {
      for (const moment of members) nodeOf[moment] = index;
      return node;
    });
  return { nodes, nodeOf };
}

/** The start of the callback that is running then, or else the main thread's last return. */
function momentOfHostAt({ calls, callbacks }: Trace, moments: Moments, time: number): Moment {
  const callback = bisectRight(callbacks.start, time) - 1;
  if (callbacks.end[callback] >= time) return moments.callbackStart(callback);
  let call = bisectRight(calls.start, time) - 1;
  while (call >= 0 && (calls.callback[call] !== NONE || calls.end[call] > time)) call--;
  return call === NONE ? NONE : moments.returnOf(call);
}
