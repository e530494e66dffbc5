import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import type { RunResult } from '../../trace/result.ts';
import { useListed } from '../findings/listed.ts';
import { useStore } from '../store.ts';
import type { OpenFile } from './models.ts';
import { monaco } from './monaco.ts';
import { ruleTarget } from './rule-links.ts';

interface Mark {
  location: Location;
  severity: monaco.MarkerSeverity;
  message: string;
  code?: { value: string; target: monaco.Uri };
  source?: string;
}

function marksOf(findings: Finding[], reason: RunResult['reason']): Mark[] {
  const { Error, Info, Hint } = monaco.MarkerSeverity;
  const marks = findings.flatMap(({ kind, severity, blame, rule, message, fix, locations }) =>
    locations.map((location, index): Mark => ({
      location,
      // A driver's fault, like the other half of a finding, is nothing to mend on this line.
      severity:
        severity === 'error' && blame === 'program' && index === 0
          ? Error
          : kind === 'redundant-sync'
            ? Hint
            : Info,
      message: fix ? `${message}\nFix: ${fix}` : message,
      source: kind,
      code: rule ? { value: rule, target: ruleTarget(rule) } : undefined,
    })),
  );
  const ending = reason?.locations[0];
  const isMarked = marks.some(
    ({ location }) => location.file === ending?.file && location.line === ending.line,
  );
  return reason && ending && !isMarked
    ? [...marks, { location: ending, severity: Error, message: reason.message }]
    : marks;
}

/** With a column, the word there; without, the whole statement. */
function rangeOf(model: monaco.editor.ITextModel, { line, column }: Location): monaco.IRange {
  const at = model.validatePosition({ lineNumber: line, column: column ?? 1 });
  const { lineNumber } = at;
  if (column === undefined) {
    const start = model.getLineFirstNonWhitespaceColumn(lineNumber);
    return new monaco.Range(lineNumber, start, lineNumber, model.getLineLastNonWhitespaceColumn(lineNumber));
  }
  return new monaco.Range(
    lineNumber,
    at.column,
    lineNumber,
    model.getWordAtPosition(at)?.endColumn ?? at.column + 1,
  );
}

export function markFindings({ path, model }: OpenFile): void {
  const findings = useListed.getState().listed.map(({ finding, fix }) => ({ ...finding, fix }));
  const marks = marksOf(findings, useStore.getState().result?.reason).filter(
    ({ location }) => location.file === path,
  );
  monaco.editor.setModelMarkers(
    model,
    'syncpoint',
    marks.map(({ location, ...marker }) => ({ ...marker, ...rangeOf(model, location) })),
  );
}
