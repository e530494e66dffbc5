// Tells whether a launch has executions that no order of its steps gives, even with older values for its loads.
//
// Steps are taken in program order, and an object's writes take effect as they run. The memory model asks for neither:
// it allows a cycle of program order and of the order in which others see writes (load buffering, and two stores each
// way). Such a cycle leaves each work-item by a write that follows another of its contended atomics.

import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import { addTo } from '../../trace/multimap.ts';
import { conflict, type Contest } from './contests.ts';
import { type Actor, areFenced, mayWrite, type Step } from './steps.ts';

interface Edge {
  to: Contest;
  actor: Actor;
  /** The one order of seq_cst operations does not hold it. */
  weak: boolean;
}

const isSeqCst = ({ order }: Step): boolean => order === ENUMERATORS.memory_order_seq_cst;

export const meetBetween = (a: Step, b: Step): boolean =>
  a.actor !== b.actor && a.actor.group === b.actor.group && a.meetings < b.meetings;

export function mayBeReordered(contests: Contest[]): boolean {
  const contestOf = new Map(contests.flatMap((steps) => steps.map((step) => [step, steps] as const)));
  const edges = new Map<Contest, Edge[]>();
  for (const [a, from] of contestOf) {
    for (const [b, to] of contestOf) {
      if (b.turn <= a.turn || (a.actor !== b.actor && !meetBetween(a, b))) continue;
      const sequenced = isSeqCst(a) && isSeqCst(b);
      // A meeting that orders no memory makes the steps run in an order that their effects need not keep.
      if (from === to && conflict(a, b) && (mayWrite(b) || sequenced)) return true;
      if (from === to || !(mayWrite(b) || (sequenced && a.actor !== b.actor))) continue;
      const weak = !sequenced || (a.actor !== b.actor && !areFenced(a, b));
      const isKnown = (edge: Edge): boolean => edge.to === to && edge.actor === a.actor && edge.weak === weak;
      if (!edges.get(from)?.some(isKnown)) addTo(edges, from, { to, actor: a.actor, weak });
    }
  }
  return [...edges].some(([from, list]) =>
    list.some(({ to, actor, weak }) => {
      const reached = new Set(weak ? [to] : []);
      for (const contest of reached)
        for (const edge of edges.get(contest) ?? []) if (edge.actor !== actor) reached.add(edge.to);
      return reached.has(from);
    }),
  );
}
