import { TableBuilder } from './table.ts';
import { SCHEMAS, type Tables, type Trace } from './trace.ts';

/** The trace of a program that never started. */
export function emptyTrace(): Trace {
  const tables = Object.entries(SCHEMAS).map(([name, schema]) => [name, new TableBuilder(schema).snapshot()]);
  return {
    ...(Object.fromEntries(tables) as Tables),
    strings: [],
    sites: [],
    devices: [],
    queues: [],
    hostEnd: 0,
    end: 0,
  };
}
