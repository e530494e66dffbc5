import type { ComponentProps, ReactNode } from 'react';

/** `label` names the icon for a screen reader, and is the tooltip unless a `title` says more. */
export function IconButton({ label, ...button }: { label: string } & ComponentProps<'button'>): ReactNode {
  return <button className="icon-button" aria-label={label} title={label} {...button} />;
}
