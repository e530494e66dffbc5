import { createContext, use, type ReactNode } from 'react';
import { createPortal } from 'react-dom';

export const ToolSlot = createContext<HTMLElement | null>(null);

/** Puts a view's own controls beside the tabs, which stay mounted and so keep the focus. */
export function ViewTools({ children }: { children: ReactNode }): ReactNode {
  const slot = use(ToolSlot);
  return slot && createPortal(children, slot);
}
