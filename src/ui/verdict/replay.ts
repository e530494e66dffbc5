// Showing a schedule that the search found, and leaving it again. It is a setting, so links and drafts keep it.

import type { Replay } from '../../engine/client.ts';
import { chooseSettings, useWorkspace } from '../workspace/workspace.ts';

/** What was chosen before a schedule took over. */
let chosen: { generation: number; driver: Replay['driver']; seed: number } | undefined;

export function replay({ driver, seed, schedule }: Replay): void {
  const { generation, scenario } = useWorkspace.getState();
  const { settings } = scenario;
  if (!settings.schedule) chosen = { generation, driver: settings.driver, seed: settings.seed };
  chooseSettings({ driver, seed, schedule });
}

export function leaveSchedule(): void {
  const { generation } = useWorkspace.getState();
  chooseSettings(chosen?.generation === generation ? { driver: chosen.driver, seed: chosen.seed } : {});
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
