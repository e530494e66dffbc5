// Fixes and spare waits for a person to read. They follow the verdict.

import { createPatch, FILE_HEADERS_ONLY } from 'diff';
import { describeRecheck, type Advice, type Repair } from '../engine/fixes/advice.ts';
import type { ScenarioFile } from '../scenario/scenario.ts';
import { Report } from './report.ts';
import { printable } from './terminal.ts';

/** As `patch -p0` reads it in the scenario's folder. */
export function diffOf({ changes }: Repair): string {
  const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
  return changes
    .map(({ file, before, after }) => createPatch(file, before, after, undefined, undefined, options))
    .join('');
}

export function adviceReport({ repairs, notes }: Advice, files: readonly ScenarioFile[]): string {
  const report = new Report(files, process.stdout.isTTY && process.stdout.hasColors());
  const fixes = [...new Set(Object.values(repairs))].map((repair) =>
    printable(`verified fix: ${repair.title} (${describeRecheck(repair)})\n${diffOf(repair)}`),
  );
  return [...fixes, ...notes.map((note) => report.finding(note))].map((part) => `\n${part}`).join('');
}
