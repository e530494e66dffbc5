// Collects errors and warnings, and carries the two ways of giving up.
//
// `fail` abandons one statement or declaration, and `attempt` resumes after it. Whatever depends on the abandoned
// part is abandoned in silence, so one mistake gives one message. `stop` ends the whole build.

import { BUILD_LIMITS } from '../spec/limits.ts';
import { distance } from 'fastest-levenshtein';
import type { Diagnostic } from './program.ts';
import { locate, type Token } from './token.ts';

export const ABANDONED = Symbol('abandoned');
const STOPPED = Symbol('stopped');
const LONGEST_MESSAGE = 600;
/** Errors that repeat a place are not shown, but finding them takes time too. */
const MOST_MISTAKES = 100;

export type WarningMode = 'show' | 'hide' | 'error';

export class Diagnostics {
  private readonly reported: Diagnostic[] = [];
  private readonly counts = { error: 0, warning: 0 };
  /** Places that have had their message, and lines that a syntax error has made unreadable. */
  private readonly quiet = new Set<string>();
  private readonly warnings: WarningMode;
  private mistakes = 0;
  private copies = 0;

  constructor(warnings: WarningMode) {
    this.warnings = warnings;
  }

  get failed(): boolean {
    return this.counts.error > 0;
  }

  /** In source order within each file, whichever stage found them. */
  list(): Diagnostic[] {
    const files = [...new Set(this.reported.map(({ location }) => location.file))];
    return this.reported.toSorted(
      ({ location: a }, { location: b }) =>
        files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line || (a.column ?? 0) - (b.column ?? 0),
    );
  }

  error(at: Token, message: string): void {
    this.add('error', at, message);
    if (this.counts.error === BUILD_LIMITS.diagnostics || ++this.mistakes === MOST_MISTAKES) this.halt();
  }

  warn(at: Token, message: string): void {
    if (this.warnings === 'error') this.error(at, `${message} (an error because of -Werror)`);
    else if (this.warnings === 'show' && this.counts.warning < BUILD_LIMITS.diagnostics) {
      this.add('warning', at, message);
    }
  }

  fail(at: Token, message: string): never {
    this.error(at, message);
    throw ABANDONED;
  }

  stop(at: Token, message: string): never {
    this.error(at, message);
    this.halt();
  }

  /** Ends the build for an error already reported. */
  halt(): never {
    throw STOPPED;
  }

  /** Charges work that one use of a name can cause much of, so that the total stays in step with the source. */
  countCopies(at: Token, count: number): void {
    if ((this.copies += count) <= BUILD_LIMITS.copies) return;
    this.stop(
      at,
      `captured values, formats and local variables are used more often than the limit of ${BUILD_LIMITS.copies}`,
    );
  }

  silenceLine(at: Token): void {
    this.quiet.add(lineKey(at));
  }

  /** The result of a stage, or null if it stopped. */
  run<T>(stage: () => T): T | null {
    return catching(STOPPED, stage);
  }

  private add(severity: Diagnostic['severity'], at: Token, text: string): void {
    const shown = text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}...` : text;
    const message = at.macro ? `${shown} (in the expansion of macro '${at.macro}')` : shown;
    const location = locate(at);
    const place = `${lineKey(at)}:${location.column}:${severity}`;
    if (this.quiet.has(place) || this.quiet.has(lineKey(at))) return;
    this.quiet.add(place);
    this.reported.push({ severity, message, location });
    this.counts[severity]++;
  }
}

function lineKey(at: Token): string {
  const { file, line } = locate(at);
  return `${file}:${line}`;
}

function catching<T>(signal: symbol, step: () => T): T | null {
  try {
    return step();
  } catch (thrown) {
    if (thrown === signal) return null;
    throw thrown;
  }
}

/** The result of `step`, or null if it was abandoned. */
export function attempt<T>(step: () => T): T | null {
  return catching(ABANDONED, step);
}

/** The end of a message about a misspelt name, or nothing if no candidate is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  let best = '';
  let least = Math.min(Math.floor((name.length + 1) / 3), 3) + 1;
  for (const candidate of name.length > 2 && name.length < 64 ? candidates : []) {
    if (Math.abs(candidate.length - name.length) >= least) continue;
    const apart = distance(name.toLowerCase(), candidate.toLowerCase());
    // Two letters swapped are one slip.
    const edits = apart === 2 && [...name].sort().join() === [...candidate].sort().join() ? 1 : apart;
    if (edits < least && candidate !== name) [best, least] = [candidate, edits];
  }
  return best && `; did you mean '${best}'?`;
}

/** "line 3", with the file if `from` lies in another. */
export function lineOf(token: Token, from: Token): string {
  const { file, line } = locate(token);
  return file === locate(from).file ? `line ${line}` : `line ${line} of ${file}`;
}

export function formatDiagnostic({ location, severity, message }: Diagnostic): string {
  const column = location.column === undefined ? '' : `:${location.column}`;
  return `${location.file}:${location.line}${column}: ${severity}: ${message}`;
}
