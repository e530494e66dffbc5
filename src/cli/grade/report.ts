// Grades as a table, as CSV and as JSON.

import { stringify } from 'csv-stringify/sync';
import type { Judgement } from '../../engine/judge/judgement.ts';
import { place } from '../../trace/location.ts';
import { formatTime } from '../../trace/query/units.ts';

export interface Grade extends Judgement {
  submission: string;
  passed: boolean;
}

const CSV_COLUMNS = [
  'submission',
  'passed',
  'reason',
  'verdict',
  'time',
  'allowedTime',
  'rule',
  'location',
  'message',
];

/** A cell that a spreadsheet would take for a formula gets a leading apostrophe. */
export function csvOf(grades: Grade[]): string {
  const rows = grades.map((grade) => ({ ...grade, passed: String(grade.passed), location: placeOf(grade) }));
  return stringify(rows, { header: true, columns: CSV_COLUMNS, escape_formulas: true });
}

export function tableOf(grades: Grade[]): string {
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
  const rows = [
    ['SUBMISSION', 'RESULT', 'TIME', 'WHY'],
    ...grades.map((grade) => [
      oneLine(grade.submission),
      grade.passed ? 'pass' : `fail: ${grade.reason}`,
      grade.time === undefined ? '' : formatTime(grade.time),
      grade.passed ? '' : oneLine([placeOf(grade), grade.message].filter(Boolean).join(': ')),
    ]),
  ];
  const widths = [0, 1, 2].map((column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  return `${lines.join('\n')}\n\n${grades.filter(({ passed }) => passed).length} of ${grades.length} passed.\n`;
}

function placeOf({ location }: Grade): string | undefined {
  return location && place(location);
}
