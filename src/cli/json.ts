// The shapes that --json prints. They are a contract: add fields freely, and never rename one.

import { repairOf, type Advice, type Repair } from '../engine/fixes/advice.ts';
import type { Finding } from '../trace/finding.ts';
import { printedText } from '../trace/output.ts';
import type { RunResult } from '../trace/result.ts';
import { diffOf } from './advice-report.ts';
import type { Checked } from './verdict-report.ts';

export function findingJson({
  kind,
  severity,
  blame,
  rule,
  message,
  fix,
  locations,
  count,
}: Finding): object {
  return { kind, severity, blame, rule, message, fix, locations, count };
}

export function runJson({ outcome, exitCode, reason, output, findings }: Omit<RunResult, 'trace'>): object {
  return {
    outcome,
    exitCode,
    reason,
    stdout: printedText(output, 'stdout'),
    stderr: printedText(output, 'stderr'),
    findings: findings.map(findingJson),
  };
}

export function checkJson({ name, verification, links }: Checked, advice: Advice): object {
  const { verdict, own, schedules, findings, uncovered, readsClock, behaviours } = verification;
  return {
    scenario: name,
    ...runJson({ ...own, findings: [] }),
    verdict,
    schedules,
    findings: [
      ...findings.map(({ witness, ...finding }) => ({
        ...findingJson(finding),
        witness: witness && links.get(witness),
        effect: witness?.effect,
        verifiedFix: repairJson(repairOf(advice, finding)),
      })),
      ...advice.notes.map(findingJson),
    ],
    adviceComplete: advice.isComplete,
    uncovered,
    readsClock,
    outputs: behaviours.map(({ replay, ...behaviour }) => ({ ...behaviour, settings: replay })),
  };
}

function repairJson(repair: Repair | undefined): object | undefined {
  return repair && { title: repair.title, diff: diffOf(repair), verdict: repair.verdict };
}
