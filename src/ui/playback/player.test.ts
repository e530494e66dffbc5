import { expect, onTestFinished, test, vi } from 'vitest';
import { runOf } from '../../trace/query/testing/runs.ts';
import { useStore } from '../store.ts';
import { pause, togglePlay } from './player.ts';
import { playheadOf } from './playhead.ts';

test('playing hurries through the set-up, and stays on each step that orders something', async () => {
  const { trace } = await runOf('clEnqueueReadBuffer(a, pixels, CL_TRUE, 0, 64, data);');
  useStore.setState({ trace });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const start = Date.now();
  const kind = () => playheadOf(useStore.getState()).kind;

  togglePlay();
  while (kind() !== 'queued') vi.advanceTimersToNextTimer();
  expect(trace.calls.length).toBeGreaterThan(10);
  expect(Date.now() - start).toBeLessThan(5000);
  vi.advanceTimersByTime(800);
  expect(kind()).toBe('queued');
  pause();
});
