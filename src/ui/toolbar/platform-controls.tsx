import { ChevronDown, Dices } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { DEVICE_NAMES } from '../../scenario/scenario.ts';
import { MAX_SEED } from '../../scenario/settings.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { Menu, MenuGroup, MenuItem } from '../controls/menu.tsx';
import { chooseSettings, useWorkspace } from '../workspace/workspace.ts';
import { DEVICE_CHOICES, DRIVER_CHOICES, DRIVER_GROUPS } from './choices.ts';

export function DriverMenu(): ReactNode {
  const chosen = useWorkspace((workspace) => workspace.scenario.settings.driver);
  const { group } = DRIVER_CHOICES[chosen];
  return (
    <Menu
      trigger={
        <button className="button">
          <span className="muted">Driver</span> {chosen}{' '}
          {group !== 'conforming' && (
            <span className={`badge ${group === 'faulty' ? 'error' : 'note'}`}>{group}</span>
          )}
          <ChevronDown />
        </button>
      }
    >
      {DRIVER_GROUPS.map(({ label, drivers }) => (
        <MenuGroup key={label} label={label}>
          {drivers.map((driver) => (
            <MenuItem
              key={driver}
              label={driver}
              detail={DRIVER_CHOICES[driver].detail}
              checked={driver === chosen}
              onSelect={() => chooseSettings({ driver })}
            />
          ))}
        </MenuGroup>
      ))}
    </Menu>
  );
}

export function DeviceMenu(): ReactNode {
  const chosen = useWorkspace((workspace) => workspace.scenario.settings.device);
  return (
    <Menu
      trigger={
        <button className="button">
          <span className="muted">Device</span> {DEVICE_CHOICES[chosen].label} <ChevronDown />
        </button>
      }
    >
      {DEVICE_NAMES.map((device) => (
        <MenuItem
          key={device}
          {...DEVICE_CHOICES[device]}
          checked={device === chosen}
          onSelect={() => chooseSettings({ device })}
        />
      ))}
    </Menu>
  );
}

export function SeedField(): ReactNode {
  const seed = useWorkspace((workspace) => workspace.scenario.settings.seed);
  // The field may be empty on the way from one number to another.
  const [cleared, setCleared] = useState(false);
  return (
    <div className="seed">
      <label>
        <span className="muted">Seed</span>
        <input
          inputMode="numeric"
          value={cleared ? '' : seed}
          onChange={({ target: { value } }) => {
            setCleared(value === '');
            if (/^\d+$/.test(value) && Number(value) <= MAX_SEED) chooseSettings({ seed: Number(value) });
          }}
          onBlur={() => setCleared(false)}
        />
      </label>
      <IconButton label="Next seed" onClick={() => chooseSettings({ seed: (seed + 1) % (MAX_SEED + 1) })}>
        <Dices />
      </IconButton>
    </div>
  );
}
