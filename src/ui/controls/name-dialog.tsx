import { useState, type ReactNode } from 'react';
import { FormDialog } from './dialog.tsx';

interface NameDialogProps {
  title: string;
  description: string;
  action: string;
  initial: string;
  problemWith: (name: string) => string | undefined;
  onName: (name: string) => void;
  onClose: () => void;
}

export function NameDialog({ initial, problemWith, onName, ...dialog }: NameDialogProps): ReactNode {
  const [name, setName] = useState(initial);
  return (
    <FormDialog {...dialog} problem={problemWith(name.trim())} onSubmit={() => onName(name.trim())}>
      <label className="field">
        Name
        <input value={name} spellCheck={false} onChange={(event) => setName(event.target.value)} />
      </label>
    </FormDialog>
  );
}
