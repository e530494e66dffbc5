// Keeps a memory log of the run on show, for as long as the view is open.

import { create } from 'zustand';
import { digestOf } from '../../trace/digest.ts';
import { writesAt } from '../../trace/playback/contents.ts';
import type { MemoryLog } from '../../trace/playback/memory-log.ts';
import { stepAtEnd } from '../../trace/playback/steps.ts';
import type { Trace } from '../../trace/trace.ts';
import { playheadOf } from '../playback/playhead.ts';
import { engine, useRun } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { useWorkspace } from '../workspace/workspace.ts';

/** A log, and the playhead's place in it. */
export interface Recorded {
  log: MemoryLog;
  trace: Trace;
  time: number;
  writes: number;
}

interface Recording {
  /** Stays on show while a newer one is made. */
  recorded?: Recorded;
  isCurrent: boolean;
  failure?: string;
}

export const useRecording = create<Recording>(() => ({ isCurrent: false }));

/** Returns the way to stop. */
export function startRecording(): () => void {
  const replayer = engine.createReplayer();
  /** The trace whose replay is under way, or has failed. */
  let asked: Trace | undefined;
  let { generation } = useWorkspace.getState();

  const follow = (): void => {
    const state = useStore.getState();
    const { trace, result } = state;
    const workspace = useWorkspace.getState();
    if (workspace.generation !== generation) useRecording.setState({ isCurrent: false }, true);
    generation = workspace.generation;
    const { recorded } = useRecording.getState();
    if (!trace || !result || state.stale) return useRecording.setState({ isCurrent: false });

    const step = playheadOf(state) ?? stepAtEnd(trace);
    const { time } = step;
    if (recorded?.trace === trace && time >= recorded.log.from && time < recorded.log.until) {
      const writes = writesAt(recorded.log, trace, step);
      const isSame = writes === recorded.writes && time === recorded.time;
      return useRecording.setState({
        recorded: isSame ? recorded : { ...recorded, time, writes },
        isCurrent: true,
      });
    }
    useRecording.setState({ isCurrent: false });
    if (asked === trace || useRun.getState().state !== 'finished') return;
    asked = trace;
    useRecording.setState({ failure: undefined });
    void replayer.recordMemory(workspace.scenario, time).then((end) => {
      if (!end || asked !== trace) return;
      if (end.kind === 'failed') return useRecording.setState({ failure: end.message });
      if (end.value.digest !== digestOf(result))
        return useRecording.setState({ failure: 'The replay differs from the run on show.' });
      asked = undefined;
      const log = end.value;
      useRecording.setState({ recorded: { log, trace, time, writes: writesAt(log, trace, step) } });
      follow();
    });
  };

  const subscriptions = [useStore.subscribe(follow), useRun.subscribe(follow)];
  follow();
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    asked = undefined;
    replayer.dispose();
    useRecording.setState({ isCurrent: false }, true);
  };
}
