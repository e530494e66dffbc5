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
let adopting = false;

function openFile({ path, content }: ScenarioFile): void {
  const text = textOf(content);
  const model = monaco.editor.createModel(text, languageOf(path, text), monaco.Uri.file(path));
  model.updateOptions({
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  const file: OpenFile = { path, model, content, viewState: null };
  openFiles.set(path, file);
  model.onDidChangeContent(() => {
    if (adopting) return;
    file.content = model.getValue();
    writeFile(path, file.content);
  });
}

/** Takes over a change that was not typed here, as one step that can be undone. */
function adopt(file: OpenFile, content: ScenarioFile['content']): void {
  adopting = true;
  file.content = content;
  file.model.pushStackElement();
  file.model.pushEditOperations(
    null,
    [{ range: file.model.getFullModelRange(), text: textOf(content) }],
    () => null,
  );
  file.model.pushStackElement();
  adopting = false;
}

export function syncModels({ scenario, activePath, generation }: Workspace): void {
  const contents = new Map(scenario.files.map(({ path, content }) => [path, content]));
  for (const [path, file] of openFiles) {
    const content = generation === openGeneration ? contents.get(path) : undefined;
    if (content === undefined) {
      openFiles.delete(path);
      file.model.dispose();
    } else if (content !== file.content) adopt(file, content);
  }
  openGeneration = generation;
  for (const file of scenario.files) {
    // Scripts are all open, since they may import each other.
    const isNeeded = file.path === activePath || isScript(file.path);
    if (isNeeded && !openFiles.has(file.path) && !isBinary(file.content)) openFile(file);
  }
}
