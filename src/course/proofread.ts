// What is wrong with the text of a lesson or a case study.

import type { Lesson, ScenarioFile } from '../scenario/scenario.ts';
import type { Trace } from '../trace/trace.ts';
import { parseAnchor, parseView, resolveAnchor } from './anchors.ts';
import { EXAMPLES } from './examples.ts';
import { findLesson } from './lessons.ts';
import { RULE_ID, RULES } from './rules.ts';
import { lessonTextOf, outlineOf } from './text.ts';

/** A program that the text speaks of, and its run. */
export interface Shown {
  files: readonly ScenarioFile[];
  trace: Trace | null;
}

/** Anchors are checked only against the programs given. */
export function proofreadLesson({ text, goal }: Lesson, programs: Shown[]): string[] {
  const { prediction, challenge, solution } = lessonTextOf(text);
  return [
    ...proofread(text, programs, []),
    ...(prediction && !prediction.question
      ? ['The prediction needs options, written "- [ ] wrong" and "- [x] right".']
      : []),
    ...(challenge ? [] : ['There is no "## Challenge" section.']),
    ...(solution ? [] : ['There is no "## Solution" section.']),
    ...unknownRules(goal.rules ?? []),
  ];
}

export function proofread(markdown: string, programs: Shown[], variants: string[]): string[] {
  const { title, sections, targets } = outlineOf(markdown);
  const unanswerable = sections.filter(({ question }) => question?.options.every(({ isRight }) => !isRight));
  return [
    ...(title ? [] : ['There is no title: start with "# Title".']),
    ...unanswerable.map(({ heading }) => `"${heading}" has no right option: mark one with [x].`),
    ...unknownRules(markdown.match(RULE_ID) ?? []),
    ...targets
      .filter((target) => !leadsSomewhere(target, programs, variants))
      .map((target) => `The link to "${target}" points at nothing.`),
  ];
}

function unknownRules(ids: string[]): string[] {
  return [...new Set(ids)].filter((id) => !RULES.has(id)).map((id) => `There is no rule ${id}.`);
}

function leadsSomewhere(target: string, programs: Shown[], variants: string[]): boolean {
  const anchor = parseAnchor(target);
  if (anchor)
    return programs.length === 0 || programs.some(({ files, trace }) => resolveAnchor(anchor, files, trace));
  const [scheme, name = ''] = target.split(':');
  if (scheme === 'lesson') return findLesson(name) !== undefined;
  if (scheme === 'example') return EXAMPLES.some(({ id }) => id === name.split('/')[0]);
  if (scheme === 'variant' || scheme === 'compare')
    return name.split(',').every((id) => variants.includes(id));
  return scheme === 'https' || parseView(target) !== undefined;
}
