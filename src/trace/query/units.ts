// Durations and counts as people read them, the same in every locale.

import { NEVER } from '../table.ts';

const TIME_UNITS = [
  { name: 's', nanoseconds: 1e9 },
  { name: 'ms', nanoseconds: 1e6 },
  { name: 'µs', nanoseconds: 1e3 },
  { name: 'ns', nanoseconds: 1 },
];

/** Three significant digits, or as many more as it takes to show a change of `resolution` nanoseconds. */
export function formatTime(nanoseconds: number, resolution = NEVER): string {
  if (nanoseconds === NEVER) return 'never';
  const unit = TIME_UNITS.find((candidate) => nanoseconds >= candidate.nanoseconds) ?? TIME_UNITS[3];
  const value = nanoseconds / unit.nanoseconds;
  const usual = value < 10 ? 2 : value < 100 ? 1 : 0;
  const needed = Math.ceil(Math.log10(unit.nanoseconds / Math.max(1, resolution)));
  return `${Number(value.toFixed(Math.max(usual, needed)))} ${unit.name}`;
}

/** Not through Intl, whose first use alone takes most of a frame. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 child", "57,344 children". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const [size, unit] = bytes < 2 ** 20 ? [2 ** 10, 'KiB'] : [2 ** 20, 'MiB'];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}
