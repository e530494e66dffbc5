// Findings for a person, laid out as a compiler's diagnostics.

import { styleText } from 'node:util';
import { textOf } from '../scenario/content.ts';
import type { ScenarioFile } from '../scenario/scenario.ts';
import type { Finding, FindingKind } from '../trace/finding.ts';
import type { Location } from '../trace/location.ts';
import { counted } from '../trace/query/units.ts';
import type { Outcome, RunResult } from '../trace/result.ts';
import { printable } from './terminal.ts';

type Style = Parameters<typeof styleText>[0];
type Reported = Pick<RunResult, 'outcome' | 'exitCode' | 'reason' | 'findings'>;

const MAX_QUOTED_COLUMNS = 160;
const ENDINGS: Record<Exclude<Outcome, 'exited'>, string> = {
  hung: 'the program hung',
  crashed: 'the program crashed',
  'build-failed': 'the build failed',
  'over-limit': 'the run passed a limit',
};
/** A finding of these kinds already says why the run ended as it did. */
const EXPLAINED_BY: Partial<Record<Outcome, FindingKind[]>> = {
  hung: ['missing-flush', 'deadlock', 'forward-progress'],
  crashed: ['host-crash'],
  'build-failed': ['build-error'],
};

export class Report {
  private readonly lines = new Map<string, string[]>();

  constructor(
    private readonly files: readonly ScenarioFile[],
    private readonly hasColours = process.stderr.isTTY && process.stderr.hasColors(),
  ) {}

  /** Empty for a program that exits with 0 and has no findings. */
  run({ outcome, exitCode, reason, findings }: Reported): string {
    const parts = findings.map((finding) => this.finding(finding));
    const isExplained = findings.some(({ kind }) => EXPLAINED_BY[outcome]?.includes(kind));
    if (outcome !== 'exited' && reason && !isExplained) {
      parts.push(
        this.diagnostic(
          this.style(['bold', 'red'], `${outcome}:`),
          printable(reason.message),
          reason.locations,
        ),
      );
    }
    const count = (severity: Finding['severity']): string | undefined => {
      const { length } = findings.filter((finding) => finding.severity === severity);
      return length > 0 ? counted(length, severity) : undefined;
    };
    const ending =
      outcome === 'exited' ? exitCode && `the program exited with status ${exitCode}` : ENDINGS[outcome];
    const summary = [count('error'), count('note'), ending].filter(Boolean).join(', ');
    return summary && `${[...parts, `syncpoint: ${summary}`].join('\n')}\n`;
  }

  finding({ kind, severity, blame, rule, message, fix, locations, count }: Finding): string {
    const label = this.style(['bold', severity === 'error' ? 'red' : 'cyan'], `${severity}:`);
    const tags = [kind, rule, blame === 'driver' && "the driver's fault", count > 1 && `${count} times`];
    const text = `${this.style('bold', printable(message))} [${tags.filter(Boolean).join(', ')}]`;
    const advice = fix ? `  ${this.style(['bold', 'green'], 'fix:')} ${printable(fix)}\n` : '';
    return this.diagnostic(label, text, locations) + advice;
  }

  private diagnostic(label: string, text: string, [first, ...others]: Location[]): string {
    const head = `${first ? placeOf(first) : 'syncpoint'}: ${label} ${text}\n${first ? this.quote(first) : ''}`;
    return head + others.map((other) => `${placeOf(other)}: see also\n${this.quote(other)}`).join('');
  }

  private quote({ file, line, column }: Location): string {
    const source = this.linesOf(file)[line - 1];
    if (!source?.trim()) return '';
    const start = column && column > MAX_QUOTED_COLUMNS ? column - MAX_QUOTED_COLUMNS / 2 : 0;
    const shown = (end: number): string =>
      (start > 0 ? '…' : '') + printable(source.slice(start, end)).replaceAll('\t', '    ');
    const end = start + MAX_QUOTED_COLUMNS;
    const gutter = (text: string): string => this.style('dim', `${text.padStart(5)} | `);
    const quoted = `${gutter(String(line))}${shown(end)}${source.length > end ? '…' : ''}\n`;
    if (!column) return quoted;
    return `${quoted}${gutter('')}${' '.repeat([...shown(column - 1)].length)}${this.style('green', '^')}\n`;
  }

  private linesOf(path: string): string[] {
    if (!this.lines.has(path)) {
      const content = this.files.find((file) => file.path === path)?.content ?? '';
      this.lines.set(path, textOf(content).split(/\r\n?|\n/));
    }
    return this.lines.get(path)!;
  }

  private style(style: Style, text: string): string {
    return this.hasColours ? styleText(style, text, { validateStream: false }) : text;
  }
}

function placeOf({ file, line, column }: Location): string {
  return `${printable(file)}:${line}${column ? `:${column}` : ''}`;
}
