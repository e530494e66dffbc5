// A verdict for a person to read.

import type { Verification, Witness } from '../engine/verify/verification.ts';
import type { ScenarioFile } from '../scenario/scenario.ts';
import { counted } from '../trace/query/units.ts';
import { Report } from './report.ts';
import { printable } from './terminal.ts';

export interface Checked {
  name: string;
  verification: Verification;
  links: Map<Witness, string>;
}

const SHOWN_OUTPUTS = 8;
const SHOWN_CHARACTERS = 100;

export function verdictReport(
  { name, verification, links }: Checked,
  files: readonly ScenarioFile[],
): string {
  const { verdict, schedules, findings, uncovered, readsClock, behaviours } = verification;
  const report = new Report(files, process.stdout.isTTY && process.stdout.hasColors());
  const diagnostics = findings.map(({ witness, ...finding }) => {
    const replay = witness ? printable(`  witness: ${witness.effect}\n  ${links.get(witness)}\n`) : '';
    return `${report.finding(finding)}${replay}\n`;
  });
  const meaning = {
    correct: `correct on every conforming driver${readsClock ? ', for the simulated times that it reads' : ''}`,
    faulty: 'faulty',
    'no-fault-found': 'no fault found',
  }[verdict];
  const lines = [`${name}: ${meaning} (${counted(schedules, 'schedule')})`];
  if (verdict === 'no-fault-found') lines.push(...uncovered.map((what) => `  not covered: ${what}`));
  if (behaviours.length > 1) {
    lines.push(`  ${behaviours.length} different outputs were seen:`);
    for (const { outcome, stdout } of behaviours.slice(0, SHOWN_OUTPUTS)) {
      const cut = stdout.length > SHOWN_CHARACTERS ? '…' : '';
      lines.push(
        `    ${JSON.stringify(stdout.slice(0, SHOWN_CHARACTERS))}${cut}${outcome === 'exited' ? '' : `, then ${outcome}`}`,
      );
    }
  }
  return `${diagnostics.join('')}${printable(lines.join('\n'))}\n`;
}
