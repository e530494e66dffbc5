import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { isScript } from '../../scenario/host-files.ts';
import type { Location } from '../../trace/location.ts';
import { lineAt } from '../../trace/playback/now.ts';
import { useListed } from '../findings/listed.ts';
import { playheadOf } from '../playback/playhead.ts';
import { useStore } from '../store.ts';
import { token, useTheme } from '../theme.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { applyTheme } from './editor-theme.ts';
import { checkScripts, defineLanguages } from './languages.ts';
import { markFindings } from './markers.ts';
import { openFiles, syncModels, type OpenFile } from './models.ts';
import { monaco } from './monaco.ts';
import { provideQuickFixes } from './quick-fixes.ts';
import { provideReference } from './reference.ts';

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  model: null,
  ariaLabel: 'Source code. Press Ctrl+M to let Tab leave the editor.',
  automaticLayout: true,
  fontFamily: token('--font-code'),
  lineHeight: 1.6,
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 14,
  folding: false,
  renderFinalNewline: 'on',
  guides: { indentation: false },
  wordWrap: 'on',
  wrappingIndent: 'indent',
  minimap: { enabled: false },
  renderLineHighlight: 'none',
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  scrollBeyondLastLine: false,
  scrollbar: { useShadows: false, verticalScrollbarSize: 8, alwaysConsumeMouseWheel: false },
  fixedOverflowWidgets: true,
};

defineLanguages();
provideReference();
provideQuickFixes();
applyTheme();
useTheme.subscribe(applyTheme);

export default function CodeEditor(): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mountEditor(container.current!), []);
  return <div ref={container} />;
}

/** Returns the way to unmount it. */
function mountEditor(container: HTMLElement): () => void {
  const editor = monaco.editor.create(container, { ...OPTIONS, fontSize: parseInt(token('--text-sm')) });
  const [revealedLine, hoveredLine, changedLines, playheadLine] = [0, 1, 2, 3].map(() =>
    editor.createDecorationsCollection(),
  );
  let shown: OpenFile | undefined;

  const lines = (
    locations: readonly (Location | null | undefined)[],
    options: monaco.editor.IModelDecorationOptions,
  ): monaco.editor.IModelDeltaDecoration[] =>
    locations.flatMap((location) =>
      location && location.file === shown?.path
        ? [
            {
              range: new monaco.Range(location.line, 1, location.line, 1),
              options: { isWholeLine: true, ...options },
            },
          ]
        : [],
    );

  function showActiveFile(): void {
    const workspace = useWorkspace.getState();
    if (shown) shown.viewState = editor.saveViewState();
    syncModels(workspace);
    const active = openFiles.get(workspace.activePath ?? '');
    if (active === shown) return;
    shown = active;
    editor.setModel(active?.model ?? null);
    if (!active) return;
    editor.restoreViewState(active.viewState);
    markFindings(active);
    if (isScript(active.path)) checkScripts();
    const changed = workspace.draftId ? [] : (workspace.example?.changed ?? []);
    changedLines.set(lines(changed, { linesDecorationsClassName: 'changed-line' }));
    showPlayhead(false);
  }

  function showPlayhead(scrolls: boolean): void {
    const state = useStore.getState();
    const playhead = state.stale ? null : playheadOf(state);
    const location = playhead && lineAt(state.trace!, playhead);
    const style = { className: 'playhead-source', firstLineDecorationClassName: 'playhead-arrow' };
    playheadLine.set(lines([location], style));
    if (scrolls && location && location.file === shown?.path && !editor.hasTextFocus())
      editor.revealLineInCenterIfOutsideViewport(location.line);
  }

  function showRevealed(): void {
    const { location, focus } = useStore.getState().revealed ?? {};
    revealedLine.set(lines([location], { className: 'revealed-line' }));
    if (!location || location.file !== shown?.path) return;
    editor.setPosition({ lineNumber: location.line, column: location.column ?? 1 });
    // The editor may be hidden behind the example's notes until React has drawn.
    requestAnimationFrame(() => {
      editor.layout();
      editor.revealLineInCenterIfOutsideViewport(location.line);
      if (focus) editor.focus();
    });
  }

  editor.onDidChangeModelContent(() => revealedLine.clear());
  editor.onMouseDown(() => revealedLine.clear());
  const subscriptions = [
    useWorkspace.subscribe(showActiveFile),
    useListed.subscribe(() => shown && markFindings(shown)),
    useStore.subscribe((now, before) => {
      if (now.revealed !== before.revealed) showRevealed();
      if (now.playhead !== before.playhead || now.result !== before.result) showPlayhead(true);
      if (now.hoveredLine !== before.hoveredLine)
        hoveredLine.set(lines([now.hoveredLine], { className: 'hovered-line' }));
    }),
  ];
  showActiveFile();
  showRevealed();

  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    editor.dispose();
  };
}
