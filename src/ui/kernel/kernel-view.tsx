// Inside a launch: its children, its work-groups on compute units, and one group's work-items at its barriers.

import { sum } from 'd3-array';
import { ChevronDown, Cpu } from 'lucide-react';
import { useMemo, useRef, type ReactNode } from 'react';
import type { Finding } from '../../trace/finding.ts';
import { finalState } from '../../trace/query/describe.ts';
import { familyOf, rootOf } from '../../trace/query/family.ts';
import { commandName, kindOf, stringAt } from '../../trace/query/names.ts';
import { rowsHolding, rowsWhere } from '../../trace/query/rows.ts';
import { counted } from '../../trace/query/units.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { Menu, MenuItem } from '../controls/menu.tsx';
import { useSize } from '../controls/use-size.ts';
import { RuleBadge } from '../guide/rule-badge.tsx';
import { setView, useStore } from '../store.ts';
import { selectSubject, useSelected } from '../timeline/selection.ts';
import { Shortcuts } from '../timeline/shortcuts.tsx';
import { useScale } from '../timeline/use-canvas.ts';
import { ViewTools } from '../views/view-tools.tsx';
import { drawFamily } from './draw-family.ts';
import { drawRaces } from './draw-races.ts';
import { drawRounds } from './draw-rounds.ts';
import { drawUnits } from './draw-units.ts';
import { KernelFigure } from './kernel-figure.tsx';
import { useArrivals } from './use-arrivals.ts';

interface PartProps {
  trace: Trace;
  launch: number;
  /** In units of the drawing, each `scale` pixels. */
  width: number;
  scale: number;
}

const MOST_BRANCHES = 40;
const MOST_LAUNCHES = 30;
const MOST_A_LINE = 4;

export default function KernelView({ trace }: { trace: Trace }): ReactNode {
  const selected = useSelected(trace);
  const findings = useStore((state) => state.findings);
  const launches = useMemo(() => listLaunches(trace), [trace]);
  const command = selected
    ? selected.table === 'commands'
      ? selected.row
      : trace[selected.table].command[selected.row]
    : NONE;
  const launch = useMemo(
    () =>
      [command, trace.commands.parent[command]].find((row) => kindOf(trace, row) === 'kernel') ??
      mostTelling(trace, launches, findings),
    [trace, launches, findings, command],
  );
  if (launch === undefined) {
    return (
      <div className="empty">
        <Cpu />
        <h2>This run launches no kernel</h2>
        <p>Here a launch opens into its work-groups, its barriers and its children.</p>
      </div>
    );
  }
  const describe = (row: number): string =>
    `line ${trace.sites[trace.commands.site[row]]?.line}, ${stringAt(trace, trace.commands.detail[row])}`;
  const trigger = (
    <button className="button">
      <span className="muted">Launch</span> <span>{commandName(trace, launch)}</span> <ChevronDown />
    </button>
  );
  return (
    <>
      <ViewTools>
        <Menu trigger={trigger} align="end">
          {launches.map((row) => (
            <MenuItem
              key={row}
              label={commandName(trace, row)}
              detail={describe(row)}
              checked={row === launch}
              onSelect={() => selectSubject(trace, { table: 'commands', row })}
            />
          ))}
        </Menu>
      </ViewTools>
      <Launch trace={trace} launch={launch} />
      <Shortcuts trace={trace} />
    </>
  );
}

/** The first few of each line. Any other is opened by selecting it. */
function listLaunches(trace: Trace): number[] {
  const { length, occurrence, parent } = trace.commands;
  const isListed = (row: number): boolean =>
    parent[row] === NONE && occurrence[row] < MOST_A_LINE && kindOf(trace, row) === 'kernel';
  return [...rowsWhere(length, isListed).slice(0, MOST_LAUNCHES)];
}

function isAmongItems({ kind }: Finding): boolean {
  return kind === 'barrier-divergence' || kind === 'work-item-race';
}

function mostTelling(trace: Trace, launches: number[], findings: readonly Finding[]): number | undefined {
  const { commands, groups, barriers } = trace;
  return [
    findings.find(isAmongItems)?.commands[0],
    commands.parent.find((parent) => parent !== NONE),
    groups.command[barriers.group[0]],
    launches[0],
  ].find((row) => row !== undefined);
}

function Launch({ trace, launch }: { trace: Trace; launch: number }): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const size = useSize(body);
  const scale = useScale(size.width);
  const props = { trace, launch, width: size.width / scale, scale };
  return (
    <div ref={body} className="view-body launch" role="group" aria-label="Inside the launch" tabIndex={0}>
      {size.width > 0 && (
        <>
          <Children {...props} />
          <Groups {...props} />
        </>
      )}
    </div>
  );
}

function Children({ trace, launch, width, scale }: PartProps): ReactNode {
  const selected = useSelected(trace);
  const row = selected?.table === 'commands' ? selected.row : NONE;
  const root = rootOf(trace, launch);
  const branches = useMemo(() => familyOf(trace, root, MOST_BRANCHES), [trace, root]);
  const draw = useMemo(
    () => drawFamily(trace, branches.slice(0, MOST_BRANCHES), width),
    [trace, branches, width],
  );
  if (branches.length === 1 && branches[0].refused === 0) return null;
  return (
    <section>
      <header>
        <h3>Children</h3>
        <span className="muted">A parent is complete only when all of them are.</span>
        <RuleBadge id="DEV-10" />
      </header>
      <KernelFigure title={`Children of ${commandName(trace, root)}`} scale={scale} {...draw(row)} />
      {branches.length > MOST_BRANCHES && (
        <p className="muted">
          {counted(branches.length - MOST_BRANCHES, 'more branch', 'more branches')}, not drawn.
        </p>
      )}
    </section>
  );
}

function Groups({ trace, launch, width, scale }: PartProps): ReactNode {
  const { groups } = trace;
  const rows = useMemo(() => rowsHolding(groups.command, launch), [groups, launch]);
  const hasFault = useStore(({ findings }) => findings.some(isAmongItems));
  const chosen = useStore(({ view }) => view.group);
  const count = useMemo(
    () => new Set(rows.map((row) => groups.group[row])).size + sum(rows, (row) => groups.count[row] - 1),
    [groups, rows],
  );
  const wanted =
    chosen !== undefined && (chosen < count || rows.some((row) => groups.group[row] === chosen))
      ? chosen
      : hasFault
        ? null
        : groups.group[rows[0]];
  const { arrivals, failure } = useArrivals(trace, launch, wanted, rows.length > 0);
  const open = wanted ?? arrivals?.group;
  const name = commandName(trace, launch);
  if (rows.length === 0) {
    return (
      <div className="empty">
        <Cpu />
        <h2>No work-group of {name} ran</h2>
        <p>At the end of the run it is {finalState(trace, launch)}.</p>
      </div>
    );
  }

  const onOpen = (group: number): void => setView({ group });
  const units = (
    <section key="units">
      <header>
        <h3>Work-groups</h3>
        <span className="muted">
          {counted(count, 'group')} of {name}, in an order that nothing promises.
        </span>
        <RuleBadge id="OPEN-16" />
      </header>
      <KernelFigure
        title={`Work-groups of ${name}`}
        scale={scale}
        {...drawUnits(trace, rows, { width, open, onOpen })}
      />
    </section>
  );
  const items = (
    <section key="items">
      <header>
        <h3>
          <label>
            Work-items of group{' '}
            <input
              type="number"
              min={0}
              max={count - 1}
              value={open ?? ''}
              onChange={({ target }) => target.validity.valid && onOpen(target.valueAsNumber || 0)}
            />
          </label>
        </h3>
        {arrivals && arrivals.total > 0 && (
          <>
            <span className="muted">Each runs (solid), then waits (faint) for the rest.</span>
            <RuleBadge id="WG-1" />
          </>
        )}
      </header>
      {arrivals && arrivals.races.length > 0 && (
        <KernelFigure
          title={`Races of group ${arrivals.group}`}
          scale={scale}
          {...drawRaces(arrivals.races, arrivals.group, arrivals.size, width)}
        />
      )}
      {arrivals && arrivals.total > 0 ? (
        <KernelFigure
          title={`Work-items of group ${arrivals.group} at each barrier`}
          scale={scale}
          {...drawRounds(arrivals, width)}
        />
      ) : (
        <p className="muted" role="status">
          {failure ??
            (arrivals === undefined
              ? 'Replaying the run…'
              : arrivals
                ? `Its ${counted(arrivals.size, 'work-item')} met at no barrier.`
                : 'This group never started.')}
        </p>
      )}
    </section>
  );
  // A fault should not lie below the fold.
  return hasFault ? [items, units] : [units, items];
}
