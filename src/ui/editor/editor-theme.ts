import { token, useTheme } from '../theme.ts';
import { monaco } from './monaco.ts';

const TOKEN_COLORS = {
  '': '--text',
  comment: '--code-comment',
  keyword: '--code-keyword',
  type: '--code-type',
  'type.identifier': '--text',
  api: '--code-api',
  constant: '--code-constant',
  number: '--code-constant',
  'number.hex': '--code-constant',
  string: '--code-string',
  regexp: '--code-string',
  delimiter: '--text-muted',
};

const EDITOR_COLORS = {
  'editor.background': '--surface',
  'editor.foreground': '--text',
  'editorLineNumber.foreground': '--text-faint',
  'editorLineNumber.activeForeground': '--text',
  'editorWidget.background': '--surface-raised',
  'editorWidget.border': '--border-strong',
  'editorOverviewRuler.errorForeground': '--fault',
  'scrollbarSlider.background': '--border',
  'editorError.foreground': '--fault',
  'editorInfo.foreground': '--note',
};

/** A minifier writes #ffffff as #fff, which Monaco does not read. */
function color(name: string): string {
  return token(name).replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
}

/** Dresses the editor in the page's present tokens. */
export function applyTheme(): void {
  monaco.editor.defineTheme('syncpoint', {
    base: useTheme.getState().theme === 'dark' ? 'vs-dark' : 'vs',
    inherit: false,
    rules: Object.entries(TOKEN_COLORS).map(([scope, name]) => ({ token: scope, foreground: color(name) })),
    colors: Object.fromEntries(Object.entries(EDITOR_COLORS).map(([part, name]) => [part, color(name)])),
  });
  monaco.editor.setTheme('syncpoint');
}
