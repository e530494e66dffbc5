// Two runs on one axis, with the first difference marked.

import { GitCompareArrows, LoaderCircle, TriangleAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Finding } from '../../trace/finding.ts';
import {
  counterpart,
  firstDifference,
  firstOutputDifference,
  type Difference,
  type Side,
} from '../../trace/query/difference.ts';
import type { Subject } from '../../trace/query/keys.ts';
import { counted, formatTime } from '../../trace/query/units.ts';
import type { OutputChunk, RunResult } from '../../trace/result.ts';
import type { Trace } from '../../trace/trace.ts';
import { useRun } from '../run/runner.ts';
import { outcomeOf, useStore } from '../store.ts';
import { AxisSwitch, ZoomTools } from '../timeline/axis-tools.tsx';
import { axisOf, type Axis, type AxisKind } from '../timeline/model/axis.ts';
import { buildLanes } from '../timeline/model/lanes.ts';
import { Plot } from '../timeline/plot.tsx';
import { pickSubject, useSelected, useShading } from '../timeline/selection.ts';
import { Shortcuts } from '../timeline/shortcuts.tsx';
import { describeReplay } from '../verdict/replay.ts';
import { ViewTools } from '../views/view-tools.tsx';
import { useWorkspace } from '../workspace/workspace.ts';
import { AgainstMenu, anotherShuffle, compareWith, keepThisRun } from './against-menu.tsx';
import { useOtherRun, type Against } from './other-run.ts';

interface Run {
  title: string;
  trace: Trace;
  findings: readonly Finding[];
  output: readonly OutputChunk[];
  outcome: RunResult['outcome'] | undefined;
}

const LONGEST_QUOTE = 60;

export default function CompareView({ trace }: { trace: Trace }): ReactNode {
  const against = useStore((state) => state.view.against);
  if (against) return <Loaded trace={trace} against={against} />;
  const driver = useWorkspace.getState().scenario.settings.driver === 'lazy' ? 'eager' : 'lazy';
  return (
    <Waiting against={undefined}>
      <GitCompareArrows />
      <h2>Compare this run with another</h2>
      <p>Both are drawn on one axis, and the first difference is marked.</p>
      <div className="compare-choices">
        <button className="button" onClick={() => compareWith({ driver })}>
          The {driver} driver
        </button>
        <button className="button" onClick={() => compareWith(anotherShuffle(undefined))}>
          Another schedule
        </button>
        <button className="button" onClick={keepThisRun}>
          Keep this run, then edit
        </button>
      </div>
    </Waiting>
  );
}

function Waiting({ against, children }: { against: Against | undefined; children: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <ViewTools>
        <AgainstMenu against={against} />
      </ViewTools>
      {children}
    </div>
  );
}

function Loaded({ trace, against }: { trace: Trace; against: Against }): ReactNode {
  const other = useOtherRun(against);
  const findings = useStore((state) => state.findings);
  const output = useStore((state) => state.output);
  const outcome = useStore(outcomeOf);
  const settings = useWorkspace(({ scenario }) => scenario.settings);
  const isRunning = useRun(({ state }) => state === 'running');
  if (!other) {
    return (
      <Waiting against={against}>
        <LoaderCircle className="spinning" />
        <h2>Making the other run</h2>
      </Waiting>
    );
  }
  const { end, scenario } = other;
  if (end.kind !== 'finished' || end.result.outcome === 'build-failed') {
    return (
      <Waiting against={against}>
        <TriangleAlert />
        <h2>The other run could not be made</h2>
        <p>{end.kind === 'failed' ? end.message : 'Its program does not build.'}</p>
      </Waiting>
    );
  }
  const own = { title: `This run: ${describeReplay(settings)}`, trace, findings, output, outcome };
  const title = `${against.texts ? 'Kept run' : 'Other run'}: ${describeReplay(scenario.settings)}`;
  return (
    <Comparison
      own={own}
      other={{ ...end.result, title }}
      against={against}
      isStale={other.isStale || isRunning}
    />
  );
}

interface ComparisonProps {
  own: Run;
  other: Run;
  against: Against;
  /** One of the runs has yet to follow an edit, so they may differ for that reason alone. */
  isStale: boolean;
}

function Comparison({ own, other, against, isStale }: ComparisonProps): ReactNode {
  const [a, b] = [own.trace, other.trace];
  const axisFor = (kind: AxisKind): Axis => axisOf(a, kind, b);
  const axis = axisFor(useStore((state) => state.view.axis));
  const difference = useMemo(() => firstDifference(a, b), [a, b]);
  const printed = useMemo(() => firstOutputDifference(own.output, other.output), [own.output, other.output]);
  const selected = useSelected(a);
  const twin = useMemo(() => selected && counterpart(a, selected, b), [a, b, selected]);
  return (
    <div className={`view-body comparison ${isStale ? 'stale' : ''}`}>
      <ViewTools>
        <AgainstMenu against={against} />
        <AxisSwitch axisFor={axisFor} />
        <ZoomTools />
      </ViewTools>
      <p role="status" aria-label="Difference" aria-busy={isStale}>
        {difference ? (
          <strong className="first-difference">First difference at {formatTime(difference.time, 1)}.</strong>
        ) : (
          <strong>The timelines are the same.</strong>
        )}{' '}
        {printed
          ? `Line ${printed.line} of the output is ${quote(printed.texts[0])} here, and ${quote(printed.texts[1])} in the other run.`
          : 'The output is the same.'}
      </p>
      <Half
        run={own}
        axis={axis}
        difference={difference}
        side={difference?.sides[0]}
        selected={selected}
        inOwnRun={(subject) => subject}
        ownTrace={a}
      />
      <Half
        run={other}
        axis={axis}
        difference={difference}
        side={difference?.sides[1]}
        selected={twin}
        inOwnRun={(subject) => counterpart(b, subject, a)}
        ownTrace={a}
      />
      <Shortcuts trace={a} axis={axis} />
    </div>
  );
}

function quote(line: string | undefined): string {
  if (line === undefined) return 'missing';
  return `“${line.slice(0, LONGEST_QUOTE).trimEnd()}${line.length > LONGEST_QUOTE + 1 ? '…' : ''}”`;
}

interface HalfProps {
  run: Run;
  axis: Axis;
  difference: Difference | null;
  side: Side | undefined;
  selected: Subject | null;
  /** The selection always belongs to the run on show. */
  ownTrace: Trace;
  inOwnRun(subject: Subject): Subject | null;
}

function Half({ run, axis, difference, side, selected, ownTrace, inOwnRun }: HalfProps): ReactNode {
  const { title, trace, findings, outcome } = run;
  const lanes = useMemo(() => buildLanes(trace, { brief: true }), [trace]);
  const shading = useShading(trace, selected);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const pick = (subject: Subject | null | undefined, event: { shiftKey: boolean }): void =>
    pickSubject(ownTrace, subject && inOwnRun(subject), event);
  return (
    <section aria-label={title}>
      <header>
        <h3>{title}</h3>
        <span className="muted">{outcome === 'hung' ? 'hangs' : formatTime(trace.end)}</span>
        {errors > 0 && <span className="badge error">{counted(errors, 'error')}</span>}
        {side && (
          <button className="subject-link first-difference" onClick={(event) => pick(side.subject, event)}>
            {side.text}
          </button>
        )}
      </header>
      <Plot
        title={side ? `${title}. First difference: ${side.text}` : title}
        trace={trace}
        lanes={lanes}
        axis={axis}
        findings={findings}
        outcome={outcome}
        selected={selected}
        shading={shading}
        difference={difference?.time}
        onPick={pick}
      />
    </section>
  );
}
