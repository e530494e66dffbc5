// Serves runs and searches alike, so that the page downloads the engine once. Any one worker is given only one kind.

import { sharedSandbox } from '../../hosts/script/sandbox.ts';
import type { RunResult } from '../../trace/result.ts';
import type { Advice } from '../fixes/advice.ts';
import { prepare } from '../prepare.ts';
import { run } from '../run.ts';
import type { SimulateOptions } from '../simulate.ts';
import type { CheckRequest, RunRequest } from './messages.ts';
import { buffersOf, notify, serve } from './serve.ts';

const PROGRESS_MS = 100;
const SNAPSHOT_MS = 250;
/** Snapshots of a growing trace are spaced out, so that copying takes at most this share of a run's time. */
const SNAPSHOT_SHARE = 0.05;

// Start on QuickJS before the first request. If it cannot be loaded, a script's run will say so.
sharedSandbox().catch(() => {});

serve<RunRequest | CheckRequest, RunResult | Advice | undefined>(
  async (request, interrupted) => {
    if ('wantsAdvice' in request) return (await import('./check-job.ts')).checkJob(request, interrupted);
    const prepared = await prepare(request.scenario, () => request.native!);
    notify({ kind: 'started' });
    return run(prepared, { onProgress: progressReporter() });
  },
  (value) => (value && 'trace' in value ? buffersOf(value.trace) : []),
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
