// Asks for a replay whenever the run on show, the launch or the group changes.

import { useEffect, useState } from 'react';
import type { Arrivals } from '../../trace/arrivals.ts';
import type { Trace } from '../../trace/trace.ts';
import { engine, useRun } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { useWorkspace } from '../workspace/workspace.ts';

export interface Replayed {
  /** Null if the group never started. */
  arrivals?: Arrivals | null;
  failure?: string;
}

/** Empty while the replay is under way. */
export function useArrivals(
  trace: Trace,
  command: number,
  group: number | null,
  isWanted: boolean,
): Replayed {
  const [replayer] = useState(() => engine.createReplayer());
  const [last, setLast] = useState<Replayed & { trace: Trace; command: number; group: number | null }>();
  const state = useRun((status) => status.state);
  const isCurrent = useStore(({ result }) => result?.trace === trace) && state === 'finished';
  useEffect(() => () => replayer.dispose(), [replayer]);
  useEffect(() => {
    if (!isCurrent || !isWanted) return;
    void replayer.recordArrivals(useWorkspace.getState().scenario, { command, group }).then((end) => {
      if (end)
        setLast({
          trace,
          command,
          group,
          ...(end.kind === 'done' ? { arrivals: end.value } : { failure: end.message }),
        });
    });
  }, [replayer, trace, command, group, isCurrent, isWanted]);
  if (last?.trace === trace && last.command === command && last.group === group) return last;
  return isCurrent || state === 'running'
    ? {}
    : { failure: 'Only a run that has come to its end can be replayed.' };
}
