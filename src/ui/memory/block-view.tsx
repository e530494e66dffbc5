// One block of memory at the playhead, with its copy on the other side beside it.

import { useMemo, useState, type ReactNode } from 'react';
import { Contents } from '../../trace/playback/contents.ts';
import { pairingAt, pairingsOf } from '../../trace/playback/marks.ts';
import { isOnHost, type Block, type Format } from '../../trace/playback/memory-log.ts';
import { NONE } from '../../trace/table.ts';
import { Segmented } from '../controls/segmented.tsx';
import { PanelBar } from '../playback/panel-bar.tsx';
import { FormatFields, Pager, Remarks } from './bars.tsx';
import { HEAT_COLOURS, rangeOf } from './draw-memory.ts';
import { ElementDetails } from './element-details.tsx';
import type { Recorded } from './recording.ts';
import { MarkList, MODES, PAGE_OF_VALUES, SideView, widestOnPage, type Mode } from './side-view.tsx';
import { copyOf, defaultFormat, otherOf, sidesAt } from './sides.ts';
import { elementBytes, formatScalar } from './values.ts';

/** A larger block is shown in pages. */
const PAGE_BYTES = 4 * 2 ** 20;
const PAGE_ELEMENTS = 2 ** 20;
const FEW_ELEMENTS = 64;
const HEAT_SCALE = `linear-gradient(to right, ${HEAT_COLOURS.filter((_, level) => level % 51 === 0).join()})`;

interface BlockProps {
  recorded: Recorded;
  isCurrent: boolean;
  block: number;
  names: string[];
  /** Chooses the block. */
  children: ReactNode;
}

export function BlockView({ recorded, isCurrent, block, names, children }: BlockProps): ReactNode {
  const { log, time, writes } = recorded;
  const [chosenFormat, setFormat] = useState<Format>();
  const [chosenMode, setMode] = useState<Mode>();
  const [chosenCopy, setCopy] = useState<string>();
  const [chosenCursor, setCursor] = useState({ cursor: 0, isSelected: false });

  const pairings = useMemo(() => pairingsOf(log, block), [log, block]);
  const format = useMemo(
    () => chosenFormat ?? defaultFormat(log, block, pairings),
    [chosenFormat, log, block, pairings],
  );
  const size = elementBytes(format);
  const count = Math.ceil(log.blocks[block].size / size);
  const { cursor, isSelected } =
    chosenCursor.cursor < count ? chosenCursor : { cursor: 0, isSelected: false };
  const mode = chosenMode ?? defaultMode(format, count);
  const most = Math.min(PAGE_ELEMENTS, Math.floor(PAGE_BYTES / size));
  const row = format.width && format.width <= most ? format.width : PAGE_OF_VALUES;
  const page = count <= most ? count : most - (most % row);
  const start = cursor - (cursor % page);

  const ofChosenCopy = pairings.filter((each) => names[otherOf(each, block)] === chosenCopy);
  const pairing = pairingAt(ofChosenCopy.length > 0 ? ofChosenCopy : pairings, time);
  const own = useMemo(
    () => new Contents(log, block, start * size, Math.min(page, count - start) * size),
    [log, block, start, size, page, count],
  );
  const both = useMemo(() => (pairing ? [own, copyOf(own, pairing)] : [own]), [own, pairing]);
  const made = pairing && pairing.times[0] <= time ? pairing : undefined;
  const sides = useMemo(() => sidesAt(both, writes, format, made), [both, writes, format, made]);
  const range = useMemo(() => rangeOf(sides, format.lanes), [sides, format]);
  const digits = Math.max(...sides.map((side) => widestOnPage(side, format, cursor - start)));
  const copies = useMemo(
    () => [...new Set(pairings.map((each) => names[otherOf(each, block)]))],
    [pairings, names, block],
  );

  const moveTo = (element: number, selects: boolean): void =>
    setCursor({ cursor: Math.max(0, Math.min(count - 1, element)), isSelected: selects });
  const reformat = (next: Format): void => {
    setFormat(next);
    setCursor({ cursor: 0, isSelected: false });
  };

  return (
    <>
      <PanelBar title="Memory">
        {children}
        <Segmented label="Show as" options={MODES} value={mode} onChange={setMode} />
        <FormatFields format={format} onChange={reformat} />
      </PanelBar>
      <div className={`memory-sides ${isCurrent ? '' : 'stale'}`}>
        {sides.map((side, index) => {
          const { contents } = side;
          const place = isOnHost(side.block) ? 'Host' : 'Device';
          const view = {
            side,
            mode,
            first: Math.floor(contents.start / size),
            onSelect: (element: number) => moveTo(start + element, true),
          };
          return (
            <div key={place} className="memory-side" role="group" aria-label={place}>
              <div className="memory-heading">
                <h3>{place}</h3>
                {contents === own || copies.length < 2 ? (
                  <code>{names[contents.block]}</code>
                ) : (
                  <select
                    aria-label="Copy to compare"
                    value={names[contents.block]}
                    onChange={({ target }) => setCopy(target.value)}
                  >
                    {copies.map((name) => (
                      <option key={name}>{name}</option>
                    ))}
                  </select>
                )}
                {side.block.deleted <= time && (
                  <span className="badge">{side.block.kind === 'mapping' ? 'unmapped' : 'freed'}</span>
                )}
                <MarkList {...view} />
              </div>
              <SideView
                {...view}
                label={`Elements of ${names[contents.block]}`}
                format={format}
                range={range}
                digits={digits}
                cursor={cursor - start}
                selected={isSelected ? cursor - start : NONE}
              >
                {whyAbsent(side.block, time)}
              </SideView>
              <p className="memory-details" role="status">
                {!isSelected && index === 0 && (
                  <span className="muted">Select an element to see who wrote it.</span>
                )}
                {isSelected && (
                  <ElementDetails
                    recorded={recorded}
                    side={side}
                    format={format}
                    first={view.first}
                    element={cursor - start}
                  />
                )}
              </p>
            </div>
          );
        })}
      </div>
      <div className="memory-footer">
        {mode === 'heat' && (
          <span className="memory-scale">
            {formatScalar(range[0], format.scalar)} <i style={{ background: HEAT_SCALE }} />{' '}
            {formatScalar(range[1], format.scalar)}
          </span>
        )}
        <Remarks recorded={recorded} block={block} count={count} />
        <Pager
          first={mode === 'values' ? cursor - ((cursor - start) % PAGE_OF_VALUES) : start}
          size={mode === 'values' ? PAGE_OF_VALUES : page}
          count={count}
          onMove={(element) => moveTo(element, false)}
        />
      </div>
    </>
  );
}

function defaultMode({ channels, lanes, width }: Format, count: number): Mode {
  if (count <= FEW_ELEMENTS) return 'values';
  return channels || (width && lanes >= 3) ? 'picture' : 'heat';
}

function whyAbsent(block: Block, time: number): string {
  if (block.deleted <= time) return 'It was gone before the stretch of the run that is recorded.';
  if (block.kind === 'array') return 'No OpenCL call has been given this array yet.';
  return block.kind === 'mapping' ? 'It has not been mapped yet.' : 'It has not been created yet.';
}
