// Playing the driver is editing the schedule's list of moves. Each change runs the program again.

import type { Settings } from '../../scenario/scenario.ts';
import { useStore } from '../store.ts';
import { chooseSettings, useWorkspace } from '../workspace/workspace.ts';

/** For the scenario that is open: the settings to go back to, and the moves to come back to. */
let aside: { generation: number; before?: Pick<Settings, 'driver' | 'schedule'>; moves?: string[] } = {
  generation: 0,
};

function putAside(): typeof aside {
  const { generation } = useWorkspace.getState();
  if (aside.generation !== generation) aside = { generation };
  return aside;
}

export function useIsDriving(): boolean {
  return useWorkspace(({ scenario }) => scenario.settings.schedule?.moves !== undefined);
}

export function setMoves(moves: string[]): void {
  useStore.setState({ playhead: null });
  chooseSettings({ driver: 'lazy', schedule: { stepped: false, choices: {}, moves } });
}

export function startDriving(): void {
  const { driver, schedule } = useWorkspace.getState().scenario.settings;
  putAside().before = { driver, schedule };
  setMoves(aside.moves ?? []);
}

export function stopDriving(): void {
  putAside().moves = useWorkspace.getState().scenario.settings.schedule?.moves;
  chooseSettings(aside.before ?? {});
}
