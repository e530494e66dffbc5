// Moves the playhead by itself.

import { create } from 'zustand';
import { useStore } from '../store.ts';
import { isSetUp } from '../timeline/model/wording.ts';
import { lastIndex, playheadOf, seek, stepBy } from './playhead.ts';

/** At speed 1 there is time to read each caption. */
const STEP_MS = 900;
/** A C host makes dozens of calls that order nothing before its first enqueue. */
const SET_UP_MS = 120;
const FRAME_MS = 50;
const SPEED_FACTOR = 4;
/** The fastest speed on offer plays the run in about this time. */
const SHORTEST_PLAY_MS = 3000;

export const usePlayer = create(() => ({ playing: false, speed: 1 }));

let timer: ReturnType<typeof setTimeout> | undefined;

export function pause(): void {
  clearTimeout(timer);
  usePlayer.setState({ playing: false });
}

export function togglePlay(): void {
  if (usePlayer.getState().playing) return pause();
  if (isAtEnd()) seek(0);
  usePlayer.setState({ playing: true });
  playOn();
}

export function step(count: number): void {
  pause();
  stepBy(count);
}

export function changeSpeed(): void {
  const { speed, playing } = usePlayer.getState();
  const canBeFaster = (lastIndex(useStore.getState()) * STEP_MS) / speed > SHORTEST_PLAY_MS * SPEED_FACTOR;
  usePlayer.setState({ speed: canBeFaster || speed === 1 ? speed * SPEED_FACTOR : 1 });
  if (playing) playOn();
}

export const PLAYBACK_KEYS = {
  j: { meaning: 'Step back', run: () => step(-1) },
  k: { meaning: 'Play or pause', run: togglePlay },
  l: { meaning: 'Step forward', run: () => step(1) },
};

function isAtEnd(): boolean {
  const state = useStore.getState();
  return (playheadOf(state)?.index ?? Infinity) >= lastIndex(state);
}

function isAtSetUp(): boolean {
  const state = useStore.getState();
  const playhead = playheadOf(state);
  return playhead?.kind === 'call' && isSetUp(state.trace!, playhead.row);
}

function playOn(): void {
  clearTimeout(timer);
  if (isAtEnd()) return pause();
  const stepMs = STEP_MS / usePlayer.getState().speed;
  const stride = Math.ceil(FRAME_MS / stepMs);
  const delay = Math.min(stride * stepMs, isAtSetUp() ? SET_UP_MS : Infinity);
  timer = setTimeout(() => {
    stepBy(stride);
    playOn();
  }, delay);
}

useStore.subscribe((now, before) => {
  if (now.trace !== before.trace && usePlayer.getState().playing) pause();
});
