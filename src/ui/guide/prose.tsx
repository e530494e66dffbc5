// Markdown from a lesson, an example or the rules. It may be a stranger's: HTML and images are dropped, and a link
// leaves the page only over https and on a click.

import type { Link as LinkNode, Root } from 'mdast';
import { findAndReplace } from 'mdast-util-find-and-replace';
import { memo, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { visit } from 'unist-util-visit';
import { parseAnchor, parseView } from '../../course/anchors.ts';
import { RULE_ID, RULES } from '../../course/rules.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import './guide.css';
import { PlaceLink } from './place-link.tsx';
import { RuleBadge } from './rule-badge.tsx';
import { SideBySide } from './side-by-side.tsx';
import { Term, ViewTerm } from './term.tsx';

/** Links the ids of rules, and hands each link's target on as it was written. */
function prepareLinks(): (tree: Root) => void {
  return (tree) => {
    const linkOf = (id: string): LinkNode | false =>
      RULES.has(id) && { type: 'link', url: `rule:${id}`, children: [] };
    // A badge stands apart without its brackets, which could be left alone at the end of a line.
    const bracketed = new RegExp(`\\((${RULE_ID.source})\\)`, 'g');
    findAndReplace(
      tree,
      [
        [bracketed, (_, id: string) => linkOf(id)],
        [RULE_ID, linkOf],
      ],
      { ignore: ['link', 'linkReference'] },
    );
    visit(tree, 'link', (link, _, parent) => {
      link.data = { hProperties: { name: link.url } };
      // A table cannot stand in a paragraph.
      if (link.url.startsWith('compare:')) parent!.data = { hName: 'div' };
    });
  };
}

function Link({
  name: written,
  href,
  children,
}: {
  name?: string;
  href?: string;
  children?: ReactNode;
}): ReactNode {
  const example = useWorkspace((workspace) => workspace.example?.id);
  const target = written ?? href ?? '';
  const anchor = parseAnchor(target);
  if (anchor) return <Term anchor={anchor}>{children}</Term>;
  const view = parseView(target);
  if (view) return <ViewTerm name={view}>{children}</ViewTerm>;
  const [scheme, name = ''] = target.split(':');
  if (scheme === 'rule') return <RuleBadge id={name} />;
  if (scheme === 'lesson' || scheme === 'example')
    return <PlaceLink place={`${scheme}=${name}`}>{children}</PlaceLink>;
  if (scheme === 'variant' && example)
    return <PlaceLink place={`example=${example}/${name}`}>{children}</PlaceLink>;
  if (scheme === 'compare' && example)
    return <SideBySide example={example} variants={name} caption={children} />;
  if (scheme !== 'https') return children;
  return (
    <a className="text-link" href={target} title={target} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const PLUGINS = [remarkGfm, prepareLinks];
const DROPPED = ['img', 'input'];
const COMPONENTS: Components = { a: Link, pre: ({ children }) => <pre tabIndex={0}>{children}</pre> };

interface ProseProps {
  markdown: string;
  components?: Components;
  /** Without paragraphs or links, for the label of a control. */
  isLabel?: boolean;
}

export const Prose = memo(function Prose({ markdown, components, isLabel }: ProseProps): ReactNode {
  const elements = isLabel
    ? { allowedElements: ['code', 'em', 'strong'], unwrapDisallowed: true }
    : { disallowedElements: DROPPED };
  const text = (
    <Markdown
      skipHtml
      remarkPlugins={isLabel ? [] : PLUGINS}
      components={{ ...COMPONENTS, ...components }}
      {...elements}
    >
      {markdown}
    </Markdown>
  );
  return isLabel ? <span className="markdown">{text}</span> : <div className="markdown">{text}</div>;
});
