import { textOf } from '../../scenario/content.ts';
import type { ScenarioFile } from '../../scenario/scenario.ts';
import { Source, type Edit } from './source.ts';
import { holds, type Statement } from './statements.ts';

/** An edit that may mend a finding. Nobody has checked it yet. */
export interface Proposal {
  title: string;
  edits: Edit[];
}

/** In the order in which to try them. One that cannot be made here is undefined. */
export type Proposals = Iterable<Proposal | undefined>;

export type Sources = (file: string) => Source;

/** A file that the scenario lacks, such as a generated header, reads as empty. */
export function sourcesOf(files: readonly ScenarioFile[]): Sources {
  const sources = new Map<string, Source>();
  return (file) => {
    if (!sources.has(file))
      sources.set(file, new Source(file, textOf(files.find(({ path }) => path === file)?.content ?? '')));
    return sources.get(file)!;
  };
}

export function addStatement(
  source: Source,
  neighbour: Statement,
  side: 'before' | 'after',
  added: string,
): Proposal {
  return {
    title: `Add ${added.slice(0, -1)} ${placeOf(source, neighbour, side)}`,
    edits: source.beside(neighbour, side, added),
  };
}

export function moveStatement(
  source: Source,
  moved: Statement,
  side: 'before' | 'after',
  neighbour: Statement,
): Proposal | undefined {
  if (holds(neighbour, moved.start) || holds(moved, neighbour.start)) return undefined;
  const text = source.textOf(moved).replace(/;?$/, ';');
  const callee = /(?:cl[A-Z]|enqueue|free|setStatus)\w*/.exec(text)?.[0] ?? 'call';
  return {
    title: `Move the ${callee} on line ${source.lines.lineAt(moved.start)} to ${placeOf(source, neighbour, side)}`,
    edits: [source.remove(moved), ...source.beside(neighbour, side, text)],
  };
}

function placeOf({ lines }: Source, neighbour: Statement, side: 'before' | 'after'): string {
  return `${side} line ${lines.lineAt(side === 'before' ? neighbour.start : neighbour.end - 1)}`;
}
