import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Settings } from '../../scenario/scenario.ts';
import { MAX_SEED } from '../../scenario/settings.ts';
import { Menu, MenuGroup, MenuItem } from '../controls/menu.tsx';
import { setView } from '../store.ts';
import { DRIVER_GROUPS } from '../toolbar/choices.ts';
import { describeReplay } from '../verdict/replay.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { versionOf, type Against } from './other-run.ts';

export function keepThisRun(): void {
  setView({ against: versionOf(useWorkspace.getState().scenario) });
}

export function compareWith(settings: Partial<Settings>): void {
  setView({ against: { settings } });
}

/** `shuffle`, with a seed that neither run has now. */
export function anotherShuffle(against: Against | undefined): Partial<Settings> {
  const { seed } = useWorkspace.getState().scenario.settings;
  return { driver: 'shuffle', seed: (Math.max(seed, against?.settings.seed ?? 0) % MAX_SEED) + 1 };
}

export function AgainstMenu({ against }: { against: Against | undefined }): ReactNode {
  const { scenario, opened } = useWorkspace();
  const name =
    against &&
    (against.texts
      ? 'a kept run'
      : describeReplay({ ...scenario.settings, schedule: undefined, ...against.settings }));
  const trigger = (
    <button className="button">
      <span className="muted">With</span> <span>{name ?? '…'}</span> <ChevronDown />
    </button>
  );
  return (
    <Menu trigger={trigger} align="end">
      <MenuGroup label="Before and after">
        <MenuItem
          label="Keep this run"
          detail="Then edit the code, or pick a variant or a schedule."
          onSelect={keepThisRun}
        />
        <MenuItem
          label="The program as it was opened"
          disabled={opened === scenario}
          onSelect={() => setView({ against: versionOf(opened) })}
        />
      </MenuGroup>
      {DRIVER_GROUPS.map(({ label, drivers }) => (
        <MenuGroup key={label} label={label}>
          {drivers.map((driver) => (
            <MenuItem
              key={driver}
              label={driver === 'shuffle' ? 'shuffle, with the next seed' : driver}
              checked={!against?.texts && against?.settings.driver === driver}
              onSelect={() => compareWith(driver === 'shuffle' ? anotherShuffle(against) : { driver })}
            />
          ))}
        </MenuGroup>
      ))}
    </Menu>
  );
}
