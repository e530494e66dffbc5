// Completion and hovers for OpenCL C's built-ins and for the host API in C, from the tables that the engine runs on.

import { cPrototype } from '../../spec/api/c-signature.ts';
import { API_DOCS } from '../../spec/api/docs.ts';
import { API, API_NAMES } from '../../spec/api/index.ts';
import { describe, predefinedNames } from '../../spec/builtins/describe.ts';
import { CL } from '../../spec/constants.ts';
import { monaco } from './monaco.ts';
import { withRuleLinks } from './rule-links.ts';

interface Entry {
  kind: monaco.languages.CompletionItemKind;
  code: string;
  summary?: string;
}

const { Constant, Function } = monaco.languages.CompletionItemKind;

function kernelEntries(): Map<string, Entry> {
  return new Map(
    predefinedNames().map((name) => {
      const { kind, declarations, documentation } = describe(name)!;
      return [
        name,
        {
          kind: kind === 'function' ? Function : Constant,
          code: declarations.join('\n'),
          summary: documentation,
        },
      ];
    }),
  );
}

function hostEntries(): Map<string, Entry> {
  const functions = API_NAMES.map((name): [string, Entry] => {
    const { summary, rules } = API_DOCS[name];
    const cited = rules.length > 0 ? `${summary} (${rules.join(', ')})` : summary;
    return [name, { kind: Function, code: cPrototype(name, API[name]), summary: cited }];
  });
  const constants = Object.entries(CL).map(([name, value]): [string, Entry] => [
    name,
    { kind: Constant, code: `${name} = ${value}` },
  ]);
  return new Map([...constants, ...functions]);
}

function provide(language: string, entries: Map<string, Entry>): void {
  const markdown = ({ code, summary = '' }: Entry): monaco.IMarkdownString =>
    withRuleLinks(`\`\`\`${language}\n${code}\n\`\`\`\n${summary}`);
  monaco.languages.registerHoverProvider(language, {
    provideHover(model, position) {
      const entry = entries.get(model.getWordAtPosition(position)?.word ?? '');
      return entry && { contents: [markdown(entry)] };
    },
  });
  monaco.languages.registerCompletionItemProvider(language, {
    provideCompletionItems(model, position) {
      const { lineNumber } = position;
      const { word, startColumn, endColumn } = model.getWordUntilPosition(position);
      const range = new monaco.Range(lineNumber, startColumn, lineNumber, endColumn);
      // A provider replaces Monaco's own suggestions of the file's words, so those are offered here too.
      const own = new Set(model.getValue().match(/\b[A-Za-z_]\w+/g));
      const suggestions = [
        ...[...own]
          .filter((name) => name !== word && !entries.has(name))
          .map((name) => ({ label: name, kind: monaco.languages.CompletionItemKind.Text })),
        ...[...entries].map(([name, entry]) => ({
          label: name,
          kind: entry.kind,
          documentation: markdown(entry),
        })),
      ];
      return { suggestions: suggestions.map((item) => ({ ...item, insertText: item.label, range })) };
    },
  });
}

export function provideReference(): void {
  provide('opencl', kernelEntries());
  provide('cpp', hostEntries());
  // A script's own hovers come from its typings, whose links Monaco does not follow.
  monaco.languages.registerHoverProvider(['typescript', 'javascript'], {
    provideHover(model, position) {
      const word = model.getWordAtPosition(position)?.word;
      const name = API_NAMES.find((each) => each === word);
      const rules = name ? API_DOCS[name].rules : [];
      return rules.length > 0 ? { contents: [withRuleLinks(`Rules: ${rules.join(', ')}`)] } : undefined;
    },
  });
}
