// Lets the editor's hovers and markers open the card of a rule.

import { showRule } from '../guide/rule-badge.tsx';
import { monaco } from './monaco.ts';

const COMMAND = 'syncpoint.showRule';

monaco.editor.registerCommand(COMMAND, (_, id: string) => showRule(id));

// A marker's link may not run a command, and a link in Markdown may not have a scheme of ours.
monaco.editor.registerLinkOpener({
  open({ scheme, path }) {
    if (scheme === 'rule') showRule(path);
    return scheme === 'rule';
  },
});

/** For a marker. */
export function ruleTarget(id: string): monaco.Uri {
  return monaco.Uri.from({ scheme: 'rule', path: id });
}

/** For our own text only: its links may run the one command above. */
export function withRuleLinks(markdown: string): monaco.IMarkdownString {
  return {
    value: markdown.replace(
      /(?<=[( ])[A-Z]{2,}-\d+(?=[,).;]|$)/g,
      (id) => `[${id}](command:${COMMAND}?${encodeURIComponent(JSON.stringify([id]))})`,
    ),
    isTrusted: { enabledCommands: [COMMAND] },
  };
}
