import { textOf } from '../../scenario/content.ts';
import type { ScenarioFile } from '../../scenario/scenario.ts';
import { Source, type Edit } from './source.ts';
import type { Statement } from './statements.ts';

/** An edit that may mend a finding. Nobody has checked it yet. */
export interface Proposal {
  title: string;
  edits: Edit[];
}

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
  const line = source.lines.lineAt(side === 'before' ? neighbour.start : neighbour.end - 1);
  return {
    title: `Add ${added.slice(0, -1)} ${side} line ${line}`,
    edits: source.beside(neighbour, side, added),
  };
}
