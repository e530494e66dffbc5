// The findings on show: those of this run, and those that the search adds, each with what the search knows of it.

import { create } from 'zustand';
import { identityOf, type Repair, type Replay, type Witness } from '../../engine/client.ts';
import type { Finding } from '../../trace/finding.ts';
import { openChallenge } from '../lessons/attempt.ts';
import { useCourse } from '../lessons/progress.ts';
import { useStore } from '../store.ts';
import { useSearch } from '../verdict/search.ts';
import { useWorkspace } from '../workspace/workspace.ts';

export interface Listed {
  finding: Finding;
  /** A run that reports it, if this one does not. */
  elsewhere?: Replay;
  witness?: Witness;
  /** The finding's advice, unless it is the answer to an open challenge. */
  fix?: string;
  repair?: Repair;
}

/** Errors first. */
export const useListed = create<{ listed: Listed[] }>(() => ({ listed: [] }));

function list(): Listed[] {
  const { result } = useStore.getState();
  if (!result) return [];
  const { verification, advice } = useSearch.getState();
  const verified = new Map(verification?.findings.map((finding) => [identityOf(finding), finding]));
  const own = new Set(result.findings.map(identityOf));
  // A repair would solve a lesson's challenge in one click, and a witness one that asks for a schedule.
  const { scenario } = useWorkspace.getState();
  const challenge = openChallenge(scenario);
  const toMend = challenge === 'fix' ? scenario.lesson!.goal.flaw : undefined;
  const entryOf = (finding: Finding): Listed => {
    const identity = identityOf(finding);
    const { witness, foundIn } = verified.get(identity) ?? {};
    return {
      finding,
      witness: challenge === 'break' ? undefined : witness,
      elsewhere: own.has(identity) ? undefined : foundIn,
      fix: finding.kind === toMend ? undefined : finding.fix,
      repair: challenge ? undefined : advice?.repairs[identity],
    };
  };
  const others = [...verified].flatMap(([identity, finding]) => (own.has(identity) ? [] : [finding]));
  return [...result.findings, ...others, ...(advice?.notes ?? [])]
    .sort((a, b) => Number(a.severity === 'note') - Number(b.severity === 'note'))
    .map(entryOf);
}

useStore.subscribe((now, before) => {
  if (now.result !== before.result) useListed.setState({ listed: list() });
});
useCourse.subscribe(() => useListed.setState({ listed: list() }));
useSearch.subscribe((now, before) => {
  if (now.verification !== before.verification || now.advice !== before.advice)
    useListed.setState({ listed: list() });
});
