import { errorsFirst, type Finding, type FindingKind } from '../trace/finding.ts';
import { isSameLine, place, type Location } from '../trace/location.ts';

/** Enough for the timeline to show a repeated finding, without holding a million rows. */
const MAX_COMMANDS = 16;

/** What a checker has to say. It is the program's fault, seen once, unless it says otherwise. */
export type Draft = Omit<Finding, 'severity' | 'blame' | 'count'> & Partial<Finding>;

/** Two findings are the same if they are of one kind and concern the same pair of lines. */
export function identityOf({
  kind,
  locations,
  severity = 'error',
}: Pick<Draft, 'kind' | 'locations' | 'severity'>): string {
  const lines = locations.slice(0, 2).map(place);
  return `${severity} ${kind} ${lines.sort().join(' ')}`;
}

const NAMED_BY_MESSAGE: ReadonlySet<FindingKind> = new Set(['build-error', 'build-warning']);

/** Keeps one finding per pair of lines, with a count. */
export class FindingList {
  private readonly findings = new Map<string, Finding>();

  add(draft: Draft): Finding {
    const key = `${identityOf(draft)} ${NAMED_BY_MESSAGE.has(draft.kind) ? draft.message : draft.rule}`;
    const known = this.findings.get(key);
    if (known) {
      known.count += draft.count ?? 1;
      if (known.commands.length < MAX_COMMANDS)
        known.commands = [...new Set([...known.commands, ...draft.commands])];
      return known;
    }
    const locations = withoutRepeats(draft.locations);
    const finding: Finding = { severity: 'error', blame: 'program', count: 1, ...draft, locations };
    this.findings.set(key, finding);
    return finding;
  }

  has(kind: FindingKind): boolean {
    return [...this.findings.values()].some((finding) => finding.kind === kind);
  }

  list(): Finding[] {
    return errorsFirst([...this.findings.values()]);
  }
}

function withoutRepeats(locations: Location[]): Location[] {
  return locations.filter(
    (location, index) => index === locations.findIndex((other) => isSameLine(other, location)),
  );
}
