/** A driver is a policy: how it settles what OpenCL leaves open and, if it is faulty, where it breaks a promise. */
export interface Driver {
  /** Submits a queue unasked once this many commands wait in it (OPEN-1). */
  batchSize: number;
  /** Takes each open choice at random from the seed. */
  shuffles: boolean;
  /** What a blocking write has done on return: completed, or only copied its source, with or without a flush. */
  blockingWrite: 'completes' | 'staged' | 'staged-unflushed';
  finishWaits: boolean;
  mapCopies: 'when-run' | 'when-called';
}
