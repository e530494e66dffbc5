import type { HostAccessKind } from '../runtime/host.ts';
import type { Location } from '../trace/location.ts';

export interface HostTouch {
  kind: HostAccessKind;
  location: Location;
  time: number;
  /** The host has a read or write command make the access. */
  byTransfer?: boolean;
}

export function actor({ byTransfer }: HostTouch): string {
  return byTransfer ? 'this transfer' : 'the host';
}
