import { Check } from 'lucide-react';
import { cloneElement, useState, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import { deferred } from '../deferred.ts';

const useDropdown = deferred(() => import('./menu-primitives.ts'));

const OPENING_KEYS = ['Enter', ' ', 'ArrowDown'];

interface MenuProps {
  trigger: ReactElement<ComponentProps<'button'>>;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'start', children }: MenuProps): ReactNode {
  const Dropdown = useDropdown();
  const [isOpen, setOpen] = useState(false);
  const [hadFocus, setHadFocus] = useState(false);
  // Until the menu's code is there, a plain button stands in, and what is done to it carries over.
  if (!Dropdown) {
    return cloneElement(trigger, {
      'aria-haspopup': 'menu',
      onPointerDown: () => setOpen(true),
      onKeyDown: ({ key }) => OPENING_KEYS.includes(key) && setOpen(true),
      onFocus: () => setHadFocus(true),
      onBlur: () => setHadFocus(false),
    });
  }
  return (
    <Dropdown.Root modal={false} open={isOpen} onOpenChange={setOpen}>
      <Dropdown.Trigger asChild autoFocus={hadFocus}>
        {trigger}
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function MenuGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const Dropdown = useDropdown()!;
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
  const Dropdown = useDropdown()!;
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
