import type { ComponentProps, ReactNode } from 'react';
import { IS_EMBEDDED, SITE } from '../workspace/site.ts';

interface PlaceLinkProps extends ComponentProps<'a'> {
  /** A fragment that the page opens, such as `lesson=flush-and-finish`. */
  place: string;
  onGo?: () => void;
}

/** A real link, so that it can be copied or opened in a new tab. */
export function PlaceLink({
  place,
  onGo,
  children,
  className = 'text-link',
  ...anchor
}: PlaceLinkProps): ReactNode {
  const where = IS_EMBEDDED ? { href: `${SITE}#${place}`, target: '_blank' } : { href: `#${place}` };
  return (
    <a className={className} onClick={onGo} {...where} {...anchor}>
      {children}
    </a>
  );
}
