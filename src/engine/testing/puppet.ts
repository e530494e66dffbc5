import { afterEach, beforeEach, vi } from 'vitest';

/** A worker that does only what a test makes it do. */
export class Puppet {
  static all: Puppet[] = [];
  requests: unknown[] = [];
  isTerminated = false;
  onmessage!: (event: { data: unknown }) => void;
  onerror!: (event: { message?: string }) => void;

  constructor(readonly url: string) {
    Puppet.all.push(this);
  }
  postMessage(request: unknown) {
    this.requests.push(request);
  }
  terminate() {
    this.isTerminated = true;
  }
  async say(data: unknown) {
    this.onmessage({ data });
    await pass(0);
  }
}

export const pass = (milliseconds: number) => vi.advanceTimersByTimeAsync(milliseconds);

/** Every worker in the calling file's tests is a puppet, and time passes only when they say. */
export function withPuppets() {
  beforeEach(() => {
    Puppet.all = [];
    vi.useFakeTimers();
    vi.stubGlobal('Worker', Puppet);
  });

  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });
}
