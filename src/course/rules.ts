// The rules, read from the tables of docs/rules.md.

// oxlint-disable-next-line import/default -- Vite supplies the file's text.
import source from '../../docs/rules.md?raw';

export interface Rule {
  id: string;
  kind: 'guarantee' | 'duty' | 'no-promise' | 'open' | 'ambiguity';
  /** Markdown, as are the rest. */
  text: string;
  /** The section of the specification; for an open choice its bounds, and for an ambiguity the reading we take. */
  source: string;
}

const KINDS: Record<string, Rule['kind']> = {
  G: 'guarantee',
  P: 'duty',
  N: 'no-promise',
  OPEN: 'open',
  AMB: 'ambiguity',
};

export const RULES: ReadonlyMap<string, Rule> = new Map(
  [...source.matchAll(/^\| (([A-Z]+)-\d+) \| (?:([GPN]) \| )?(.*) \| (.*) \|$/gm)].map(
    ([, id, family, letter, text, last]) => [id, { id, kind: KINDS[letter ?? family], text, source: last }],
  ),
);

const FAMILIES = new Set([...RULES.keys()].map((id) => id.split('-')[0]));

/** Matches whatever is written like the id of a rule, whether or not the rule exists. */
export const RULE_ID = new RegExp(`\\b(?:${[...FAMILIES].join('|')})-\\d+\\b`, 'g');
