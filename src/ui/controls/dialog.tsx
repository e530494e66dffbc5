import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { deferred } from '../deferred.ts';

const useRadix = deferred(() => import('@radix-ui/react-dialog'));

interface DialogProps {
  title: string;
  description: string;
  onClose: () => void;
  children: ReactNode;
}

/** The control that has the focus or, inside a menu, the button of that menu. */
function focusedControl(): HTMLElement | null {
  const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButton ? document.getElementById(menuButton) : (document.activeElement as HTMLElement | null);
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, onClose, children }: DialogProps): ReactNode {
  const [opener] = useState(focusedControl);
  const Radix = useRadix();
  if (!Radix) return null;
  // The dialog's action may have put the focus somewhere better.
  const returnFocus = (): void => {
    if (document.activeElement === document.body) opener?.focus();
  };
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay" />
        <Radix.Content className="dialog" onCloseAutoFocus={returnFocus}>
          <Radix.Title>{title}</Radix.Title>
          <Radix.Description className="muted">{description}</Radix.Description>
          {children}
          <Radix.Close className="icon-button dialog-close" aria-label="Close">
            <X />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'children'> {
  action: string;
  /** Why the form cannot be sent as it stands. */
  problem?: string;
  onSubmit: () => void;
  children?: ReactNode;
}

export function FormDialog({ action, problem, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
          dialog.onClose();
        }}
      >
        {children}
        {problem && (
          <p className="problem" role="alert">
            {problem}
          </p>
        )}
        <div className="dialog-actions">
          <button type="button" className="button" onClick={dialog.onClose}>
            Cancel
          </button>
          <button className="button primary" disabled={problem !== undefined}>
            {action}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
