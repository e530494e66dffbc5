import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { messageOf } from '../notices.tsx';
import { useStore } from '../store.ts';

/** Keeps one pane's failure, such as a download that did not arrive, from taking the page with it. */
export function PaneBoundary({ name, children }: { name: string; children: ReactNode }): ReactNode {
  const trace = useStore((state) => state.trace);
  return (
    <ErrorBoundary
      resetKeys={[trace]}
      fallbackRender={({ error }) => (
        <div className="empty" role="alert">
          <TriangleAlert />
          <h2>The {name} could not be shown</h2>
          <p>{messageOf(error)}</p>
          <button className="button" onClick={() => location.reload()}>
            Reload
          </button>
        </div>
      )}
    >
      {children}
    </ErrorBoundary>
  );
}
