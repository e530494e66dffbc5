// Columnar tables: a million rows cost a few typed arrays, and cross to the page without being walked.

type ColumnType = Float64ArrayConstructor | Int32ArrayConstructor | Uint8ArrayConstructor;
export type Schema = Record<string, ColumnType>;
export type Columns<S extends Schema> = { [Name in keyof S]: InstanceType<S[Name]> };
export type Table<S extends Schema> = Columns<S> & { length: number };

/** A time that the run never reached. It compares as later than any other. */
export const NEVER = Infinity;
/** An empty reference to a row or a string. */
export const NONE = -1;

/** Float64 columns start as NEVER, Int32 columns as NONE and Uint8 columns as 0. */
export class TableBuilder<S extends Schema> {
  /** Replaced when the table grows, so read it anew after each `add`. */
  columns: Columns<S>;
  length = 0;
  private capacity = 8;

  constructor(private readonly schema: S) {
    this.columns = this.mapColumns((_, type) => blankColumn(type, this.capacity));
  }

  add(): number {
    if (this.length === this.capacity) this.grow();
    return this.length++;
  }

  snapshot(): Table<S> {
    return { ...this.mapColumns((name) => this.columns[name].slice(0, this.length)), length: this.length };
  }

  private grow(): void {
    this.capacity *= this.capacity < 65_536 ? 4 : 2;
    this.columns = this.mapColumns((name, type) => {
      const column = blankColumn(type, this.capacity);
      column.set(this.columns[name]);
      return column;
    });
  }

  private mapColumns(make: (name: string, type: ColumnType) => InstanceType<ColumnType>): Columns<S> {
    const entries = Object.entries(this.schema).map(([name, type]) => [name, make(name, type)]);
    return Object.fromEntries(entries) as Columns<S>;
  }
}

function blankColumn(type: ColumnType, length: number): InstanceType<ColumnType> {
  const column = new type(length);
  return type === Uint8Array ? column : column.fill(type === Float64Array ? NEVER : NONE);
}
