// The canvas, and the pointer on it. The canvas is only as tall as the pane and stays put while the lanes scroll.

import {
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { useShallow } from 'zustand/shallow';
import type { Subject } from '../../trace/query/keys.ts';
import { subjectLocation } from '../../trace/query/names.ts';
import type { Outcome } from '../../trace/result.ts';
import type { Trace } from '../../trace/trace.ts';
import { useSize } from '../controls/use-size.ts';
import { deferred } from '../deferred.ts';
import { playheadOf } from '../playback/playhead.ts';
import { PlayheadLine } from '../playback/playhead-line.tsx';
import { hoverLine, setView, useStore } from '../store.ts';
import { useExportable } from '../views/exportable.ts';
import { frameSelection, pointAt, selectNeighbour } from './actions.ts';
import { canvasSurface } from './draw/canvas-surface.ts';
import { drawTimeline } from './draw/draw-timeline.ts';
import { drawPlayhead } from './draw/guides.ts';
import { legendEntries } from './draw/legend-entries.ts';
import type { Pen } from './draw/marks.ts';
import type { Scene } from './draw/scene.ts';
import { LaneTitles } from './lane-titles.tsx';
import type { Axis } from './model/axis.ts';
import type { Lanes } from './model/lane.ts';
import { Layout, RULER_HEIGHT, spanOf } from './model/layout.ts';
import { metricsOf } from './model/metrics.ts';
import { pick, type Hit, type Target } from './model/pick.ts';
import { centreWindow, Viewport } from './model/viewport.ts';
import { usePointed } from './selection.ts';
import { usePalette, useScale } from './use-canvas.ts';

const useGestures = deferred(() => import('./gestures.ts'));
const useTooltip = deferred(() => import('./tooltip.tsx'));

interface PlotProps extends Pick<
  Scene,
  'trace' | 'findings' | 'selected' | 'pinned' | 'shading' | 'criticalPath' | 'difference'
> {
  /** For an export, where there are several plots. */
  title?: string;
  lanes: Lanes;
  axis: Axis;
  /** Undefined while the run is under way. */
  outcome: Outcome | undefined;
  onPick: (subject: Subject | undefined, event: MouseEvent) => void;
}

interface Hover {
  hit: Hit;
  trace: Trace;
  clientX: number;
  clientY: number;
}

export function Plot({ title, lanes, axis, outcome, onPick, ...shown }: PlotProps): ReactNode {
  const { trace, findings, selected, shading, criticalPath } = shown;
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const area = useRef<HTMLDivElement>(null);
  const targets = useRef<Target[]>([]);
  const size = useSize(scroller);
  const palette = usePalette();
  const { window, collapsed } = useStore((state) => state.view);
  const selectedFinding = useStore((state) => (state.trace === trace ? state.selectedFinding : null));
  const tailLabel = describeTail(outcome);
  const [scrollTop, setScrollTop] = useState(0);
  const [lastHover, setHover] = useState<Hover | null>(null);

  const hover = lastHover?.trace === trace ? lastHover : null;
  const pointed = usePointed(trace);
  const hovered = hover?.hit.subject ?? pointed;
  const { scale, width, gutter, plotLeft, plotWidth } = metricsOf(size.width, useScale(size.width));
  const layout = useMemo(
    () => new Layout(trace, lanes, collapsed, selected),
    [trace, lanes, collapsed, selected],
  );
  const viewport = useMemo(
    () => new Viewport(axis, window, plotLeft, plotWidth),
    [axis, window, plotLeft, plotWidth],
  );
  const { followGestures } = useGestures() ?? {};
  const { Tooltip } = useTooltip() ?? {};
  useLayoutEffect(
    () => followGestures?.(area.current!, scroller.current!, (plotLeft - gutter) * scale, plotWidth * scale),
    [followGestures, plotLeft, gutter, plotWidth, scale],
  );

  const scene = useSame({ ...shown, selectedFinding, tailLabel, layout, viewport, gutter, width });
  useLayoutEffect(() => {
    if (size.width === 0) return;
    const surface = canvasSurface(canvas.current!, size, palette.fontFamily, scale);
    const onScreen = { hovered, height: size.height / scale, scrollTop: scrollTop / scale };
    targets.current = drawTimeline({ surface, palette }, { ...scene, ...onScreen });
  }, [scene, size, palette, scale, scrollTop, hovered]);
  useExportable(scroller, () => {
    const whole = { ...scene, hovered: null, height: layout.height, scrollTop: 0 };
    const entries = legendEntries({ trace, lanes, findings, hasCriticalPath: Boolean(criticalPath?.length) });
    const now = playheadOf(useStore.getState())?.time;
    const draw = (pen: Pen): void => {
      drawTimeline(pen, whole);
      drawPlayhead(pen, viewport, [RULER_HEIGHT, layout.height], now);
    };
    return { title, figure: { width, height: layout.height, draw }, legend: entries };
  });

  useNewSelection(() => {
    if (!selected) return;
    const [from, to] = spanOf(trace, selected).map((time) => viewport.axis.position(time));
    if (to < window[0] || from > window[1]) setView({ window: centreWindow(window, from) });
    const { top, height } = layout.bandOf(selected);
    const [least, most] = [(top + height) * scale - size.height, (top - RULER_HEIGHT) * scale];
    scroller.current!.scrollTop = Math.min(most, Math.max(least, scroller.current!.scrollTop));
  });

  const pointOf = (event: MouseEvent): [x: number, y: number] => {
    const box = scroller.current!.getBoundingClientRect();
    return [(event.clientX - box.left) / scale, (event.clientY - box.top) / scale];
  };
  const hitOf = (event: MouseEvent): Hit | null => {
    const [x, y] = pointOf(event);
    return y < RULER_HEIGHT
      ? null
      : pick(trace, layout, viewport, targets.current, [x, y + scrollTop / scale]);
  };
  const showHover = (next: Hover | null): void => {
    const subject = next?.hit.subject;
    const same = subject && subject.table === hovered?.table && subject.row === hovered.row;
    // The same subject must stay the same object, or every move of the pointer would redraw.
    setHover(next && same ? { ...next, hit: { ...next.hit, subject: hovered } } : next);
    hoverLine((subject && subjectLocation(trace, subject)) ?? null);
  };

  return (
    <div
      ref={scroller}
      className="plot"
      role="group"
      aria-label="Lanes. The left and right arrows select a command, and the table holds the same as text."
      tabIndex={0}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={(event) => {
        if (event.key === 'ArrowLeft' || event.key === 'ArrowRight')
          selectNeighbour(useStore.getState().trace!, event.key === 'ArrowLeft' ? -1 : 1);
      }}
    >
      <div className="plot-content" style={{ height: layout.height * scale }}>
        <PlayheadLine viewport={viewport} scale={scale} gutter={gutter} height={size.height} />
        <canvas ref={canvas} style={size} aria-hidden />
        <LaneTitles layout={layout} gutter={gutter} scale={scale} />
        <div
          ref={area}
          className="plot-area"
          style={{ left: gutter * scale, cursor: hovered ? 'pointer' : undefined }}
          onPointerMove={(event) => {
            const hit = event.buttons === 0 && event.pointerType !== 'touch' ? hitOf(event) : null;
            showHover(hit && { hit, trace, clientX: event.clientX, clientY: event.clientY });
            pointAt(viewport.position(pointOf(event)[0]));
          }}
          onPointerLeave={() => {
            showHover(null);
            pointAt(undefined);
          }}
          onPointerDown={() => scroller.current!.focus({ preventScroll: true, focusVisible: false })}
          onWheelCapture={() => showHover(null)}
          onClick={(event) => onPick(hitOf(event)?.subject, event)}
          onDoubleClick={() => frameSelection(useStore.getState().trace!, axis)}
        />
      </div>
      {hover && Tooltip && <Tooltip {...hover} findings={findings} shading={shading} />}
    </div>
  );
}

/** The object of the last render, if its fields are the same. */
function useSame<Fields extends object>(fields: Fields): Fields {
  return useShallow((latest: Fields) => latest)(fields);
}

/** Runs after the user selects something, but not when a link or a rerun brings a selection along with its view. */
function useNewSelection(effect: () => void): void {
  const [count, setCount] = useState(0);
  const run = useEffectEvent(effect);
  useEffect(
    () =>
      useStore.subscribe((now, before) => {
        if (now.selection !== before.selection && now.view === before.view) setCount((old) => old + 1);
      }),
    [],
  );
  useEffect(() => {
    if (count > 0) run();
  }, [count]);
}

function describeTail(outcome: Outcome | undefined): string {
  if (outcome === 'hung') return 'hangs';
  return outcome === 'exited' ? 'never' : outcome ? 'cut short' : 'not yet';
}
