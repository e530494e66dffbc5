// A worker's side of the conversation.

import { ScenarioError } from '../../scenario/scenario.ts';
import type { Trace } from '../../trace/trace.ts';
import { INTERRUPT, type Answer, type Notice } from './messages.ts';

export function notify(notice: Notice): void {
  postMessage(notice, { transfer: notice.kind === 'snapshot' ? buffersOf(notice.snapshot.trace) : [] });
}

export function serve<Request, Value>(
  work: (request: Request, interrupted: AbortSignal) => Promise<Value>,
  transferred: (value: Value) => Transferable[] = () => [],
): void {
  let job: AbortController | undefined;
  onmessage = async ({ data }: MessageEvent<Request | typeof INTERRUPT>) => {
    if (data === INTERRUPT) return job?.abort();
    try {
      job = new AbortController();
      const value = await work(data, job.signal);
      postMessage({ kind: 'done', value } satisfies Answer<Value>, { transfer: transferred(value) });
    } catch (error) {
      const isUsers = error instanceof ScenarioError;
      if (!isUsers) console.error(error);
      const message = isUsers ? error.message : `Syncpoint could not finish this run: ${String(error)}`;
      postMessage({ kind: 'failed', message } satisfies Answer<Value>);
    }
  };
}

/** The columns of a trace belong to no running simulation, so they can be handed over whole. */
export function buffersOf(trace: Trace): ArrayBuffer[] {
  const columns = Object.values(trace).flatMap((part: object) =>
    Array.isArray(part) ? [] : Object.values(part),
  );
  // Tables without rows share their columns with later runs.
  const buffers = columns.filter(ArrayBuffer.isView).map(({ buffer }) => buffer as ArrayBuffer);
  return [...new Set(buffers)].filter(({ byteLength }) => byteLength > 0);
}
