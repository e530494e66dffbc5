// Splits the Markdown of a lesson or a case study into its parts, each still Markdown.

import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';

export interface Question {
  options: { text: string; isRight: boolean }[];
  /** Shown once an option is chosen. */
  explanation: string;
}

export interface Section {
  heading: string;
  /** Where the heading links to. */
  target?: string;
  body: string;
  question?: Question;
}

export interface Outline {
  title: string;
  /** The first paragraph, as plain text. */
  summary: string;
  introduction: string;
  sections: Section[];
  /** The target of every link. */
  targets: string[];
}

export interface LessonText extends Outline {
  prediction?: Section;
  /** What stands between the prediction and the challenge. */
  notes: Section[];
  challenge?: Section;
  hints: Section[];
  solution?: Section;
}

const OPTION = /^[-*+]\s+\[([ xX])\]\s+([^]*)$/;

export function outlineOf(markdown: string): Outline {
  const tree = fromMarkdown(markdown);
  const sourceOf = (nodes: RootContent[]): string =>
    nodes.length > 0
      ? markdown.slice(nodes[0].position!.start.offset, nodes.at(-1)!.position!.end.offset)
      : '';
  const title = tree.children.find((node) => node.type === 'heading' && node.depth === 1);
  const groups: RootContent[][] = [[]];
  for (const node of tree.children) {
    if (node.type === 'heading' && node.depth === 2) groups.push([]);
    if (node !== title) groups.at(-1)!.push(node);
  }
  const [introduction, ...rest] = groups;

  const sections = rest.map(([heading, ...nodes]): Section => {
    const named = { heading: toString(heading), target: targetsOf(heading).at(0) };
    const list = nodes.find(
      (node) => node.type === 'list' && node.children.every((item) => OPTION.test(sourceOf([item]))),
    );
    if (list?.type !== 'list') return { ...named, body: sourceOf(nodes) };
    const options = list.children.map((item) => {
      const [, mark, text] = OPTION.exec(sourceOf([item]))!;
      return { text, isRight: mark !== ' ' };
    });
    const at = nodes.indexOf(list);
    return {
      ...named,
      body: sourceOf(nodes.slice(0, at)),
      question: { options, explanation: sourceOf(nodes.slice(at + 1)) },
    };
  });
  return {
    title: toString(title),
    summary: toString(introduction.find(({ type }) => type === 'paragraph')),
    introduction: sourceOf(introduction),
    sections,
    targets: targetsOf(tree),
  };
}

export function lessonTextOf(markdown: string): LessonText {
  const outline = outlineOf(markdown);
  const headed = (pattern: RegExp): Section[] =>
    outline.sections.filter(({ heading }) => pattern.test(heading));
  const [[prediction], [challenge], hints, [solution]] = [
    /^predict/i,
    /^challenge/i,
    /^hint/i,
    /^solution/i,
  ].map(headed);
  const notes = outline.sections.filter(
    (each) => ![prediction, challenge, ...hints, solution].includes(each),
  );
  return { ...outline, prediction, notes, challenge, hints, solution };
}

function targetsOf(root: Nodes): string[] {
  const targets: string[] = [];
  visit(root, 'link', ({ url }) => void targets.push(url));
  return targets;
}
