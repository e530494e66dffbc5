// Monaco with only the features that this page uses. Every other file imports it from here.

/* oxlint-disable import/default -- Vite makes the default export of a ?worker&url module. */

import * as monaco from 'monaco-editor/editor/editor.api';
import editorWorkerUrl from 'monaco-editor/editor/editor.worker?worker&url';
import 'monaco-editor/editor/browser/coreCommands';
import 'monaco-editor/editor/contrib/gotoSymbol/browser/goToCommands';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codeAction/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/contextmenu/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/parameterHints/register';
import 'monaco-editor/features/rename/register';
import 'monaco-editor/features/snippet/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/wordHighlighter/register';
import 'monaco-editor/features/wordOperations/register';
import scriptWorkerUrl from 'monaco-editor/languages/features/typescript/ts.worker?worker&url';
import { startWorker } from '../../engine/client.ts';

export { monaco };

globalThis.MonacoEnvironment = {
  getWorker: (_, label) => startWorker(/^(type|java)script$/.test(label) ? scriptWorkerUrl : editorWorkerUrl),
};
