// Where emitted code and the machine keep what they share in WebAssembly memory. Offsets are in bytes.

/** Fixed addresses. The bytes before them stay zero: they are the view of a null pointer. */
export const CONTROL = {
  /** An i64: the loop steps left in its high half, the operations done in its low half. */
  budget: 128,
  /** Two i64s, a stop's index below its key: where the last work-item stopped, and where all before it did. */
  lastStop: 136,
  firstStop: 144,
  /** The ITEM that is running, or ran last. */
  item: 152,
  /** After a read that the machine located: its taint, or for a vector, -1 if any lane has one. */
  readTaint: 156,
  /** How often an atomic has changed memory. */
  changes: 160,
  /** A forbidden read is sent to `zeros`, and a forbidden write to `sink`. */
  zeros: 256,
  sink: 384,
  /** Eight bytes for each operand that a call of the machine has no room for, and for each taint of a vector. */
  operands: 512,
  mostOperands: 64,
  /** Arguments of printf and captures of a block, on their way to the machine. */
  staging: 1024,
  end: 65_536,
} as const;

/** Triples hold three i32s. The kernel's arguments follow the header, and its VIEWs follow those. */
export const LAUNCH = {
  dimensions: 0,
  globalOffset: 4,
  globalSize: 16,
  enqueuedLocalSize: 28,
  groupCount: 40,
  subGroupSize: 52,
  /** The library's tables and scratch space. */
  workspace: 56,
  /** One more than the index of an access at which the order of atomics came to matter. */
  orderSensitive: 60,
  size: 64,
} as const;

/** Local memory and its CELLs follow the header. Stamps are i64s. */
export const GROUP = {
  id: 0,
  localSize: 12,
  firstGlobalId: 24,
  records: 36,
  /** The group's stamps lie in the `stampSpan` from `firstStamp`. */
  firstStamp: 40,
  stampSpan: 48,
  stamp: 56,
  /** A barrier has ordered the group's stamps below these before all that follows. */
  localFence: 64,
  globalFence: 72,
  /** The OWNER word of its first work-item. */
  owner: 80,
  size: 96,
} as const;

/** An entry of the table that lists a group's work-items in running order. Its fields are u16s. */
export const ITEM = { localId: 0, linearId: 6, size: 8 } as const;

/** A work-item's own state. After the header: private memory, a flag per undefined byte of it, saved registers. */
export const RECORD = {
  /** Its current stamp, where atomics or sub-group barriers can order single work-items. */
  stamp: 0,
  /** Operands and the result of the built-in at which it has stopped. */
  exchange: 8,
  size: 40,
} as const;

/** What a pointer may reach. In registers, a pointer is the address of a view and an offset from its start. */
export const VIEW = {
  /** Absolute for global memory; from the GROUP for local memory; from the RECORD for private memory. */
  data: 0,
  /** How many granules may be read, and how many written. */
  readable: 4,
  writable: 8,
  /** The table of PAGEs for global memory; the CELLs, from the GROUP, for local memory. */
  shadow: 12,
  /** What the program sees when it looks at the pointer. */
  address: 16,
  bytes: 20,
  /** The nine i32s of `__image_info`. */
  image: 24,
  /** The bits that may be set in a variable's address on a real device. 0 for a buffer, which suits any type. */
  looseBits: 60,
  size: 64,
} as const;

/** The shadow of 256 granules of global memory during one launch: a byte each in four planes, then a CELL each. */
export const PAGE = {
  shift: 8,
  granules: 256,
  planes: { read: 0, write: 256, 'atomic-read': 512, 'atomic-write': 768 },
  cells: 1024,
  /** Without atomics there are two planes. OWNERs come with a third, for the mark of a reader other than the first. */
  otherReaders: 512,
  owners: 768,
  sizes: { none: 512, owners: 1792, stamps: 5120 },
} as const;

/** A plane holds 0, or a mark that tells which of a region's lines touched the granule. The write plane has two more values. */
export const MARK = { lines: 253, undefined: 254, writtenUndefined: 255 } as const;

/**
 * Where nothing in a kernel can order two work-items, a granule needs only a word that says who touched it first,
 * and its marks. The word's low bits count barriers, which order nothing here but tell a wrong fence flag.
 */
export const OWNER = { size: 4, phases: 4, shared: 1 << 31 } as const;

/** Two stamps: the last plain write, and the first of the reads or atomics since, which all have one tag. */
export const CELL = { writer: 0, sharer: 8, size: 16 } as const;

/**
 * A stamp's high word is a time, from a range that belongs to one work-group. Its low word holds a mark, a tag and
 * one more than the linear local id. A stamp with a flag in its high word fails every test that emitted code makes.
 */
export const STAMP = {
  markMask: 0xff,
  /** With `shared` or `manyGroups`: the mark of one of the others. */
  otherMarkShift: 8,
  tagShift: 16,
  tagMask: 0xf_0000,
  /** Other work-items of the group have done the same. */
  shared: 0x10_0000,
  itemShift: 21,
  timeMask: 0x3fff_ffff,
  /** On a sharer: so have other groups. */
  manyGroups: 1 << 31,
  /** On a writer in local memory: some of the bytes are undefined. */
  partlyUndefined: 1 << 30,
} as const;

/** One call of a routine: its arguments' bits as i64s, and its result. A table has one for each value of a hash. */
export const MEMO = { first: 0, second: 8, result: 16, isSet: 24, size: 32, hashBits: 8 } as const;

/** Accesses with one tag commute, except those tagged `ordered`. */
export const TAG = {
  plain: 0,
  load: 1,
  add: 2,
  and: 3,
  or: 4,
  xor: 5,
  min_s: 6,
  max_s: 7,
  min_u: 8,
  max_u: 9,
  ordered: 10,
  /** Stores of one constant, as when many work-items raise or clear a flag. */
  'store 0': 11,
  'store 1': 12,
  'store -1': 13,
} as const;

/** Every byte of undefined memory. */
export const UNDEFINED_BYTE = 0xcd;

/** SVM lies below `buffers`, at the host's addresses. */
export const ADDRESSES = { buffers: 0x8000_0000, variables: 0xe000_0000, gap: 4096 } as const;

/**
 * A taint is 0 for a defined value. Otherwise its lowest set bit tells the origin: `memory`, or from `firstVariable`
 * on, a variable (the last bit stands for all past `variables`). `mask` holds the machine's number for the bits that
 * are undefined, or 0 for all. Arithmetic spreads a taint upwards, which makes it negative, `computed`, and of all bits.
 */
export const TAINT = {
  memory: 1,
  firstVariable: 1,
  variables: 10,
  maskShift: 12,
  mask: 0x3fff_f000,
  computed: 1 << 30,
} as const;
