// Finds where the text given to clCreateProgramWithSource was written, so that diagnostics can point there.
//
// A host may have read the text from files, glued it from string literals, filled in a template or stringified it with
// a macro. All of those keep what is not white space, so only that is compared. The text is covered from left to right
// by the longest pieces that some file, or some file's string literals, hold. What lies between two pieces was computed,
// and is placed at the end of the piece before it.

import { bisectRight } from 'd3-array';
import type { Host } from '../runtime/host.ts';
import { isBinary, textOf } from '../scenario/content.ts';
import { literalsOf } from '../scenario/literals.ts';
import type { ScenarioFile } from '../scenario/scenario.ts';
import type { Location } from '../trace/location.ts';
import { LineIndex } from './line-index.ts';

/** A shorter match is likelier to be chance. */
const ANCHOR_LENGTH = 8;
/** These three bound the search when the text was generated or the files are data. */
const MAX_FILE_LENGTH = 2 ** 21;
const MAX_CANDIDATES = 64;
const MAX_SEARCHES = 2_000;

const HOST_SOURCE = /\.([cm]?[jt]s|[ch](c|h|pp|xx|\+\+)?|inc)$/i;

/** A text without its white space, and where each remaining character came from. */
interface Squeezed {
  characters: string;
  offsets(): ArrayLike<number>;
}

interface Origin extends Squeezed {
  file: string;
  lines(): LineIndex;
}

interface Piece {
  start: number;
  length: number;
  origin: Origin;
  originStart: number;
}

export type SourceLocator = Host['locateSource'];
type ProgramSource = ReturnType<SourceLocator>;

/** Keep the locator for as long as the files: it remembers its answers. */
export function createSourceLocator(files: readonly ScenarioFile[]): SourceLocator {
  const origins = once(() => files.flatMap(originsOf));
  const known = new Map<string, ProgramSource>();
  return (text, call) => {
    const key = `${call.file}:${call.line}:${text}`;
    if (!known.has(key)) known.set(key, { text, locate: locatorOf(text, call, origins) });
    return known.get(key)!;
  };
}

function locatorOf(text: string, call: Location, origins: () => Origin[]): ProgramSource['locate'] {
  const visible = text.replace(/^\uFEFF/, '');
  const squeezed = squeeze(visible);
  const lines = once(() => new LineIndex(visible));
  const pieces = once(() => cover(squeezed.characters, origins()));
  const starts = once(() => pieces().map(({ start }) => start));
  return (line, column) => {
    const offsets = squeezed.offsets();
    const wanted = lines().offsetOf(line, column);
    const next = bisectRight(offsets, wanted - 1);
    // The place just after a word, where a ';' is missing, belongs to that word's line and not to the next word's.
    const past = Number(offsets[next] !== wanted && offsets[next - 1] === wanted - 1);
    const index = next - past;
    const piece = pieces()[bisectRight(starts(), index) - 1];
    if (!piece) return call;
    const { origin, originStart, start, length } = piece;
    const offset = origin.offsets()[originStart + Math.min(index - start, length - 1)];
    return { file: origin.file, ...origin.lines().positionAt(offset + past) };
  };
}

function cover(text: string, origins: Origin[]): Piece[] {
  const pieces: Piece[] = [];
  let covered = 0;
  for (let at = 0, searches = 0; at < text.length && searches < MAX_SEARCHES; searches++) {
    const piece = longestPiece(text, at, origins, pieces.at(-1));
    if (!piece) {
      at += ANCHOR_LENGTH / 2;
      continue;
    }
    while (
      piece.start > covered &&
      text[piece.start - 1] === piece.origin.characters[piece.originStart - 1]
    ) {
      piece.start--;
      piece.originStart--;
      piece.length++;
    }
    pieces.push(piece);
    at = covered = piece.start + piece.length;
  }
  return pieces;
}

function longestPiece(text: string, start: number, origins: Origin[], previous?: Piece): Piece | undefined {
  const anchor = text.slice(start, start + ANCHOR_LENGTH);
  let best: Piece | undefined;
  const consider = (origin: Origin, from: number): void => {
    const { characters } = origin;
    let originStart = characters.indexOf(anchor, from);
    for (let tried = 0; originStart >= 0 && tried < MAX_CANDIDATES; tried++) {
      let length = anchor.length;
      while (start + length < text.length && text[start + length] === characters[originStart + length])
        length++;
      const isWholeFile = length === characters.length && length === text.length;
      if (!best || length > best.length || (isWholeFile && best.length !== best.origin.characters.length)) {
        best = { start, length, origin, originStart };
      }
      originStart = characters.indexOf(anchor, originStart + 1);
    }
  };
  // Among equals, the text goes on where the last piece ended. A short tail is found nowhere else.
  if (previous) consider(previous.origin, previous.originStart + previous.length);
  if (!previous || anchor.length === ANCHOR_LENGTH) for (const origin of origins) consider(origin, 0);
  return best;
}

function originsOf({ path, content }: ScenarioFile): Origin[] {
  if (content.length > MAX_FILE_LENGTH || isBinary(content)) return [];
  const text = textOf(content);
  const lines = once(() => new LineIndex(text));
  const forms = HOST_SOURCE.test(path) ? [squeezeLiterals(text), squeeze(text)] : [squeeze(text)];
  return forms.map((form) => ({ ...form, file: path, lines }));
}

function squeeze(text: string): Squeezed {
  const offsets = (): number[] => {
    const found: number[] = [];
    for (const { index, 0: word } of text.matchAll(/\S+/g)) {
      for (let i = 0; i < word.length; i++) found.push(index + i);
    }
    return found;
  };
  return { characters: text.replace(/\s+/g, ''), offsets: once(offsets) };
}

/** The contents of all string literals, end to end.  */
function squeezeLiterals(text: string): Squeezed {
  let characters = '';
  const offsets: number[] = [];
  for (const { inside } of literalsOf(text)) {
    for (const { index, 0: unit } of inside.text.matchAll(/\\[^]|\S/g)) {
      if (/^\\[nrtfv\s]/.test(unit)) continue;
      characters += unit.at(-1);
      offsets.push(inside.start + index);
    }
  }
  return { characters, offsets: () => offsets };
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
