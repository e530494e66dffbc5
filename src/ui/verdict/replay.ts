// Showing a schedule that the search found, and leaving it again. It is a setting, so links and drafts keep it.

import type { Replay } from '../../engine/client.ts';
import type { Settings } from '../../scenario/scenario.ts';
import { chooseSettings, useWorkspace } from '../workspace/workspace.ts';

/** The latest replay, and what was chosen before any took over. */
let latest: { generation: number; shown: Replay; chosen: Settings } | undefined;

export function replay(shown: Replay): void {
  const { driver, seed, schedule } = shown;
  latest = { generation: useWorkspace.getState().generation, shown, chosen: unscheduled() };
  chooseSettings({ driver, seed, schedule });
}

/** The settings without their schedule, and with the driver and seed that a replay on show has displaced. */
export function unscheduled(): Settings {
  const { generation, scenario } = useWorkspace.getState();
  const { settings } = scenario;
  const { driver, seed } =
    latest?.generation === generation && isSameReplay(latest.shown, settings) ? latest.chosen : settings;
  return { ...settings, driver, seed, schedule: undefined };
}

export function leaveSchedule(): void {
  chooseSettings(unscheduled());
}

export function isSameReplay(a: Replay, b: Replay): boolean {
  const keyOf = ({ driver, seed, schedule }: Replay): string =>
    JSON.stringify([
      driver,
      driver === 'shuffle' && seed,
      schedule?.stepped,
      schedule?.choices,
      schedule?.moves,
    ]);
  return keyOf(a) === keyOf(b);
}

export function describeReplay({ driver, seed, schedule }: Replay): string {
  const name = driver === 'shuffle' ? `shuffle with seed ${seed}` : driver;
  return schedule ? `${name}, under a schedule` : name;
}
