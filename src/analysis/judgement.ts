import type { Allocation, LaunchReport } from '../machine/machine.ts';
import type { Trace } from '../trace/trace.ts';
import type { FindingList } from './finding-list.ts';
import type { Readings } from './promises.ts';
import type { Use } from './uses.ts';

/** What the checkers share once a run is over. */
export interface Judgement {
  trace: Trace;
  readings: Readings;
  /** For each command, the host command that it descends from. */
  roots: Int32Array;
  findings: FindingList;
  /** True of a buffer or image, which SHARE-2 judges whole; false of SVM and program-scope variables. */
  isMemoryObject(allocation: Allocation | null): boolean;
  deviceEventsSetBy: Map<number, { event: number; group: number }[]>;
  /** The kernels whose atomics can order their plain accesses. */
  handoffs: Map<number, LaunchReport['handoff']>;
  raced?(a: Use, b: Use): void;
  leaveUncovered(what: string): void;
}
