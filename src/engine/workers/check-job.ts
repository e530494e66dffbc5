// A search for a verdict, in a worker.

import type { Advice } from '../fixes/advice.ts';
import { advise } from '../fixes/advise.ts';
import { prepare } from '../prepare.ts';
import { check } from '../verify/check.ts';
import type { CheckRequest } from './messages.ts';
import { notify } from './serve.ts';
import { inWorkshop } from './worker-workshop.ts';

/** Sends the verdict as a notice, and returns the advice. */
export function checkJob(request: CheckRequest, interrupted: AbortSignal): Promise<Advice | undefined> {
  const { scenario, native, compilerUrl, wantsAdvice } = request;
  return inWorkshop(compilerUrl, interrupted, async (workshop) => {
    const prepared = await (native ? prepare(scenario, () => native) : workshop.prepare(scenario));
    notify({ kind: 'started' });
    const verification = await workshop.finish(check(prepared, { onProgress: workshop.onProgress }));
    notify({ kind: 'verdict', verification });
    return wantsAdvice ? advise(prepared, verification, workshop) : undefined;
  });
}
