// Serves runs, searches and replays alike, so that the page downloads the engine once. Any one worker is given only one kind.

import { sharedSandbox } from '../../hosts/script/sandbox.ts';
import type { Arrivals } from '../../trace/arrivals.ts';
import type { MemoryLog } from '../../trace/playback/memory-log.ts';
import type { RunResult } from '../../trace/result.ts';
import type { Exam, ExamAnswers, ExamRequest } from '../examiner.ts';
import type { Advice } from '../fixes/advice.ts';
import { prepare } from '../prepare.ts';
import { run } from '../run.ts';
import type { SimulateOptions } from '../simulate.ts';
import type { CheckRequest, GroupRequest, MemoryRequest, RunRequest } from './messages.ts';
import { buffersOf, notify, serve } from './serve.ts';

const PROGRESS_MS = 100;
const SNAPSHOT_MS = 250;
/** Snapshots of a growing trace are spaced out, so that copying takes at most this share of a run's time. */
const SNAPSHOT_SHARE = 0.05;
/** And so that the page, which lays each one out anew, is mostly free. */
const SNAPSHOT_MS_A_COMMAND = 0.005;

// Start on QuickJS before the first request. If it cannot be loaded, a script's run will say so.
sharedSandbox().catch(() => {});

serve<
  ExamRequest | RunRequest | CheckRequest | MemoryRequest | GroupRequest,
  ExamAnswers[Exam] | RunResult | MemoryLog | Arrivals | null | Advice | undefined
>(
  async (request, interrupted) => {
    if ('exam' in request) return (await import('./exam-job.ts')).examJob(request, interrupted);
    if ('wantsAdvice' in request) return (await import('./check-job.ts')).checkJob(request, interrupted);
    if (!request.native) {
      await sharedSandbox();
      // Parsing a script can get stuck too.
      notify({ kind: 'started' });
    }
    const prepared = await prepare(request.scenario, () => request.native!);
    if ('watched' in request) {
      const { recordArrivals } = await import('../playback/record-arrivals.ts');
      notify({ kind: 'started' });
      const options = { onProgress: progressReporter(false) };
      return recordArrivals(prepared.program!, request.scenario.settings, request.watched, options);
    }
    const replay = 'around' in request && (await import('../playback/record-memory.ts'));
    notify({ kind: 'started' });
    if (!replay) return run(prepared, { onProgress: progressReporter(true) });
    const options = { around: request.around, onProgress: progressReporter(false) };
    return replay.recordMemory(prepared.program!, request.scenario.settings, options);
  },
  (value) =>
    value && 'trace' in value ? buffersOf(value.trace) : value && 'data' in value ? [value.data.buffer] : [],
);

function progressReporter(sendsSnapshots: boolean): SimulateOptions['onProgress'] {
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
    if (now < nextSnapshot || !sendsSnapshots) return;
    notify({ kind: 'snapshot', snapshot: live.snapshot() });
    nextSnapshot =
      now +
      Math.max(
        SNAPSHOT_MS,
        live.commands * SNAPSHOT_MS_A_COMMAND,
        (performance.now() - now) / SNAPSHOT_SHARE,
      );
  };
}
