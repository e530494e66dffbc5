import type { Shade } from '../model/shading.ts';
import { LEAST_ROOM } from './labels.ts';
import { solid, type Bar } from './marks.ts';
import { FONTS } from './palette.ts';
import { colourOf, type Frame } from './scene.ts';

export const LEAST_LABELLED_HEIGHT = 13;
/** Checking more than this would cost a frame. */
const MOST_SHADED = 30_000;

/** Grey where the commands in its middle are of different kinds. */
export function crowdColour(frame: Frame, rows: Int32Array, commandOf: (row: number) => number): string {
  const middle = rows.length >> 1;
  const [colour, ...others] = Array.from(rows.subarray(Math.max(0, middle - 2), middle + 2), (row) =>
    colourOf(frame, commandOf(row)),
  );
  return others.every((other) => other === colour) ? colour : frame.palette.host;
}

/** A shade is a promise about each command, so a mixed crowd has none. */
export function crowdShade({ shading }: Frame, commands: Int32Array): Shade | undefined {
  return shading &&
    commands.length <= MOST_SHADED &&
    commands.every((row) => shading(row) === shading(commands[0]))
    ? shading(commands[0])
    : undefined;
}

/** Slices too narrow to tell apart, as one bar that says what it stands for. */
export function drawCrowd(frame: Frame, bar: Bar, colour: string, caption: string): void {
  solid(frame, bar, colour, 0.6);
  if (bar.x1 - bar.x0 < 2 * LEAST_ROOM || bar.height < LEAST_LABELLED_HEIGHT) return;
  frame.labels.add({
    texts: [caption],
    font: FONTS.small,
    spots: [{ ...bar, align: 'middle', colour: frame.palette.text }],
  });
}
