import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import type { Replay } from '../verify/verification.ts';
import type { Repair } from './advice.ts';
import type { Sources } from './proposal.ts';
import type { Edit } from './source.ts';

const countBreaks = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0;

/** Edits, applied. It knows where they move each line, since findings and schedules name lines. */
export class Patch {
  readonly changes: Repair['changes'];
  readonly location: Location;

  constructor(
    private readonly edits: readonly Edit[],
    private readonly sources: Sources,
  ) {
    const sorted = edits.toSorted((a, b) => a.start - b.start);
    this.changes = [...new Set(edits.map(({ file }) => file))].map((file) => {
      const before = sources(file).text;
      const after = sorted
        .filter((edit) => edit.file === file)
        .reduceRight((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), before);
      return { file, before, after };
    });
    const [{ file, start, text }] = sorted;
    this.location = { file, line: sources(file).lines.lineAt(start) + Number(/^[\r\n]/.test(text)) };
  }

  moveFinding(finding: Finding): Finding {
    return { ...finding, locations: finding.locations.map((location) => this.moveLine(location)) };
  }

  moveLine({ file, line }: Location): Location {
    const source = this.sources(file);
    const start = source.lines.offsetOf(line, 1);
    const above = this.edits.filter((edit) => edit.file === file && edit.end <= start);
    const added = above.reduce(
      (sum, edit) => sum + countBreaks(edit.text) - countBreaks(source.textOf(edit)),
      0,
    );
    return { file, line: line + added };
  }

  moveReplay({ schedule, ...replay }: Replay): Replay {
    if (!schedule) return { ...replay, schedule };
    const moveName = (name: string): string =>
      name.replace(
        /([^ /@:]+):(\d+)/g,
        (_, file: string, line: string) =>
          `${file}:${this.moveLine({ file: decodeURIComponent(file), line: Number(line) }).line}`,
      );
    const choices = Object.entries(schedule.choices).map(([name, option]) => [moveName(name), option]);
    return { ...replay, schedule: { ...schedule, choices: Object.fromEntries(choices) } };
  }
}
