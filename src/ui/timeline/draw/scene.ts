import type { Finding } from '../../../trace/finding.ts';
import type { Leg } from '../../../trace/query/critical-path.ts';
import type { Subject } from '../../../trace/query/keys.ts';
import { kindOf } from '../../../trace/query/names.ts';
import type { Trace } from '../../../trace/trace.ts';
import type { Band, Layout } from '../model/layout.ts';
import type { Shading } from '../model/shading.ts';
import type { Viewport } from '../model/viewport.ts';
import type { Labels } from './labels.ts';
import type { Pen } from './marks.ts';
import { KIND_COLOURS } from './palette.ts';

/** Everything that decides one picture. */
export interface Scene {
  trace: Trace;
  layout: Layout;
  viewport: Viewport;
  /** The lanes' titles lie left of this x. */
  gutter: number;
  width: number;
  height: number;
  scrollTop: number;
  findings: readonly Finding[];
  selectedFinding: Finding | null;
  selected: Subject | null;
  hovered: Subject | null;
  shading: Shading | null;
  /** The command to which the selection's order is explained. */
  pinned?: number;
  criticalPath?: Leg[];
  /** The time at which this run parts from another. */
  difference?: number;
  /** What the tail of the axis means in this run: "never", or "not yet". */
  tailLabel: string;
}

/** A scene while it is being drawn. */
export interface Frame extends Scene, Pen {
  labels: Labels;
}

export function colourOf({ trace, palette }: Frame, command: number): string {
  return palette[KIND_COLOURS[kindOf(trace, command)]];
}

export function commandBand({ layout }: Frame, row: number): Band {
  return layout.bandOf({ table: 'commands', row });
}

export function isInView({ gutter, width }: Frame, x0: number, x1: number): boolean {
  return x1 > gutter && x0 < width;
}

export function isSelected({ selected }: Frame, table: Subject['table'], row: number): boolean {
  return selected?.table === table && selected.row === row;
}
