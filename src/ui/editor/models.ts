// Keeps Monaco's text models and the workspace's files alike, in both directions.
//
// A model writes back only when it is edited. So a file that is merely looked at keeps its exact bytes, although
// Monaco evens out line ends and cannot hold Latin-1.

import { isBinary, textOf } from '../../scenario/content.ts';
import { isScript } from '../../scenario/host-files.ts';
import type { ScenarioFile } from '../../scenario/scenario.ts';
import { writeFile, type Workspace } from '../workspace/workspace.ts';
import { languageOf } from './languages.ts';
import { monaco } from './monaco.ts';

export interface OpenFile {
  path: string;
  model: monaco.editor.ITextModel;
  /** The content that the model last agreed with. */
  content: ScenarioFile['content'];
  viewState: monaco.editor.ICodeEditorViewState | null;
}

/** Models outlive the editor, so that undo survives a change of layout. */
export const openFiles = new Map<string, OpenFile>();
let openGeneration = 0;
let knownPaths = new Set<string>();
let adopting = false;

/** How many characters of earlier versions a renamed file takes along. */
const HISTORY_CHARACTERS = 20_000_000;

/** `earlier` are the versions that Undo leads to, the oldest first. */
function openFile(
  { path, content }: ScenarioFile,
  earlier: string[] = [],
  viewState: OpenFile['viewState'] = null,
): void {
  const text = textOf(content);
  const [oldest, ...later] = [...earlier, text];
  // The TypeScript service knows a text by its address and version, and every new model starts at version 1.
  const address = monaco.Uri.file(`${openGeneration}/${path}`);
  const model = monaco.editor.createModel(oldest, languageOf(path, text), address);
  for (const version of later) replaceText(model, version);
  model.updateOptions({
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  const file: OpenFile = { path, model, content, viewState };
  openFiles.set(path, file);
  model.onDidChangeContent(() => {
    if (adopting) return;
    file.content = model.getValue();
    writeFile(path, file.content);
  });
}

/** One step that can be undone, for a change that was not typed here. Lines that stay at either end are left alone. */
function replaceText(model: monaco.editor.ITextModel, text: string): void {
  const [before, after] = [model.getLinesContent(), text.split(/\r\n?|\n/)];
  const most = Math.min(before.length, after.length) - 1;
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const last = before.length - tail;
  const range = new monaco.Range(head + 1, 1, last, model.getLineMaxColumn(last));
  adopting = true;
  model.pushStackElement();
  model.pushEditOperations(
    null,
    [{ range, text: after.slice(head, after.length - tail).join('\n') }],
    () => null,
  );
  model.pushStackElement();
  adopting = false;
}

/** A model cannot change its address, so a renamed file gets a new one, on which its history is played again. */
function unwind(model: monaco.editor.ITextModel): string[] {
  const versions: string[] = [];
  adopting = true;
  for (
    let characters = 0;
    model.canUndo() && characters < HISTORY_CHARACTERS;
    characters += model.getValueLength()
  ) {
    void model.undo();
    versions.push(model.getValue());
  }
  adopting = false;
  return versions.reverse();
}

export function syncModels({ scenario, activePath, generation }: Workspace): void {
  const contents = new Map(scenario.files.map(({ path, content }) => [path, content]));
  const isSameWork = generation === openGeneration;
  for (const [path, file] of openFiles) {
    const content = isSameWork ? contents.get(path) : undefined;
    if (content === undefined) {
      const renamed =
        isSameWork &&
        scenario.files.find((other) => !knownPaths.has(other.path) && other.content === file.content);
      if (renamed) openFile(renamed, unwind(file.model), file.viewState);
      openFiles.delete(path);
      file.model.dispose();
    } else if (content !== file.content) replaceText(file.model, textOf((file.content = content)));
  }
  knownPaths = new Set(contents.keys());
  openGeneration = generation;
  for (const file of scenario.files) {
    // Scripts are all open, since they may import each other.
    const isNeeded = file.path === activePath || isScript(file.path);
    if (isNeeded && !openFiles.has(file.path) && !isBinary(file.content)) openFile(file);
  }
}
