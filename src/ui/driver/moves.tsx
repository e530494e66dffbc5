// One row of the legal moves, and the words on its buttons.

import { useState, type ReactNode } from 'react';
import { move, type Decision, type Move } from '../../trace/playback/moves.ts';
import { nextCall } from '../../trace/playback/options.ts';
import { commandName, kindOf, queueName, subjectLocation, subjectName } from '../../trace/query/names.ts';
import { formatCount } from '../../trace/query/units.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { CommandLink } from '../inspector/parts.tsx';

/** A kernel with more groups than this has a field for their number, not a button for each. */
const GROUP_BUTTONS = 32;

export type Make = (move: Move) => void;

/** The moves of the host, of one queue, of one command or of its callbacks. */
export function Moves({
  whole,
  decision,
  moves,
  make,
}: {
  whole: Trace;
  decision: Decision;
  moves: Move[];
  make: Make;
}): ReactNode {
  const { trace } = decision;
  const [{ kind, command }] = moves;
  const kernel = kind === 'finish' ? decision.kernels.find((each) => each.command === command) : undefined;
  return (
    <li>
      <span>
        {command === NONE ? (
          <Host whole={whole} decision={decision} />
        ) : (
          <Subject trace={trace} first={moves[0]} />
        )}
      </span>
      {moves.map((each) => {
        const { text, name, title } = labelOf(trace, each, kind === 'start');
        return (
          <button
            key={`${each.kind} ${each.number}`}
            className="button"
            aria-label={name}
            title={title}
            onClick={() => make(each)}
          >
            {text}
          </button>
        );
      })}
      {kernel && <Groups {...kernel} make={make} />}
    </li>
  );
}

function Host({ whole, decision }: { whole: Trace; decision: Decision }): ReactNode {
  const next = nextCall(whole, decision);
  return (
    <>
      <strong>Host</strong>{' '}
      <span className="muted">
        on to {next ? `${subjectName(whole, next)}, line ${subjectLocation(whole, next)!.line}` : 'its end'}
      </span>
    </>
  );
}

function Subject({ trace, first: { kind, command } }: { trace: Trace; first: Move }): ReactNode {
  const link = <CommandLink trace={trace} row={command} />;
  if (kind === 'submit')
    return (
      <>
        <strong>{queueName(trace, trace.commands.queue[command])}</strong>{' '}
        <span className="muted">up to</span> {link}
      </>
    );
  if (kind === 'callback')
    return (
      <>
        <strong>Callback</strong> <span className="muted">of</span> {link}
      </>
    );
  const { parent, workItem } = trace.commands;
  return (
    <>
      {link} {parent[command] !== NONE && <span className="muted">from work-item {workItem[command]}</span>}
    </>
  );
}

function labelOf(
  trace: Trace,
  { kind, command, number }: Move,
  mayStart: boolean,
): { text: string; name: string; title: string } {
  const it = command === NONE ? '' : commandName(trace, command);
  switch (kind) {
    case 'submit':
      return {
        text: 'Submit',
        name: `Submit ${queueName(trace, trace.commands.queue[command])}`,
        title: 'A driver may flush a queue at any time (OPEN-1)',
      };
    case 'start':
      return {
        text: 'Start',
        name: `Start ${it}`,
        title:
          kindOf(trace, command) === 'kernel'
            ? 'Then choose its work-groups one by one'
            : 'Moves its bytes, and leaves it running',
      };
    case 'finish':
      return mayStart
        ? { text: 'Run', name: `Run ${it}`, title: 'Starts it and finishes it' }
        : { text: 'Finish', name: `Finish ${it}`, title: 'Does what is left of its work, and ends it' };
    case 'callback':
      return {
        text: number === 0 ? 'Run' : `Run ${number + 1}`,
        name: `Run ${number === 0 ? 'the callback' : `callback ${number + 1}`} of ${it}`,
        title: 'Runs it to its end',
      };
    case 'host-until-blocked':
      return {
        text: 'Until it waits',
        name: 'Go on until it waits',
        title: 'The device does nothing meanwhile',
      };
    default:
      return { text: 'Go on', name: 'Go on', title: 'Through its next call' };
  }
}

function Groups({ command, groups, chosen, make }: Decision['kernels'][number] & { make: Make }): ReactNode {
  const [typed, setTyped] = useState('');
  const run = (number: number): void => make(move('group', command, number));
  const isLeft = (number: number): boolean => number < groups && !chosen.includes(number);
  if (groups <= GROUP_BUTTONS) {
    return (
      <div className="driver-groups">
        <span className="muted">Work-group</span>
        {Array.from({ length: groups }, (_, number) => (
          <button
            key={number}
            className="button"
            aria-label={`Run work-group ${number}`}
            aria-disabled={!isLeft(number)}
            onClick={() => isLeft(number) && run(number)}
          >
            {number}
          </button>
        ))}
      </div>
    );
  }
  let suggested = 0;
  while (chosen.includes(suggested)) suggested++;
  const number = typed === '' ? suggested : Number(typed);
  return (
    <form
      className="driver-groups"
      onSubmit={(event) => {
        event.preventDefault();
        if (isLeft(number)) run(number);
        setTyped('');
      }}
    >
      <label>
        <span className="muted">Work-group</span>{' '}
        <input
          inputMode="numeric"
          placeholder={String(suggested)}
          value={typed}
          onChange={({ target }) => /^\d{0,9}$/.test(target.value) && setTyped(target.value)}
        />
      </label>
      <button className="button" aria-disabled={!isLeft(number)}>
        Run it
      </button>
      <span className="muted">
        {formatCount(chosen.length)} of {formatCount(groups)} have run
      </span>
    </form>
  );
}
