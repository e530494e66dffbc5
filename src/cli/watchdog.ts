// Stops what no counter can: a host inside a slow built-in or libc function, or clang on a macro bomb.
//
// The work holds the main thread, so another thread watches, and ends the work through the inspector.
// That runs no `finally` block.

import { Worker } from 'node:worker_threads';
import { LIMITS } from '../spec/limits.ts';
import { CommandError } from './exit.ts';

export class Stuck extends CommandError {}

/** The processor seconds that the work may still take. They do not pass while it waits for input or is suspended. */
const left = new Float64Array(new SharedArrayBuffer(16));
const [UNTIL_PROGRESS, IN_ALL] = [0, 1];
let isCompiling = false;
let thread: Worker | undefined;

export function noteProgress(): void {
  isCompiling = false;
  left[UNTIL_PROGRESS] = LIMITS.silentSeconds;
}

export function noteCompiling(): void {
  isCompiling = true;
  left[UNTIL_PROGRESS] = LIMITS.clangSeconds;
}

/** Throws Stuck. */
export async function withWatchdog<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  noteProgress();
  left[IN_ALL] = LIMITS.commandLineSeconds;
  thread ??= new Worker(`(${watch})()`, { eval: true, workerData: left });
  let stop!: (isOverall: boolean) => void;
  const stopped = new Promise<never>(
    (_, reject) => (stop = (isOverall) => reject(new Stuck(complaint(isOverall)))),
  );
  thread.once('message', stop).ref();
  try {
    // Started from the event loop, so that ending it ends nothing else.
    return await Promise.race([stopped, new Promise(setImmediate).then(work)]);
  } finally {
    left.fill(Infinity);
    thread.off('message', stop).unref();
  }
}

function complaint(isOverall: boolean): string {
  if (isOverall) return `the work was stopped at the limit of ${LIMITS.commandLineSeconds / 60} minutes`;
  return isCompiling
    ? `clang was stopped at its limit of ${LIMITS.clangSeconds} seconds for one source`
    : `the host was stopped at the limit of ${LIMITS.silentSeconds} seconds without progress, and may be stuck in a built-in function`;
}

/** Runs on the other thread, from its text, so it can use nothing else of this file. */
function watch(): void {
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  const seconds: Float64Array = workerData;
  let before = process.cpuUsage();
  setInterval(() => {
    const { user, system } = process.cpuUsage(before);
    before = process.cpuUsage();
    // Several threads can use more than a second between them.
    for (const index of seconds.keys()) seconds[index] -= Math.min(1, (user + system) / 1e6);
    const [untilProgress, inAll] = seconds;
    if (untilProgress > 0 && inAll > 0) return;
    // Or the next tick could end whatever comes after the work.
    seconds.fill(Infinity);
    const session = new (process.getBuiltinModule('node:inspector').Session)();
    session.connectToMainThread();
    session.post('Runtime.terminateExecution', () => {
      session.disconnect();
      parentPort!.postMessage(inAll <= 0);
    });
  }, 1000);
}
