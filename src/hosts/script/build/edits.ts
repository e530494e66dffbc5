// Changes to a text that keep its lines, and the way back from the changed text to the old one.

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export class Edits {
  private readonly edits: Edit[] = [];

  constructor(private readonly source: string) {}

  /** Insertions at one place come out in the order of the calls. The text of the result may be set later. */
  insert(at: number, text: string): Edit {
    return this.add({ start: at, end: at, text });
  }

  replace(start: number, end: number, text: string): void {
    this.add({ start, end, text: text + this.source.slice(start, end).replace(/[^\n]/g, '') });
  }

  apply(): string {
    this.edits.sort((a, b) => a.start - b.start);
    let result = '';
    let copied = 0;
    for (const { start, end, text } of this.edits) {
      result += this.source.slice(copied, start) + text;
      copied = end;
    }
    return result + this.source.slice(copied);
  }

  /** For an offset into the result of `apply`. New text counts as lying where it was put. */
  originalOffset(offset: number): number {
    let shift = 0;
    for (const { start, end, text } of this.edits) {
      if (offset < start + shift) break;
      if (offset < start + shift + text.length) return start;
      shift += text.length - (end - start);
    }
    return offset - shift;
  }

  private add(edit: Edit): Edit {
    this.edits.push(edit);
    return edit;
  }
}
