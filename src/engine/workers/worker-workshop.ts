// Searches in a worker. They pause between runs, to hear whether they are still wanted.

import type { NativeBuild } from '../../hosts/native/artifact.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { Workshop } from '../fixes/workshop.ts';
import { prepare } from '../prepare.ts';
import type { Search } from '../verify/verification.ts';
import { Remote } from './remote.ts';
import { notify } from './serve.ts';

const SLICE_MS = 20;
const PROGRESS_MS = 100;

/** Undefined if the job was interrupted. */
export async function inWorkshop<Value>(
  compilerUrl: string,
  interrupted: AbortSignal,
  job: (workshop: Workshop) => Promise<Value>,
): Promise<Value | undefined> {
  let schedules = 0;
  let lastPause = performance.now();
  let lastProgress = lastPause;

  const onProgress = (): void => {
    if (performance.now() < lastProgress + PROGRESS_MS) return;
    lastProgress = performance.now();
    notify({ kind: 'searching', schedules });
  };
  const finish = async <Result>(search: Search<Result>): Promise<Result> => {
    for (;;) {
      interrupted.throwIfAborted();
      const step = search.next();
      if (step.done) return step.value;
      schedules = step.value;
      if (performance.now() < lastPause + SLICE_MS) continue;
      onProgress();
      await pause();
      lastPause = performance.now();
    }
  };

  // The page's compiler must stay free for the next edit, so fixes get their own. It goes with the job: clang is large.
  let compiler: Remote<Scenario, NativeBuild> | undefined;
  interrupted.addEventListener('abort', () => compiler?.end());
  const build = async (changed: Scenario): Promise<NativeBuild> => {
    interrupted.throwIfAborted();
    const answer = await (compiler ??= new Remote(compilerUrl)).ask(changed);
    if (answer.kind === 'failed') throw new Error(answer.message);
    return answer.value;
  };
  // Waiting for the compiler is not being stuck.
  const heartbeat = setInterval(onProgress, 1000);

  try {
    return await job({ prepare: (scenario) => prepare(scenario, build), finish, onProgress });
  } catch (error) {
    if (interrupted.aborted) return undefined;
    throw error;
  } finally {
    clearInterval(heartbeat);
    compiler?.end();
  }
}

/** A timer would do, but browsers stretch those to several milliseconds. */
function pause(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  }).finally(() => port1.close());
}
