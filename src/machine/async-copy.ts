// Async copies (WG-5). The bytes move at once, but as the accesses of a unit of their own, which only a wait joins.

import type { Stop } from '../compiler/kernel.ts';
import { CELL, CONTROL, RECORD, TAINT } from '../compiler/layout.ts';
import { admit, perform, readWord } from './access.ts';
import { REACH } from './ordering.ts';
import { COPY_IDS, dateBack, FIRST_COPY } from './races.ts';
import type { GroupState } from './state.ts';
import { reportUndefined } from './taints.ts';
import { recallComputed } from './undefined-bits.ts';
import type { View } from './views.ts';

function operandsOf(group: GroupState, item: number, count: number): Int32Array {
  const start = (group.recordOf(item) + RECORD.exchange) >> 2;
  return group.heap.words.slice(start, start + count);
}

function cellsOf(group: GroupState, view: View | null, offset: number, size: number): [number, number] {
  if (view?.space !== 'local') return [0, 0];
  const cellAt = (byte: number): number =>
    group.block + view.cells + (Math.max(0, Math.min(byte, view.size)) >> view.region.shift) * CELL.size;
  return [cellAt(offset), cellAt(offset + size)];
}

export function startCopy(group: GroupState, items: number[], stop: Stop & { kind: 'async-copy' }): void {
  const { heap, launch } = group;
  const { read, write, location } = stop;
  const [toView, toOffset, fromView, fromOffset, count, toStride, fromStride, given] = operandsOf(
    group,
    items[0],
    8,
  );
  const who = FIRST_COPY + (group.copyCount++ % COPY_IDS);
  const event = given || group.copyCount;

  const [to, from] = [launch.views.at(toView), launch.views.at(fromView)];
  const cells =
    to?.space === 'local'
      ? cellsOf(group, to, toOffset, count * read.size)
      : cellsOf(group, from, fromOffset, count * read.size);
  (group.copies ??= new Map()).set(who, { event, location, cells });
  const [time, reach] = [group.lastTime, REACH.all];
  for (let i = 0; i < count >>> 0; i++) {
    const source = fromOffset + i * fromStride * read.size;
    const target = toOffset + i * toStride * read.size;
    if (!admit(group, items[0], read, from, source) || !admit(group, items[0], write, to, target)) break;
    const start = perform({ group, site: read, view: from, offset: source, who, time, reach }, false);
    const isUndefined = heap.words[CONTROL.readTaint >> 2] !== 0;
    if (isUndefined && recallComputed(group, start, 0))
      reportUndefined(group, items[0], TAINT.memory | TAINT.computed, 'result', location);
    const address = perform({ group, site: write, view: to, offset: target, who, time, reach }, isUndefined);
    for (let byte = 0; byte < read.size; byte++) heap.bytes[address + byte] = heap.bytes[start + byte];
    group.penalty++;
  }
  for (const item of items) heap.words[(group.recordOf(item) + RECORD.exchange) >> 2] = event;
}

export function awaitCopies(
  group: GroupState,
  [item]: number[],
  { read }: Stop & { kind: 'async-wait' },
): void {
  const [view, offset, count] = operandsOf(group, item, 3);
  for (let i = 0; i < count && group.copies?.size; i++) {
    const awaited = readWord(group, item, read, view, offset + i * read.size);
    for (const [who, { event, cells }] of group.copies) {
      if (event !== awaited) continue;
      group.copies.delete(who);
      dateBack(group, who, ...cells);
    }
    if (offset + i * read.size >= (group.launch.views.at(view)?.size ?? 0)) break;
  }
}

/** When the group ends. */
export function reportUnawaitedCopies(group: GroupState): void {
  if (!group.copies) return;
  for (const { location } of group.copies.values()) {
    group.report('unawaited-copy', location.line, location, 0, () => ({ kind: 'unawaited-copy' }));
  }
}
