import { bisectRight } from 'd3-array';

/** Converts between offsets in a text and its lines and columns, which count from 1. */
export class LineIndex {
  private readonly starts = [0];

  constructor(text: string) {
    for (const { index, 0: ending } of text.matchAll(/\r\n?|\n/g)) this.starts.push(index + ending.length);
  }

  offsetOf(line: number, column: number): number {
    return (this.starts[line - 1] ?? Infinity) + column - 1;
  }

  lineAt(offset: number): number {
    return bisectRight(this.starts, offset);
  }

  positionAt(offset: number): { line: number; column: number } {
    const line = this.lineAt(offset);
    return { line, column: offset - this.starts[line - 1] + 1 };
  }
}
