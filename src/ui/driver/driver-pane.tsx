// The user chooses each next step among the legal ones, and sees why the others are not allowed.

import { group } from 'd3-array';
import { Ban, CircleCheck, FastForward, LoaderCircle, RotateCcw, TriangleAlert, Undo2 } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { move, moveName, type Decision } from '../../trace/playback/moves.ts';
import { refusalsOf } from '../../trace/playback/options.ts';
import { counted, formatCount } from '../../trace/query/units.ts';
import type { RunResult } from '../../trace/result.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { useKeys } from '../controls/use-keys.ts';
import { CommandLink, Why } from '../inspector/parts.tsx';
import { PanelBar } from '../playback/panel-bar.tsx';
import { useRun } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { setMoves, stopDriving } from './driving.ts';
import { Moves, type Make } from './moves.tsx';
import './driver.css';

const ROWS_AT_FIRST = 12;
const ROWS_MORE = 100;

export default function DriverPane(): ReactNode {
  const result = useStore((state) => state.result);
  const isRunning = useRun(({ state }) => state === 'running');
  const scheduled = useWorkspace(({ scenario }) => scenario.settings.schedule?.moves) ?? [];
  const pane = useRef<HTMLElement>(null);
  const hadFocus = useRef(false);
  const drive = result?.drive;
  const made = useMemo(() => result?.drive?.made.map((each) => moveName(result.trace, each)) ?? [], [result]);
  const change = (moves: string[]): void => {
    hadFocus.current = pane.current!.contains(document.activeElement);
    setMoves(moves);
  };
  const make: Make = (next) => change([...made, moveName(result!.trace, next)]);
  // While a rerun is under way, the result on show lags behind the schedule.
  const standing = isRunning ? scheduled : made;
  const undo = (): void => void (standing.length > 0 && change(standing.slice(0, -1)));
  useKeys({ u: undo }, (run) => run());

  // The button that was pressed is often gone with its move.
  useEffect(() => {
    if (result && hadFocus.current && document.activeElement === document.body)
      pane.current!.querySelector<HTMLElement>('.driver-moves .button, .panel-bar .button')?.focus();
  }, [result]);

  return (
    <section ref={pane} className="pane driver" aria-label="Be the driver" aria-busy={isRunning}>
      <PanelBar title="Be the driver" onClose={stopDriving}>
        <span className="muted driver-count">{counted(made.length, 'move')}</span>
        <div className="driver-tools">
          <IconButton label="Start again" aria-disabled={made.length === 0} onClick={() => change([])}>
            <RotateCcw />
          </IconButton>
          <IconButton label="Undo" title="Undo (U)" aria-disabled={made.length === 0} onClick={undo}>
            <Undo2 />
          </IconButton>
          {drive?.decision && (
            <button
              className="button"
              title="From here on, submit only what OpenCL obliges a driver to"
              onClick={() => make(move('rest'))}
            >
              <FastForward /> Finish the run
            </button>
          )}
        </div>
      </PanelBar>
      {drive && !isRunning && made.length < scheduled.length && (
        <p className="banner" role="alert">
          Move {made.length + 1} of {scheduled.length} is not possible in this program, so the schedule stops
          before it.
        </p>
      )}
      {drive?.decision ? (
        <Options whole={result!.trace} decision={drive.decision} make={make} />
      ) : drive ? (
        <Ending result={result} moves={made.length} />
      ) : (
        <div className="empty" role="status">
          {isRunning ? <LoaderCircle className="spinning" /> : <TriangleAlert />}
          <p>
            {isRunning
              ? 'Running up to the first choice'
              : 'There is nothing to drive until the program runs.'}
          </p>
        </div>
      )}
    </section>
  );
}

function Ending({ result: { outcome, reason }, moves }: { result: RunResult; moves: number }): ReactNode {
  return (
    <div className="empty" role="status">
      {outcome === 'exited' ? <CircleCheck /> : <TriangleAlert />}
      <h2>{outcome === 'hung' ? 'The program hangs' : 'The run is over'}</h2>
      <p>
        {reason && `${reason.message[0].toUpperCase()}${reason.message.slice(1)}. `}
        {moves === 0
          ? 'It left the driver no choice.'
          : 'A conforming driver could do all that you did. Share keeps your moves in the link.'}
      </p>
    </div>
  );
}

/** `whole` is the run as the lazy driver would finish it. */
function Options({ whole, decision, make }: { whole: Trace; decision: Decision; make: Make }): ReactNode {
  const { trace } = decision;
  const rows = useMemo(
    () => [
      ...group(
        decision.moves,
        ({ kind, command }) => `${command} ${kind === 'submit' || kind === 'callback' ? kind : ''}`,
      ),
    ],
    [decision],
  );
  const refusals = useMemo(() => refusalsOf(decision), [decision]);
  return (
    <div className="driver-options" role="group" aria-label="Next steps" tabIndex={0}>
      <h3>Allowed now</h3>
      {rows.length === 0 && <p>Nothing. Finish the run to see the hang, or undo.</p>}
      <Rows className="driver-moves" label="Allowed now" items={rows}>
        {([key, moves]) => <Moves key={key} whole={whole} decision={decision} moves={moves} make={make} />}
      </Rows>
      {refusals.length > 0 && <h3>Not allowed</h3>}
      <Rows className="driver-refusals" label="Not allowed" items={refusals}>
        {({ action, command, reason }, index) => (
          <li key={index}>
            <Ban />
            <span>
              <strong>{action}</strong>
              {command !== NONE && (
                <>
                  {' '}
                  <CommandLink trace={trace} row={command} />
                </>
              )}
              : <Why trace={trace} reason={reason()} />
            </span>
          </li>
        )}
      </Rows>
    </div>
  );
}

interface RowsProps<Item> {
  className: string;
  label: string;
  items: Item[];
  children(item: Item, index: number): ReactNode;
}

function Rows<Item>({ className, label, items, children }: RowsProps<Item>): ReactNode {
  const [limit, setLimit] = useState(ROWS_AT_FIRST);
  return (
    <>
      <ul className={className} aria-label={label}>
        {items.slice(0, limit).map(children)}
      </ul>
      {items.length > limit && (
        <button className="subject-link" onClick={() => setLimit(limit + ROWS_MORE)}>
          {formatCount(items.length - limit)} more
        </button>
      )}
    </>
  );
}
