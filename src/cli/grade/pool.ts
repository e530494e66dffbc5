// Judges submissions on several threads. A thread that dies or overstays costs only the submission that it held.

import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { Judgement } from '../../engine/judge/judgement.ts';
import { findHost } from '../../scenario/host-files.ts';
import { ScenarioError, type Lesson } from '../../scenario/scenario.ts';
import type { FromWorker } from './messages.ts';

// Relative to the built command, all of whose files lie in dist/cli.
const WORKER = join(dirname(fileURLToPath(import.meta.url)), 'grade-worker.js');
const MAX_THREADS = 8;
/** Counted limits stop nearly every endless program. The clock is for one that is stuck in a built-in function. */
const TIMES_THE_SOLUTION = 10;
/** The solution's build may have come from the cache, and a submission's must be compiled. */
const LEAST_SECONDS = { script: 10, native: 120 };

interface Thread {
  worker: Worker;
  seconds: number;
}

/** Throws ScenarioError if the lesson's own solution fails. */
export async function judgeAll(lesson: Lesson, sources: string[], timeout?: number): Promise<Judgement[]> {
  const judgements: Judgement[] = [];
  const waiting = sources.entries();
  const work = async (): Promise<void> => {
    let thread: Thread | undefined;
    for (const [index, source] of waiting) {
      thread ??= await startThread(lesson);
      const seconds = timeout ?? thread.seconds;
      try {
        thread.worker.postMessage(source);
        const [{ judgement }] = await once(thread.worker, 'message', {
          signal: AbortSignal.timeout(Math.ceil(seconds * 1000)),
        });
        judgements[index] = judgement;
      } catch (error) {
        judgements[index] =
          (error as Error).name === 'AbortError'
            ? { reason: 'endless', message: `The program was stopped after ${seconds} s.` }
            : { reason: 'unreadable', message: `Syncpoint could not judge it: ${(error as Error).message}` };
        await thread.worker.terminate();
        thread = undefined;
      }
    }
    await thread?.worker.terminate();
  };
  // At least two, so that the rest go on beside one that is stuck.
  const threads = Math.min(Math.max(2, availableParallelism()), MAX_THREADS);
  await Promise.all(Array.from({ length: threads }, work));
  return judgements;
}

async function startThread(lesson: Lesson): Promise<Thread> {
  const worker = new Worker(WORKER, { workerData: lesson });
  const [message] = (await once(worker, 'message')) as [Exclude<FromWorker, { kind: 'judged' }>];
  if (message.kind === 'bad-lesson') {
    await worker.terminate();
    throw new ScenarioError(message.message);
  }
  const scaled = Math.ceil((TIMES_THE_SOLUTION * message.milliseconds) / 1000);
  return { worker, seconds: Math.max(LEAST_SECONDS[findHost(lesson.start).kind], scaled) };
}
