// One side's elements: a page of values, or all of them as cells.

import { range as numbersIn } from 'd3-array';
import { useLayoutEffect, useMemo, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { MARKS, tally } from '../../trace/playback/marks.ts';
import type { Format } from '../../trace/playback/memory-log.ts';
import { formatCount } from '../../trace/query/units.ts';
import { NONE } from '../../trace/table.ts';
import { useSize, type Size } from '../controls/use-size.ts';
import { usePalette } from '../timeline/use-canvas.ts';
import { drawMemory, patternOf, type ValueRange } from './draw-memory.ts';
import { Grid } from './grid.ts';
import { MARK_NAMES, marksOn, SHOWN_MARKS, type ShownMark, type Side } from './sides.ts';
import { formatElement, formatScalar } from './values.ts';

export const MODES = { values: 'Values', heat: 'Heat map', picture: 'Picture' } as const;
export type Mode = keyof typeof MODES;

export const PAGE_OF_VALUES = 256;
const LARGEST_CELL = 40;
/** For choosing how many columns of values fit. */
const CHARACTER_PIXELS = 7.25;
const INDEX_CHARACTERS = 7;
const LEAST_CHARACTERS = 4;
/** Room around the cells for the selection's ring. */
const MARGIN = 4;

interface SideProps {
  side: Side;
  mode: Mode;
  format: Format;
  range: ValueRange;
  /** The characters that a scalar gets: the same on both sides, so that their rows line up. */
  digits: number;
  /** Elements count from the start of the side's stretch, and `first` is that one's number in the block. */
  first: number;
  selected: number;
  /** Where the arrows start from, and whose page of values is shown. */
  cursor: number;
  onSelect(element: number): void;
}

/** `children` stand in for elements that do not exist. */
export function SideView({
  label,
  children,
  ...props
}: SideProps & { label: string; children: ReactNode }): ReactNode {
  const { side, mode, format, digits, selected, cursor, onSelect } = props;
  const box = useRef<HTMLDivElement>(null);
  const size = useSize(box);
  const count = side.marks.length;
  const aspect = size.width / size.height || 1;
  const grid = useMemo(() => new Grid(count, format, aspect), [count, format, aspect]);
  const room = (size.width / CHARACTER_PIXELS - INDEX_CHARACTERS) / ((digits + 2) * format.lanes);
  const fitting = 2 ** Math.floor(Math.log2(Math.max(1, room)));
  const columns =
    mode !== 'values' ? grid.width : format.width && format.width <= fitting ? format.width : fitting;

  const onKeyDown = (event: KeyboardEvent): void => {
    const distances: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
    };
    if (!Object.hasOwn(distances, event.key)) return;
    event.preventDefault();
    onSelect(cursor + (selected === NONE ? 0 : distances[event.key]));
  };
  const exists = side.marks.some((marks) => !(marks & MARKS.absent));
  return (
    <div
      ref={box}
      className={`memory-elements ${mode}`}
      role="group"
      aria-label={`${label}. The arrow keys select an element.`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {!exists && <p className="empty">{children}</p>}
      {exists && mode === 'values' && <Values {...props} columns={columns} />}
      {exists && mode !== 'values' && Math.min(size.width, size.height) > 2 * MARGIN && (
        <Cells {...props} grid={grid} size={size} />
      )}
    </div>
  );
}

/** In characters, of one scalar. */
export function widestOnPage({ scalars, marks }: Side, { scalar, lanes }: Format, cursor: number): number {
  const start = cursor - (cursor % PAGE_OF_VALUES);
  const end = Math.min(marks.length, start + PAGE_OF_VALUES);
  let widest = LEAST_CHARACTERS;
  for (let at = start * lanes; at < end * lanes; at++)
    if (!(marks[Math.floor(at / lanes)] & (MARKS.absent | MARKS.undefined)))
      widest = Math.max(widest, formatScalar(scalars[at], scalar).length);
  return widest;
}

function Values({
  side,
  format,
  first,
  selected,
  cursor,
  columns,
  onSelect,
}: SideProps & { columns: number }): ReactNode {
  const start = cursor - (cursor % PAGE_OF_VALUES);
  const end = Math.min(side.marks.length, start + PAGE_OF_VALUES);
  const chosen = useRef<HTMLTableCellElement>(null);
  useLayoutEffect(() => {
    if (selected !== NONE) chosen.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [selected]);

  return (
    <table>
      <tbody>
        {numbersIn(start, end, columns).map((row) => (
          <tr key={row}>
            <th scope="row">{first + row < 0 ? '' : first + row}</th>
            {numbersIn(row, Math.min(end, row + columns)).map((element) => {
              const marks = side.marks[element];
              const text = marks & MARKS.undefined ? '?' : formatElement(side.scalars, element, format);
              return (
                <td
                  key={element}
                  ref={element === selected ? chosen : undefined}
                  data-marks={marksOn(marks).join(' ')}
                  aria-current={element === selected}
                  onClick={() => onSelect(element)}
                >
                  {marks & MARKS.absent ? '' : text}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Cells({
  side,
  mode,
  format,
  range,
  grid,
  size,
  selected,
  onSelect,
}: SideProps & { grid: Grid; size: Size }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  const cell = Math.min(
    LARGEST_CELL,
    (size.width - 2 * MARGIN) / grid.columns,
    (size.height - 2 * MARGIN) / grid.rows,
  );
  useLayoutEffect(
    () =>
      drawMemory(canvas.current!, {
        side,
        grid,
        format,
        asPicture: mode === 'picture',
        range,
        cell,
        palette,
      }),
    [side, grid, format, mode, range, cell, palette],
  );
  const at = grid.cellOf(selected);
  return (
    <div
      className="memory-cells"
      style={{ margin: MARGIN, width: grid.columns * cell, height: grid.rows * cell }}
    >
      <canvas
        ref={canvas}
        aria-hidden
        onClick={({ nativeEvent: { offsetX, offsetY } }) => {
          const element = grid.elementAt(Math.floor(offsetX / cell), Math.floor(offsetY / cell));
          if (element !== NONE) onSelect(element);
        }}
      />
      {selected !== NONE && (
        <span
          style={{
            left: (at % grid.columns) * cell,
            top: Math.floor(at / grid.columns) * cell,
            width: cell,
            height: cell,
          }}
        />
      )}
    </div>
  );
}

/** The legend, and the marks in words. Each leads to its first element. */
export function MarkList({
  side,
  mode,
  first,
  onSelect,
}: Pick<SideProps, 'side' | 'mode' | 'first' | 'onSelect'>): ReactNode {
  const tallies = useMemo(() => SHOWN_MARKS.map((mark) => ({ mark, ...tally(side.marks, mark) })), [side]);
  return tallies
    .filter(({ count }) => count > 0)
    .map(({ mark, count, first: from, last }) => (
      <button
        key={mark}
        className="memory-mark"
        data-mark={mark}
        title={`From element ${first + from} to ${first + last}`}
        onClick={() => onSelect(from)}
      >
        {mode !== 'values' && <Swatch mark={mark} />}
        <span data-marks={mode === 'values' ? mark : undefined}>{formatCount(count)}</span> {MARK_NAMES[mark]}
      </button>
    ));
}

function Swatch({ mark }: { mark: ShownMark }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  useLayoutEffect(() => {
    const element = canvas.current!;
    element.width = element.height = 16 * devicePixelRatio;
    const context = element.getContext('2d')!;
    context.fillStyle = patternOf(context, mark, palette);
    context.fillRect(0, 0, element.width, element.height);
  }, [mark, palette]);
  return <canvas ref={canvas} aria-hidden />;
}
