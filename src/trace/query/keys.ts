// Names commands and calls by source site and occurrence, so that a name still holds under another driver,
// another seed or a later release. Rows and times do not.
//
//   host.ts:12#0                   the first command that line 12 made
//   host.ts:12#0/7@kernel.cl:4#1   the second child that its work-item 7 enqueued on line 4
//   call/host.ts:13#0              the first call on line 13

import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';

/** A row that can be selected. */
export interface Subject {
  table: 'commands' | 'calls' | 'callbacks';
  row: number;
}

const PREFIXES = { calls: 'call', callbacks: 'callback' } as const;
const SEGMENT = /^(?:(\d+)@)?(.*)#(\d+)$/;

/** All that a key is made from, so that the runtime can name a command while the trace is still being built. */
export interface KeySource {
  sites: Trace['sites'];
  commands: Pick<Trace['commands'], 'parent' | 'workItem' | 'site' | 'occurrence'>;
}

export function commandKey(trace: KeySource, command: number): string {
  const { parent, workItem, site, occurrence } = trace.commands;
  const segments: string[] = [];
  for (let row = command; row !== NONE; row = parent[row]) {
    const enqueuer = parent[row] === NONE ? '' : `${workItem[row]}@`;
    segments.push(`${enqueuer}${siteKey(trace, site[row])}#${occurrence[row]}`);
  }
  return segments.reverse().join('/');
}

/** NONE if this run made no such command. */
export function commandOfKey(trace: Trace, key: string): number {
  const { parent, workItem, site, occurrence, length } = trace.commands;
  let ancestor = NONE;
  for (const segment of key.split('/')) {
    const match = SEGMENT.exec(segment);
    if (!match) return NONE;
    const [item, sites, nth] = [Number(match[1]), sitesOfKey(trace, match[2]), Number(match[3])];
    const matches = (row: number): boolean =>
      parent[row] === ancestor &&
      occurrence[row] === nth &&
      (ancestor === NONE || workItem[row] === item) &&
      sites.has(site[row]);
    // A child is created after its parent, so one pass over the rows serves the whole key.
    let row = ancestor + 1;
    while (row < length && !matches(row)) row++;
    if (row === length) return NONE;
    ancestor = row;
  }
  return ancestor;
}

export function subjectKey(trace: Trace, { table, row }: Subject): string {
  if (table === 'commands') return commandKey(trace, row);
  const { site } = trace[table];
  let occurrence = 0;
  for (let earlier = 0; earlier < row; earlier++) if (site[earlier] === site[row]) occurrence++;
  return `${PREFIXES[table]}/${siteKey(trace, site[row])}#${occurrence}`;
}

/** Null if this run has nothing of that name. */
export function subjectOfKey(trace: Trace, key: string): Subject | null {
  const table = (['calls', 'callbacks'] as const).find((name) => key.startsWith(`${PREFIXES[name]}/`));
  if (!table) {
    const row = commandOfKey(trace, key);
    return row === NONE ? null : { table: 'commands', row };
  }
  const match = SEGMENT.exec(key.slice(PREFIXES[table].length + 1));
  if (!match) return null;
  const sites = sitesOfKey(trace, match[2]);
  let toSkip = Number(match[3]);
  const row = trace[table].site.findIndex((site) => sites.has(site) && toSkip-- === 0);
  return row === NONE ? null : { table, row };
}

export function siteKey(trace: Pick<Trace, 'sites'>, site: number): string {
  if (site === NONE) return '';
  const { file, line, column } = trace.sites[site];
  return `${encodeURIComponent(file)}:${line}${column === undefined ? '' : `:${column}`}`;
}

function sitesOfKey(trace: Trace, key: string): Set<number> {
  return new Set([NONE, ...trace.sites.keys()].filter((site) => siteKey(trace, site) === key));
}
