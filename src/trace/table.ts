// Columnar tables: a million rows cost a few typed arrays, and cross to the page without being walked.

type ColumnType = Float64ArrayConstructor | Int32ArrayConstructor | Uint8ArrayConstructor;
export type Schema = Record<string, ColumnType>;
export type Columns<S extends Schema> = { [Name in keyof S]: InstanceType<S[Name]> };
export type Table<S extends Schema> = Columns<S> & { length: number };

/** A time that the run never reached. It compares as later than any other. */
export const NEVER = Infinity;
/** An empty reference to a row or a string. */
export const NONE = -1;

const BLANKED_AT_ONCE = 4096;

/** Float64 columns start as NEVER, Int32 columns as NONE and Uint8 columns as 0. */
export class TableBuilder<S extends Schema> {
  /** Replaced when the table grows, so read it anew after each `add`. */
  columns: Columns<S>;
  length = 0;
  private capacity = 8;
  /** The rows from here on have never been touched, and so take no memory yet. */
  private blanked = 0;

  constructor(private readonly schema: S) {
    this.columns = this.mapColumns((_, type) => new type(this.capacity));
  }

  add(): number {
    if (this.length === this.blanked) this.blankMore();
    return this.length++;
  }

  snapshot(): Table<S> {
    return { ...this.mapColumns((name) => this.columns[name].slice(0, this.length)), length: this.length };
  }

  private blankMore(): void {
    if (this.blanked === this.capacity) this.grow();
    const start = this.blanked;
    this.blanked = Math.min(this.capacity, start + BLANKED_AT_ONCE);
    for (const column of Object.values<InstanceType<ColumnType>>(this.columns)) {
      if (column instanceof Uint8Array) continue;
      column.fill(column instanceof Float64Array ? NEVER : NONE, start, this.blanked);
    }
  }

  private grow(): void {
    this.capacity *= 4;
    this.columns = this.mapColumns((name, type) => {
      const column = new type(this.capacity);
      column.set(this.columns[name]);
      return column;
    });
  }

  private mapColumns(make: (name: string, type: ColumnType) => InstanceType<ColumnType>): Columns<S> {
    const entries = Object.entries(this.schema).map(([name, type]) => [name, make(name, type)]);
    return Object.fromEntries(entries) as Columns<S>;
  }
}
