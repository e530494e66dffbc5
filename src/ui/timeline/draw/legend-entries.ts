// Every mark with its name, and whether a given run shows it.

import { isRace, type Finding } from '../../../trace/finding.ts';
import { copiedEarly, type State } from '../../../trace/query/life.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import {
  COMMAND_KINDS,
  DEPENDENCY_KINDS,
  FLUSH_CAUSES,
  type CommandKind,
  type FlushCause,
  type Trace,
} from '../../../trace/trace.ts';
import type { Lanes } from '../model/lane.ts';
import * as marks from './marks.ts';

interface Run {
  trace: Trace;
  lanes: Lanes;
  findings: readonly Finding[];
  hasCriticalPath: boolean;
}

export interface LegendEntry {
  name: string;
  meaning: string;
  draw: (pen: marks.Pen) => void;
  appears: (run: Run) => boolean;
}

export const SWATCH = { width: 18, height: 14 };
const [X, Y] = [SWATCH.width / 2, SWATCH.height / 2];
const BAR = { x0: 0, x1: SWATCH.width, y: Y, height: 10 };

const hasCommands = ({ trace }: Run): boolean => trace.commands.length > 0;
const hasKind =
  (kind: CommandKind) =>
  ({ trace }: Run) =>
    trace.commands.kind.includes(COMMAND_KINDS.indexOf(kind));

function state(name: State, meaning: string): LegendEntry {
  return {
    name,
    meaning,
    draw: (pen) => marks.STATE_MARKS[name](pen, BAR, pen.palette.kernel),
    appears: hasCommands,
  };
}

function flush(cause: FlushCause, name: string, meaning: string): LegendEntry {
  const appears = ({ trace }: Run): boolean => trace.flushes.cause.includes(FLUSH_CAUSES.indexOf(cause));
  return { name, meaning, draw: (pen) => marks.flushTriangle(pen, X, Y, cause), appears };
}

const ENTRIES: LegendEntry[] = [
  state('queued', 'Enqueued, but not yet flushed: it may never run'),
  state('submitted', 'Flushed, and waiting for its prerequisites'),
  state('ready', 'Its prerequisites are complete; it waits for the device'),
  state('running', 'Blue for a kernel, green for a transfer, purple for a map or unmap'),
  {
    ...state('ended', 'Its own work is done, but it is complete only when its children are'),
    name: 'children pending',
    appears: ({ trace }) => trace.commands.parent.some((parent) => parent !== NONE),
  },
  {
    name: 'blocked host',
    meaning: 'The host waits inside a call',
    draw: (pen) => marks.hatched(pen, BAR),
    appears: ({ trace }) => trace.calls.blocked.some((time) => time !== NEVER),
  },
  flush('explicit', 'clFlush', 'Tied to the commands that it submitted'),
  flush('implicit', 'implicit flush', 'A blocking call, a wait, clFinish or releasing the queue'),
  flush('driver', 'driver’s flush', 'The driver’s own choice, which no program may rely on'),
  {
    name: 'barrier',
    meaning: 'No later command of its queue passes it',
    draw: (pen) => marks.wall(pen, X, 0, SWATCH.height),
    appears: hasKind('barrier'),
  },
  {
    name: 'marker',
    meaning: 'Completes after what it waits for, and holds nothing back',
    draw: (pen) => marks.flag(pen, X - 3, Y, SWATCH.height),
    appears: hasKind('marker'),
  },
  {
    name: 'event',
    meaning: 'The moment at which it completes; hollow if it never does',
    draw: (pen) => marks.diamond(pen, X, Y, pen.palette.sync, true),
    appears: ({ lanes }) => lanes.lanes.some(({ id }) => id === 'events'),
  },
  {
    name: 'wait list',
    meaning: 'From an event to a command that lists it',
    draw: (pen) => marks.arrow(pen, [0, Y], [SWATCH.width, Y], pen.palette.muted),
    appears: ({ trace }) => trace.dependencies.kind.includes(DEPENDENCY_KINDS.indexOf('wait-list')),
  },
  {
    name: 'work-group barrier',
    meaning: 'All work-items of the group met here',
    draw(pen) {
      marks.solid(pen, BAR, pen.palette.kernel);
      marks.groupBarrier(pen, X, Y, BAR.height);
    },
    appears: ({ trace }) => trace.barriers.length > 0,
  },
  {
    name: 'bytes copied',
    meaning: 'The driver took the bytes here, before the transfer ran',
    draw: (pen) => marks.copyDot(pen, X, Y, pen.palette.mapping),
    appears: ({ trace }) => trace.commands.copied.some((_, row) => copiedEarly(trace, row)),
  },
  {
    name: 'failed',
    meaning: 'Ended with an error instead of completing',
    draw: (pen) => marks.cross(pen, X, Y),
    appears: ({ trace: { commands } }) =>
      commands.status.some((status, row) => status < 0 && commands.completed[row] !== NEVER),
  },
  {
    name: 'critical path',
    meaning: 'Under what the length of this run hung on',
    draw: (pen) => marks.criticalLine(pen, `M0 ${Y}H${SWATCH.width}`),
    appears: ({ hasCriticalPath }) => hasCriticalPath,
  },
  {
    name: 'race',
    meaning: 'Nothing orders the two accesses, whatever this run shows',
    draw: (pen) => marks.zigzag(pen, [-4, Y], [SWATCH.width + 4, Y]),
    appears: ({ findings }) => findings.some(isRace),
  },
  ...(['error', 'note'] as const).map((severity): LegendEntry => ({
    name: severity,
    meaning: 'Has a finding',
    draw: (pen) => marks.badge(pen, X, Y, severity === 'error'),
    appears: ({ findings }) =>
      findings.some(
        (finding) => finding.severity === severity && finding.commands.length > 0 && !isRace(finding),
      ),
  })),
];

export function legendEntries(run: Run): LegendEntry[] {
  return ENTRIES.filter((entry) => entry.appears(run));
}
