import { sharedSandbox } from '../../hosts/script/sandbox.ts';
import type { RunResult } from '../../trace/result.ts';
import { prepare } from '../prepare.ts';
import { run } from '../run.ts';
import type { SimulateOptions } from '../simulate.ts';
import type { RunRequest } from './messages.ts';
import { buffersOf, notify, serve } from './serve.ts';

const PROGRESS_MS = 100;
const SNAPSHOT_MS = 250;
/** Snapshots of a growing trace are spaced out, so that copying takes at most this share of a run's time. */
const SNAPSHOT_SHARE = 0.05;

// Start on QuickJS before the first request. If it cannot be loaded, a script's run will say so.
sharedSandbox().catch(() => {});

serve<RunRequest, RunResult>(
  async ({ scenario, native }) => {
    const prepared = await prepare(scenario, () => native!);
    notify({ kind: 'started' });
    return run(prepared, { onProgress: progressReporter() });
  },
  ({ trace }) => buffersOf(trace),
);

function progressReporter(): SimulateOptions['onProgress'] {
  let nextProgress = performance.now() + PROGRESS_MS;
  let nextSnapshot = nextProgress;
  return (live) => {
    const now = performance.now();
    if (now < nextProgress) return;
    nextProgress = now + PROGRESS_MS;
    notify({
      kind: 'progress',
      progress: { phase: 'running', commands: live.commands, simulatedNanoseconds: live.now },
    });
    if (now < nextSnapshot) return;
    notify({ kind: 'snapshot', snapshot: live.snapshot() });
    nextSnapshot = now + Math.max(SNAPSHOT_MS, (performance.now() - now) / SNAPSHOT_SHARE);
  };
}
