// Who touched which bytes: the record that races are judged on, once the run is over.

import type { Allocation } from '../machine/machine.ts';
import type { HostAccessKind } from '../runtime/host.ts';
import type { HostPosition } from '../runtime/listener.ts';
import type { Location } from '../trace/location.ts';
import type { Span } from './conflicts.ts';

export interface CommandUse extends Span {
  by: 'command';
  command: number;
  /** Null for the host's memory. */
  allocation: Allocation | null;
  writes: boolean;
  /** For a kernel: a line that makes the access, and the group if it is told apart. */
  location: Location | undefined;
  group: number;
  /** As in Touch: atomics with equal numbers other than 0 commute. */
  commutes: number;
  /** Atomics that count as plain accesses (ATOM-5). */
  narrowScope: boolean;
}

export interface HostUse extends Span {
  by: 'host';
  kind: HostAccessKind;
  /** Set where the host's bytes are a memory object's own: CL_MEM_USE_HOST_PTR or SVM. */
  allocation: Allocation | null;
  site: number;
  position: HostPosition;
  time: number;
}

/** A kernel object's arguments count as one byte of host memory, from this address on, beyond all real ones. */
export const KERNEL_OBJECTS = 2 ** 32;

export type Use = CommandUse | HostUse;
