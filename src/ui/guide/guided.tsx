// Puts a lesson, a case study or the lesson writer beside the panes. Each loads only when it is opened.

import { EyeOff } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { PaneBoundary } from '../controls/pane-boundary.tsx';
import { EditorPane } from '../editor/editor-pane.tsx';
import { keyOf, useCourse } from '../lessons/progress.ts';
import { useWorkspace, type Workspace } from '../workspace/workspace.ts';
import './guided.css';

const LessonPane = lazy(() => import('../lessons/lesson-pane.tsx'));
const Writer = lazy(() => import('../lessons/writer.tsx'));
const StudyPane = lazy(() => import('../lessons/study-pane.tsx'));

function guideOf(
  { scenario: { lesson }, example }: Workspace,
  studying?: string,
): 'lesson' | 'writer' | 'study' | undefined {
  if (lesson) return lesson.writing ? 'writer' : 'lesson';
  return example?.study && example.id === studying ? 'study' : undefined;
}

export function Guided({ children }: { children: ReactNode }): ReactNode {
  const studying = useCourse((state) => state.studying);
  const kind = useWorkspace((workspace) => guideOf(workspace, studying));
  const subject = useWorkspace(({ scenario: { lesson }, example, generation }) =>
    lesson?.writing ? generation : lesson ? keyOf(lesson) : example?.id,
  );
  const isHeld = useWorkspace((workspace) => workspace.isHeld);
  return (
    <div className="guided">
      {kind && (
        <aside className={`guide ${kind}`} aria-label={kind === 'study' ? 'Case study' : 'Lesson'}>
          <PaneBoundary name="lesson">
            <Suspense key={subject}>
              {kind === 'lesson' && <LessonPane />}
              {kind === 'writer' && <Writer />}
              {kind === 'study' && <StudyPane />}
            </Suspense>
          </PaneBoundary>
        </aside>
      )}
      <div className="guided-panes">{isHeld ? <HiddenRun /> : children}</div>
    </div>
  );
}

function HiddenRun(): ReactNode {
  return (
    <div className="hidden-run">
      <EditorPane />
      <div className="empty">
        <EyeOff />
        <h2>Predict first</h2>
        <p>Read the program, and choose an answer in the lesson. The run then appears here.</p>
      </div>
    </div>
  );
}
