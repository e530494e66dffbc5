// Shape carries a command's state and colour only its kind, so nothing is lost in grey.

import type { CommandKind } from '../../../trace/trace.ts';
import type { Font } from './surface.ts';

const TOKENS = {
  surface: '--surface',
  sunken: '--surface-sunken',
  border: '--border',
  text: '--text',
  muted: '--text-muted',
  accent: '--accent',
  error: '--error',
  note: '--note',
  kernel: '--kernel',
  transfer: '--transfer',
  mapping: '--mapping',
  sync: '--sync',
  host: '--host',
  fault: '--fault',
  onCommand: '--on-command',
  fontFamily: '--font-ui',
} as const;

export type Palette = Record<keyof typeof TOKENS, string>;

export function readPalette(token: (name: string) => string): Palette {
  return Object.fromEntries(Object.entries(TOKENS).map(([role, name]) => [role, token(name)])) as Palette;
}

export const KIND_COLOURS = {
  kernel: 'kernel',
  write: 'transfer',
  read: 'transfer',
  copy: 'transfer',
  fill: 'transfer',
  migrate: 'transfer',
  map: 'mapping',
  unmap: 'mapping',
  free: 'sync',
  marker: 'sync',
  barrier: 'sync',
  'user-event': 'sync',
} as const satisfies Record<CommandKind, keyof Palette>;

export const FONTS = {
  title: { size: 12, weight: 600 },
  label: { size: 12, weight: 550 },
  small: { size: 11, weight: 450 },
} as const satisfies Record<string, Font>;
