// The lanes of each device's copy engines and compute units.

import { deviceOf } from '../../../trace/query/commands.ts';
import { groupRows } from '../../../trace/query/rows.ts';
import { NONE } from '../../../trace/table.ts';
import type { Trace } from '../../../trace/trace.ts';
import { HEIGHTS, type Lane, type Track } from './lane.ts';
import { slicesOf } from './slices.ts';

export function deviceLanes(trace: Trace): Lane[] {
  return trace.devices.flatMap((_, device) => [engineLane(trace, device), unitLane(trace, device)]);
}

function engineLane(trace: Trace, device: number): Lane {
  const { engine, started, ended, length } = trace.commands;
  const { copyEngines } = trace.devices[device];
  const engineOf = (row: number): number =>
    engine[row] !== NONE && deviceOf(trace, row) === device ? engine[row] : NONE;
  const tracks = groupRows(length, copyEngines, engineOf)
    .filter((rows) => rows.length > 0)
    .map((rows): Track => ({
      kind: 'transfers',
      slices: slicesOf(rows, started, ended),
      height: HEIGHTS.row,
    }));
  const subtitle = describeUse(trace, device, tracks.length, copyEngines);
  return { id: `engines ${device}`, title: 'Copy engines', shortTitle: 'Copy', subtitle, tracks };
}

function unitLane(trace: Trace, device: number): Lane {
  const { groups, barriers, devices } = trace;
  const { computeUnits } = devices[device];
  const unitOf = (row: number): number =>
    deviceOf(trace, groups.command[row]) === device ? groups.unit[row] : NONE;
  const units = groupRows(groups.length, computeUnits, unitOf).filter((rows) => rows.length > 0);
  const barriersOfUnit = groupRows(barriers.length, computeUnits, (row) => unitOf(barriers.group[row]));
  const height = Math.max(
    HEIGHTS.leastUnit,
    Math.min(HEIGHTS.row, Math.floor(HEIGHTS.allUnits / units.length)),
  );
  const tracks = units.map((rows): Track => ({
    kind: 'groups',
    slices: slicesOf(rows, groups.start, groups.end),
    barriers: slicesOf(barriersOfUnit[groups.unit[rows[0]]], barriers.time),
    height,
  }));
  const subtitle = describeUse(trace, device, tracks.length, computeUnits);
  return { id: `units ${device}`, title: 'Compute units', shortTitle: 'Compute', subtitle, tracks };
}

function describeUse({ devices }: Trace, device: number, used: number, all: number): string {
  return `${devices.length > 1 ? `device ${device}: ` : ''}${used} of ${all} used`;
}
