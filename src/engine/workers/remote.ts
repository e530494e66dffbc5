// The page's side of one worker. A worker hears no messages during a run, so the only way to cut one short is to end it.

import { LIMITS } from '../../spec/limits.ts';
import { INTERRUPT, type Answer, type Notice } from './messages.ts';
import { startWorker } from './start-worker.ts';

export class Remote<Request, Value> {
  isAlive = true;
  private readonly worker: Worker;
  private job?: {
    listen(notice: Notice): void;
    settle(answer: Answer<Value>): void;
    answer: Promise<unknown>;
  };
  private watchdog?: ReturnType<typeof setInterval>;
  /** Counted in ticks of a timer, not by the clock, so that a computer's sleep is not taken for silence. */
  private silence = 0;
  private isCompiling = false;

  constructor(moduleUrl: string) {
    this.worker = startWorker(moduleUrl);
    this.worker.onmessage = ({ data }: MessageEvent<Notice | Answer<Value>>) => this.receive(data);
    this.worker.onmessageerror = () => this.end('The result was too large for the browser to show.');
    this.worker.onerror = ({ message }) =>
      this.end(
        message
          ? `The simulator stopped: ${message}`
          : 'The simulator could not be loaded. Check the connection, and reload the page.',
      );
  }

  get isBusy(): boolean {
    return this.job !== undefined;
  }

  /** Resolves when the request in progress, if any, has ended. */
  async idle(): Promise<void> {
    await this.job?.answer;
  }

  /** For a worker that is alive and not busy. Never rejects. */
  ask(request: Request, listen: (notice: Notice) => void = () => {}): Promise<Answer<Value>> {
    let settle!: (answer: Answer<Value>) => void;
    const answer = new Promise<Answer<Value>>((resolve) => (settle = resolve));
    this.job = { listen, settle, answer };
    this.worker.postMessage(request);
    return answer;
  }

  /** Asks the worker to give up its request, and ends it unless it has done so within `graceMs`. */
  interrupt(graceMs: number): void {
    const { job } = this;
    if (!job) return;
    this.worker.postMessage(INTERRUPT);
    setTimeout(() => this.job === job && this.end(), graceMs);
  }

  end(message = 'The run was stopped.'): void {
    this.isAlive = false;
    this.worker.terminate();
    this.finish({ kind: 'failed', message });
  }

  private receive(message: Notice | Answer<Value>): void {
    this.silence = 0;
    if (message.kind === 'done') return this.finish(message);
    // Whatever went wrong may have left the worker's state broken, or a download failed for good.
    if (message.kind === 'failed') return this.end(message.message);
    this.isCompiling = message.kind === 'progress' && message.progress.phase === 'compiling';
    if (message.kind === 'started' || this.isCompiling)
      this.watchdog ??= setInterval(() => this.checkSilence(), 1000);
    this.job?.listen(message);
  }

  private checkSilence(): void {
    const seconds = this.isCompiling ? LIMITS.clangSeconds : LIMITS.silentSeconds;
    if (++this.silence < seconds) return;
    if (this.isCompiling)
      return this.end(`clang was stopped at its limit of ${seconds} seconds for one source.`);
    this.end(
      `The run made no progress for ${seconds} seconds and was stopped. ` +
        'It may have run out of memory, or be stuck in one very long call of a built-in function.',
    );
  }

  private finish(answer: Answer<Value>): void {
    clearInterval(this.watchdog);
    this.watchdog = undefined;
    const { job } = this;
    this.job = undefined;
    job?.settle(answer);
  }
}
