// Finds the atomics of a launch whose order can show.

import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import { addTo } from '../../trace/multimap.ts';
import { commuteExactly } from './floats.ts';
import type { StepLog } from './step-log.ts';
import { areFenced, mayWrite, type Step } from './steps.ts';

/** The steps on one object that several work-items may take in any order, as this run took them. */
export type Contest = Step[];

export const spansGroups = (steps: Step[]): boolean =>
  steps.some(({ actor }) => actor.group !== steps[0].actor.group);

export function contestsIn(log: StepLog): Contest[] {
  const byObject = new Map<number, Step[]>();
  for (const { step } of log.turns) if (step) addTo(byObject, step.address, step);
  return [...byObject.values()].flatMap(betweenBarriers).filter((steps) => isContended(steps, log));
}

export function conflict(a: Step, b: Step): boolean {
  return a.actor !== b.actor && (mayWrite(a) || mayWrite(b)) && !areFenced(a, b);
}

function betweenBarriers(steps: Step[]): Step[][] {
  if (spansGroups(steps)) return [steps];
  const phases = new Map<number, Step[]>();
  for (const step of steps) addTo(phases, step.epoch, step);
  return [...phases.values()];
}

function isContended(steps: Step[], { ordering, hasFences }: StepLog): boolean {
  const [first] = steps;
  if (steps.every(({ actor }) => actor === first.actor) || !steps.some(mayWrite)) return false;
  // Atomics that commute may still have ordered two plain accesses, by luck.
  const ordersNothing = ({ order }: Step): boolean =>
    !ordering?.wasReliedOn || (order === ENUMERATORS.memory_order_relaxed && !hasFences);
  const operation = first.atomic.retries;
  if (
    operation?.startsWith('f') &&
    !commuteExactly(operation, [first.floats[0], ...steps.flatMap(({ floats }) => floats.slice(1))])
  )
    return true;
  return !steps.every((step) => step.effect !== null && step.effect === first.effect && ordersNothing(step));
}
