// A thread that judges submissions. It is a thread so that one which is stuck can be ended.

import { parentPort, workerData } from 'node:worker_threads';
import type { Workshop } from '../../engine/fixes/workshop.ts';
import { Judge } from '../../engine/judge/judge.ts';
import type { Judgement } from '../../engine/judge/judgement.ts';
import { complete } from '../../engine/verify/verification.ts';
import { ScenarioError, type Lesson } from '../../scenario/scenario.ts';
import { loadScenario } from '../load-scenario.ts';
import { prepareLocally } from '../local-engine.ts';
import type { FromWorker } from './messages.ts';

const workshop: Workshop = { prepare: prepareLocally, finish: async (search) => complete(search) };
const send = (message: FromWorker): void => parentPort!.postMessage(message);

async function judgeSource(judge: Judge, source: string): Promise<Judgement> {
  try {
    return await judge.judge(await loadScenario(source));
  } catch (error) {
    if (!(error instanceof ScenarioError || 'syscall' in (error as Error))) throw error;
    return { reason: 'unreadable', message: (error as Error).message };
  }
}

async function serve(): Promise<void> {
  const start = performance.now();
  const judge = await Judge.of(workerData as Lesson, workshop);
  parentPort!.on('message', async (source: string) =>
    send({ kind: 'judged', judgement: await judgeSource(judge, source) }),
  );
  send({ kind: 'ready', milliseconds: performance.now() - start });
}

serve().catch((error: unknown) => {
  if (!(error instanceof ScenarioError)) throw error;
  send({ kind: 'bad-lesson', message: error.message });
});
