import { Suspense, type ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { messageOf, notify } from '../notices.tsx';

interface OnDemandProps {
  name: string;
  onClose: () => void;
  children: ReactNode;
}

/** For a dialog that loads when it is opened. If it does not arrive, the page says so and stays. */
export function OnDemand({ name, onClose, children }: OnDemandProps): ReactNode {
  const fail = (error: unknown): void => {
    notify({
      tone: 'error',
      text: `The ${name} could not be shown. ${messageOf(error)}`,
      action: { label: 'Reload', run: () => location.reload() },
    });
    onClose();
  };
  return (
    <ErrorBoundary fallback={null} onError={fail}>
      <Suspense>{children}</Suspense>
    </ErrorBoundary>
  );
}
