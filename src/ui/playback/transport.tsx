// Play, pause, step and scrub, with the caption of the step.

import { Pause, Play, SkipBack, SkipForward, StepBack, StepForward } from 'lucide-react';
import { useEffect, useMemo, type ComponentProps, type ReactNode } from 'react';
import { captionOf } from '../../trace/playback/caption.ts';
import { stepAtEnd, stepsOf } from '../../trace/playback/steps.ts';
import { formatCount, formatTime } from '../../trace/query/units.ts';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { useKeys } from '../controls/use-keys.ts';
import { useStore } from '../store.ts';
import { changeSpeed, pause, PLAYBACK_KEYS, step, togglePlay, usePlayer } from './player.ts';
import { lastIndex, seek, usePlayhead } from './playhead.ts';
import './playback.css';

/** The slider's length until the steps have been listed, which a run that is only passing by is spared. */
const UNCOUNTED = 100_000;
/** A run that has stayed on show this long has its steps listed ahead of the first scrub, unless that would be felt. */
const AHEAD = { afterMs: 1000, mostCommands: 100_000 };

/** `children` go at the end of the row of controls. */
export function Transport({ children }: { children?: ReactNode }): ReactNode {
  const trace = useStore((state) => state.trace);
  return trace && <TransportOf trace={trace}>{children}</TransportOf>;
}

function TransportOf({ trace, children }: { trace: Trace; children: ReactNode }): ReactNode {
  const playhead = usePlayhead();
  const { playing, speed } = usePlayer();
  const output = useStore((state) => state.output);
  const outcome = useStore(({ result }) => (result?.trace === trace ? result.outcome : undefined));
  const last = useStore((state) => (playhead && state.trace ? lastIndex(state) : UNCOUNTED));
  const index = playhead?.index ?? last;
  const caption = useMemo(
    () => captionOf({ trace, output, outcome }, playhead ?? stepAtEnd(trace)),
    [trace, output, outcome, playhead],
  );
  useKeys(PLAYBACK_KEYS, ({ run }) => run());
  useEffect(() => {
    if (!outcome || trace.commands.length > AHEAD.mostCommands) return undefined;
    const timer = setTimeout(() => stepsOf(trace), AHEAD.afterMs);
    return () => clearTimeout(timer);
  }, [trace, outcome]);

  return (
    <section className="transport" aria-label="Playback">
      <div className="transport-buttons">
        <Control label="Go to the start" spent={index === 0} onClick={() => step(-Infinity)}>
          <SkipBack />
        </Control>
        <Control label="Step back" hint="J" spent={index === 0} onClick={() => step(-1)}>
          <StepBack />
        </Control>
        <Control label={playing ? 'Pause' : 'Play'} hint="K" data-main onClick={togglePlay}>
          {playing ? <Pause /> : <Play />}
        </Control>
        <Control label="Step forward" hint="L" spent={index === last} onClick={() => step(1)}>
          <StepForward />
        </Control>
        <Control label="Go to the end" spent={index === last} onClick={() => step(Infinity)}>
          <SkipForward />
        </Control>
        <Control label={`Speed: ${speed}×`} data-speed onClick={changeSpeed}>
          {speed}×
        </Control>
      </div>
      <input
        type="range"
        aria-label="Playhead"
        aria-valuetext={playhead ? `Step ${index} of ${last}` : 'The end of the run'}
        max={last}
        value={index}
        onChange={({ target }) => {
          pause();
          seek(Math.floor((target.valueAsNumber * lastIndex(useStore.getState())) / last));
        }}
      />
      {children}
      <p className="transport-caption">
        <span role="status" aria-label="This step" aria-live={playing ? 'off' : 'polite'}>
          {caption}
          {!playhead && <span className="muted"> Play, step or drag to go through it.</span>}
        </span>
        {playhead && (
          <span className="muted">
            {formatCount(index)} of {formatCount(last)} · {formatTime(playhead.time)}
          </span>
        )}
      </p>
    </section>
  );
}

interface ControlProps extends ComponentProps<'button'> {
  label: string;
  hint?: string;
  /** It would do nothing. A disabled button would drop the keyboard's focus. */
  spent?: boolean;
}

function Control({ label, hint, spent, ...button }: ControlProps): ReactNode {
  const title = hint ? `${label} (${hint})` : label;
  return <IconButton label={label} aria-disabled={spent} title={title} {...button} />;
}
