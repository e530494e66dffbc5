// Lets the editor's hovers and markers open the card of a rule.

import { showRule } from '../guide/rule-badge.tsx';
import { monaco } from './monaco.ts';

const COMMAND = 'syncpoint.showRule';

monaco.editor.registerCommand(COMMAND, (_, id: string) => showRule(id));

export function ruleTarget(id: string): monaco.Uri {
  return monaco.Uri.from({ scheme: 'command', path: COMMAND, query: JSON.stringify([id]) });
}

/** For our own text only: its links may run the one command above. */
export function withRuleLinks(markdown: string): monaco.IMarkdownString {
  return {
    value: markdown.replace(/(?<=[( ])[A-Z]{2,}-\d+(?=[,).;]|$)/g, (id) => `[${id}](${ruleTarget(id)})`),
    isTrusted: { enabledCommands: [COMMAND] },
  };
}
