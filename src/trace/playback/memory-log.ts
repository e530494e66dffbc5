// Every write to memory in a stretch of a run, in order. A replay records it on request: see engine/playback.

import type { Location } from '../location.ts';
import type { Ranges } from '../ranges.ts';
import type { Table } from '../table.ts';

/** The bytes of each type that memory can be shown as. */
export const SCALAR_BYTES = {
  char: 1,
  uchar: 1,
  short: 2,
  ushort: 2,
  int: 4,
  uint: 4,
  long: 8,
  ulong: 8,
  half: 2,
  float: 4,
  double: 8,
} as const;
export type Scalar = keyof typeof SCALAR_BYTES;

export interface Format {
  scalar: Scalar;
  /** Scalars in one element: a vector's, a pixel's or a work-item's. */
  lanes: number;
  /** Elements in a row, and rows in a slice. */
  width?: number;
  height?: number;
  /** For a picture: what each lane holds, as in `bgra`. */
  channels?: string;
}

/** A memory object with its sub-buffers, or a host array or mapping that OpenCL has used. */
export interface Block {
  kind: 'buffer' | 'image' | 'svm' | 'array' | 'mapping';
  name: string;
  size: number;
  /** When it was freed or unmapped. */
  deleted: number;
  /** From an image's format, or the first kernel that was given it. */
  format?: Format;
  /** Bytes that two unordered accesses share, at any time in the run. */
  racing: Ranges;
}

/** The host's bytes are a copy of the device's, or their source. */
export interface Pairing {
  host: number;
  device: number;
  /** From an offset on the device to the same byte's on the host. */
  shift: number;
  /** Offsets on the device. Empty if the two sides have different pitches. */
  ranges: Ranges;
  /** The times at which a call paired them, in order. */
  times: number[];
  /** Through a mapping, CL_MEM_USE_HOST_PTR or SVM, so that the host's writes are meant for the device too. */
  shared: boolean;
}

export const WRITE_SOURCES = [
  /** Before the recorded stretch. */
  'earlier',
  /** What a host array held when OpenCL first met it. */
  'given',
  /** The host's own code, some time after `call`. */
  'host',
  /** The call that created the object or the mapping. */
  'creation',
  'transfer',
  'kernel',
] as const;
export type WriteSource = (typeof WRITE_SOURCES)[number];

export const MEMORY_SCHEMAS = {
  /** `source` indexes WRITE_SOURCES. `groupRow` is a row of the trace's groups, which may stand for several. */
  writes: {
    time: Float64Array,
    source: Uint8Array,
    command: Int32Array,
    groupRow: Int32Array,
    group: Int32Array,
    call: Int32Array,
  },
  /** The runs of bytes of each write. `data` is an offset in the log's, or NONE for undefined bytes. */
  pieces: {
    write: Int32Array,
    block: Int32Array,
    offset: Int32Array,
    size: Int32Array,
    data: Int32Array,
    location: Int32Array,
  },
} as const;

export interface MemoryLog {
  blocks: Block[];
  pairings: Pairing[];
  writes: Table<typeof MEMORY_SCHEMAS.writes>;
  pieces: Table<typeof MEMORY_SCHEMAS.pieces>;
  data: Uint8Array;
  /** The lines of kernels that wrote. */
  locations: Location[];
  /** It holds the times from `from`, up to but not including `until`. */
  from: number;
  until: number;
  /** From this time on, the host's own writes show only once a command uses the array. */
  hostUnwatched: number;
  /** The run had more blocks than a log keeps. */
  omitsBlocks: boolean;
  /** Of the replay, which must be the run on show. */
  digest: string;
}

export function isOnHost({ kind }: Block): boolean {
  return kind === 'array' || kind === 'mapping';
}
