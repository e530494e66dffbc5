import { FileDigit } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { isBinary, textOf } from '../../scenario/content.ts';
import type { ScenarioFile } from '../../scenario/scenario.ts';
import { formatCount } from '../../trace/query/units.ts';
import { PaneBoundary } from '../controls/pane-boundary.tsx';
import { useDeferredLoads } from '../deferred.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { FileTabs } from './file-tabs.tsx';

const CodeEditor = lazy(() => import('./code-editor.tsx'));
const About = lazy(() => import('../guide/about.tsx'));

const PREVIEW_LINES = 100;

export function EditorPane(): ReactNode {
  const file = useWorkspace(({ scenario, activePath }) =>
    scenario.files.find(({ path }) => path === activePath),
  );
  const about = useWorkspace(({ example, activePath }) => (activePath === null ? example?.about : undefined));
  const wanted = useDeferredLoads();
  const isText = file !== undefined && !isBinary(file.content);
  const preview = isText && <Preview file={file} />;
  return (
    <section className="pane" aria-label="Editor">
      <FileTabs />
      <PaneBoundary name="editor">
        <div className="editor-body" hidden={!isText}>
          <Suspense fallback={preview}>{wanted ? <CodeEditor /> : preview}</Suspense>
        </div>
        <Suspense>{about && <About markdown={about} />}</Suspense>
        {file && !isText && (
          <div className="empty">
            <FileDigit />
            <h2>A binary file of {formatCount(file.content.length)} bytes</h2>
            <p>The program reads it exactly as it was saved.</p>
          </div>
        )}
      </PaneBoundary>
    </section>
  );
}

function Preview({ file }: { file: ScenarioFile }): ReactNode {
  const lines = textOf(file.content).split(/\r?\n/, PREVIEW_LINES);
  return (
    <pre className="code-preview">
      {lines.map((line, index) => (
        <code key={index}>{line.slice(0, 400)}</code>
      ))}
    </pre>
  );
}
