export type Shade = 'before' | 'after' | 'unordered';

/** How each command stands to the selected one; null for that one itself. */
export type Shading = (command: number) => Shade | null;

export const SHADE_MEANINGS: Record<Shade, string> = {
  before: 'Before the selection on every driver',
  after: 'After the selection on every driver',
  unordered: 'Unordered with the selection, whatever this run shows',
};
