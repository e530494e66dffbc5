// Columnar tables: a million rows cost a few typed arrays, and cross to the page without being walked.

type ColumnType = Float64ArrayConstructor | Int32ArrayConstructor | Uint8ArrayConstructor;
export type Schema = Record<string, ColumnType>;
export type Columns<S extends Schema> = { [Name in keyof S]: InstanceType<S[Name]> };
export type Table<S extends Schema> = Columns<S> & { length: number };

/** A time that the run never reached. It compares as later than any other. */
export const NEVER = Infinity;
/** An empty reference to a row or a string. */
export const NONE = -1;

const FIRST_CAPACITY = 128;
/** Keeps the largest table well below what a browser allows one buffer. */
const MOST_GROWTH = 2 ** 22;
const BLANKED_AT_ONCE = 4096;

type Column = InstanceType<ColumnType>;

/** Float64 columns start as NEVER, Int32 columns as NONE and Uint8 columns as 0. */
export class TableBuilder<S extends Schema> {
  /** Replaced when the table grows, so read it anew after each `add`. */
  columns: Columns<S>;
  length = 0;
  private capacity = 0;
  /** The rows from here on have never been touched, and so take no memory yet. */
  private blanked = 0;

  constructor(private readonly schema: S) {
    this.columns = noRows(schema);
  }

  add(): number {
    if (this.length === this.blanked) this.blankMore();
    return this.length++;
  }

  /** The rows so far, as a copy. */
  snapshot(): Table<S> {
    return Object.assign(this.copy(this.length), { length: this.length });
  }

  /** The rows themselves, for when no more will be written. */
  finish(): Table<S> {
    const table: Record<string, unknown> = { ...noRows(this.schema), length: this.length };
    if (this.length > 0) for (const name in this.schema) table[name] = this.rowsOf(name);
    return table as Table<S>;
  }

  private blankMore(): void {
    if (this.blanked === this.capacity) {
      this.capacity += Math.min(3 * this.capacity, MOST_GROWTH) || FIRST_CAPACITY;
      this.columns = this.copy(this.capacity);
    }
    const start = this.blanked;
    this.blanked = Math.min(this.capacity, start + BLANKED_AT_ONCE);
    for (const column of Object.values<Column>(this.columns)) {
      if (column instanceof Uint8Array) continue;
      column.fill(column instanceof Float64Array ? NEVER : NONE, start, this.blanked);
    }
  }

  private copy(capacity: number): Columns<S> {
    const columns = allocate(this.schema, capacity);
    if (this.length > 0) for (const name in columns) columns[name].set(this.rowsOf(name));
    return columns;
  }

  private rowsOf(name: string): Column {
    return this.columns[name].subarray(0, this.length);
  }
}

const EMPTY = new Map<Schema, unknown>();

/** A search makes thousands of runs, in which most tables stay empty. */
function noRows<S extends Schema>(schema: S): Columns<S> {
  if (!EMPTY.has(schema)) EMPTY.set(schema, allocate(schema, 0));
  return EMPTY.get(schema) as Columns<S>;
}

/** The columns share one buffer, since making a buffer costs more than a short run's rows do. */
function allocate<S extends Schema>(schema: S, rows: number): Columns<S> {
  const alignedRows = Math.ceil(rows / 8) * 8;
  const rowBytes = Object.values(schema).reduce((sum, type) => sum + type.BYTES_PER_ELEMENT, 0);
  const buffer = new ArrayBuffer(alignedRows * rowBytes);
  let offset = 0;
  const columns: Record<string, unknown> = { ...schema };
  for (const name in schema) {
    columns[name] = new schema[name](buffer, offset, rows);
    offset += alignedRows * schema[name].BYTES_PER_ELEMENT;
  }
  return columns as Columns<S>;
}
