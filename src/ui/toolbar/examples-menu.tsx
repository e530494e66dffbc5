import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { EXAMPLES } from '../../course/examples.ts';
import { Menu, MenuItem } from '../controls/menu.tsx';
import { goToExample } from '../workspace/navigation.ts';
import { useWorkspace } from '../workspace/workspace.ts';

export function ExamplesMenu(): ReactNode {
  const current = useWorkspace((workspace) => workspace.example?.id);
  return (
    <Menu
      trigger={
        <button className="button quiet">
          Examples <ChevronDown />
        </button>
      }
    >
      {EXAMPLES.map(({ id, title, summary }) => (
        <MenuItem
          key={id}
          label={title}
          detail={summary}
          checked={id === current}
          onSelect={() => goToExample(id)}
        />
      ))}
    </Menu>
  );
}
