// What is said after a verdict: the edits that mend a faulty program, and the waits that a correct one can spare.

import { identityOf } from '../../analysis/finding-list.ts';
import type { ScenarioFile } from '../../scenario/scenario.ts';
import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import type { Verdict } from '../verify/verification.ts';

/** An edit that was rebuilt and rechecked: it removes its finding and brings no new error. */
export interface Repair {
  /** An imperative phrase, such as "Make the read on line 9 blocking". */
  title: string;
  /** The first place that changes. */
  location: Location;
  /** Whole texts, as `textOf` gives them. */
  changes: { file: string; before: string; after: string }[];
  /** On the program with the edit made. */
  verdict: Verdict;
}

export interface Advice {
  /** By the identity of a finding. One repair may serve several. */
  repairs: Record<string, Repair>;
  /** Of kind `redundant-sync`. */
  notes: Finding[];
  /** False if something was left untried, to save time. */
  isComplete: boolean;
}

export const NO_ADVICE: Advice = { repairs: {}, notes: [], isComplete: false };

export function repairOf({ repairs }: Advice, finding: Finding): Repair | undefined {
  return repairs[identityOf(finding)];
}

export function withChanges(files: readonly ScenarioFile[], changes: Repair['changes']): ScenarioFile[] {
  return files.map((file) => {
    const change = changes.find((each) => each.file === file.path);
    if (!change) return file;
    return { path: file.path, content: (file.content[0] === '\uFEFF' ? '\uFEFF' : '') + change.after };
  });
}

export function describeRecheck({ verdict }: Repair): string {
  return {
    correct: 'the program is then correct',
    'no-fault-found': 'no fault is then found',
    faulty: 'other errors remain',
  }[verdict];
}
