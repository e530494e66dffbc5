// Runs the open scenario whenever it changes, and puts what comes back in the store.

import { create } from 'zustand';
import { createEngine, type Progress, type RunEnd } from '../../engine/client.ts';
import { findHost } from '../../scenario/host-files.ts';
import { digestOf } from '../../trace/digest.ts';
import { counted } from '../../trace/query/units.ts';
import type { RunResult, RunSnapshot } from '../../trace/result.ts';
import { messageOf } from '../notices.tsx';
import { useStore } from '../store.ts';
import { useWorkspace } from '../workspace/workspace.ts';

interface Activity {
  activity: string;
  detail: string;
  /** Where it is known how much is left. */
  fraction?: number;
}

export type RunStatus =
  /** Only a long run shows its progress and a Stop button. */
  | ({ state: 'running'; isLong: boolean; hasProgress?: boolean } & Activity)
  | { state: 'finished'; replayDiffers: boolean }
  | { state: 'stopped' }
  | { state: 'refused'; message: string };

const LONG_RUN_MS = 250;
const STARTING = { state: 'running', isLong: false, activity: 'Running', detail: '' } as const;

export const useRun = create<RunStatus>(() => STARTING);

export const engine = createEngine();
let latestRun = 0;

export function startRunner(): void {
  useWorkspace.subscribe((now, before) => {
    if (
      now.generation !== before.generation ||
      // Not for an edit to a lesson's text or goal, which no run can see.
      now.scenario.files !== before.scenario.files ||
      now.scenario.settings !== before.scenario.settings ||
      now.isHeld !== before.isHeld
    )
      void run();
  });
  addEventListener(
    'keydown',
    (event) => {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      void run();
    },
    // Ahead of the editor, which would insert a line.
    { capture: true },
  );
}

export function stop(): void {
  engine.stop();
}

export async function run(): Promise<void> {
  const number = ++latestRun;
  const { scenario, digest, isHeld } = useWorkspace.getState();
  if (isHeld) {
    engine.stop();
    abandon({ state: 'stopped' });
    return;
  }
  try {
    findHost(scenario);
  } catch (error) {
    engine.stop();
    abandon({ state: 'refused', message: messageOf(error) });
    return;
  }

  const before = useRun.getState();
  useRun.setState({ ...STARTING, isLong: before.state === 'running' && before.isLong }, true);
  const timer = setTimeout(() => number === latestRun && updateRunning({ isLong: true }), LONG_RUN_MS);
  const end = await engine.run(scenario, {
    onProgress: (progress) =>
      updateRunning({ hasProgress: true, fraction: undefined, ...describe(progress) }),
    onSnapshot: showPartial,
  });
  clearTimeout(timer);
  if (number === latestRun) finish(end, digest);
}

function updateRunning(change: Partial<Extract<RunStatus, { state: 'running' }>>): void {
  const status = useRun.getState();
  if (status.state === 'running') useRun.setState({ ...status, ...change }, true);
}

function describe(progress: Progress): Activity {
  switch (progress.phase) {
    case 'loading-clang': {
      const { loadedBytes, totalBytes } = progress;
      const [loaded, total] = [loadedBytes, totalBytes].map((bytes) => Math.round(bytes / 1e6));
      const detail = `${loaded} of ${total} MB. C and C++ hosts need it, and this browser keeps it.`;
      return { activity: 'Loading clang', detail, fraction: loadedBytes / totalBytes };
    }
    case 'compiling':
      return { activity: progress.step, detail: '' };
    case 'running': {
      const milliseconds = (progress.simulatedNanoseconds / 1e6).toLocaleString('en', {
        maximumFractionDigits: 1,
      });
      return {
        activity: 'Running',
        detail: `${counted(progress.commands, 'command')} in ${milliseconds} ms of simulated time.`,
      };
    }
  }
}

function finish(end: RunEnd, sharedDigest: string | undefined): void {
  if (end.kind === 'superseded') return;
  if (end.kind !== 'finished') {
    abandon(end.kind === 'stopped' ? { state: 'stopped' } : { state: 'refused', message: end.message });
    if (end.snapshot) showPartial(end.snapshot);
    return;
  }
  showResult(end.result);
  const replayDiffers = sharedDigest !== undefined && sharedDigest !== digestOf(end.result);
  useRun.setState({ state: 'finished', replayDiffers }, true);
}

function showResult(result: RunResult): void {
  const { output, drive } = result;
  // A person who plays the driver sees the run only as far as they have decided it.
  const { trace, findings } = drive?.decision ? { trace: drive.decision.trace, findings: [] } : result;
  const timeline = keepsTimeline(result) ? { stale: true } : { trace, findings, stale: false };
  useStore.setState({ result, output, selectedFinding: null, ...timeline });
}

/** A half-typed line fails to build or, in a script, crashes. Neither should wipe what its author is looking at. */
function keepsTimeline({ outcome, trace }: RunResult): boolean {
  const shown = useStore.getState().trace?.commands.length ?? 0;
  return outcome === 'build-failed' || (outcome === 'crashed' && trace.commands.length === 0 && shown > 0);
}

function showPartial({ trace, output }: RunSnapshot): void {
  useStore.setState({ result: null, trace, output, findings: [], selectedFinding: null, stale: false });
}

function abandon(status: RunStatus): void {
  useStore.setState({ result: null, output: [], selectedFinding: null, stale: true });
  useRun.setState(status, true);
}

/** Undefined unless the scenario as it stands has run to its end. */
export function digestOfCurrentRun(): string | undefined {
  const { result } = useStore.getState();
  return result && useRun.getState().state === 'finished' ? digestOf(result) : undefined;
}
