import type { Prepared } from '../prepare.ts';
import type { Verification } from '../verify/verification.ts';
import type { Advice } from './advice.ts';
import { redundantWaits } from './redundant-waits.ts';
import { findRepairs } from './repairs.ts';
import type { Workshop } from './workshop.ts';

/** A search that was cut short gets no advice: it could not show that a wait is spare. */
export async function advise(
  prepared: Prepared,
  verification: Verification,
  workshop: Workshop,
): Promise<Advice> {
  const { program, scenario } = prepared;
  const none = { repairs: {}, notes: [], isComplete: true };
  if (!program || verification.verdict === 'no-fault-found') return none;
  if (verification.verdict === 'faulty')
    return { ...none, ...(await findRepairs(program, scenario, verification, workshop)) };
  return { ...none, ...(await workshop.finish(redundantWaits(program, scenario, verification, workshop))) };
}
