import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

interface MenuProps {
  /** A button. */
  trigger: ReactNode;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'start', children }: MenuProps): ReactNode {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function MenuGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Dropdown.Group className="menu-group" aria-label={label}>
      <Dropdown.Label className="menu-label">{label}</Dropdown.Label>
      {children}
    </Dropdown.Group>
  );
}

interface MenuItemProps {
  label: string;
  detail?: string;
  icon?: ReactNode;
  /** Given on each item of a choice. */
  checked?: boolean;
  disabled?: boolean;
  onSelect: () => void;
}

export function MenuItem({ label, detail, icon, checked, ...item }: MenuItemProps): ReactNode {
  const choice = checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked };
  return (
    <Dropdown.Item className="menu-item" textValue={label} {...choice} {...item}>
      <span className="menu-icon">{checked ? <Check /> : icon}</span>
      <span>
        {label} {detail && <small>{detail}</small>}
      </span>
    </Dropdown.Item>
  );
}
