import { BookOpen, Ellipsis, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { isLitter, pathsProblem } from '../../scenario/paths.ts';
import { isFault } from '../../trace/finding.ts';
import { FormDialog } from '../controls/dialog.tsx';
import { IconButton } from '../controls/icon-button.tsx';
import { Menu, MenuGroup, MenuItem } from '../controls/menu.tsx';
import { NameDialog } from '../controls/name-dialog.tsx';
import { scrollIntoStrip } from '../controls/scroll-into-strip.ts';
import { useListed } from '../findings/listed.ts';
import { reveal } from '../store.ts';
import { addFiles, deleteFile, renameFile, showFile, useWorkspace } from '../workspace/workspace.ts';

const NAMING = 'Kernels end in .cl. A slash puts the file in a folder.';

export function FileTabs(): ReactNode {
  const paths = useWorkspace(useShallow(({ scenario }) => scenario.files.map(({ path }) => path)));
  const active = useWorkspace((workspace) => workspace.activePath);
  const hasAbout = useWorkspace((workspace) => workspace.example !== undefined);
  const findings = useListed().listed.map(({ finding }) => finding);
  const faulty = new Set(findings.filter(isFault).map(({ locations }) => locations[0]?.file));
  const [dialog, setDialog] = useState<'add' | 'rename' | 'delete' | null>(null);
  const close = (): void => setDialog(null);
  return (
    <div className="pane-bar file-bar">
      <nav className="file-tabs" aria-label="Files">
        {hasAbout && (
          <button className="file-tab" aria-current={active === null} onClick={() => showFile(null)}>
            <BookOpen /> About
          </button>
        )}
        {paths.map((path) => (
          <button
            key={path}
            ref={path === active ? scrollIntoStrip : undefined}
            className="file-tab"
            aria-current={path === active}
            onClick={() => showFile(path)}
            onDoubleClick={() => setDialog('rename')}
          >
            {path}
            {faulty.has(path) && <span className="fault-dot" title="Has an error" />}
          </button>
        ))}
      </nav>
      <IconButton label="Add a file" onClick={() => setDialog('add')}>
        <Plus />
      </IconButton>
      <Menu
        align="end"
        trigger={
          <IconButton label="File actions" title="Rename, delete, all files">
            <Ellipsis />
          </IconButton>
        }
      >
        <MenuItem
          icon={<Pencil />}
          label="Rename this file…"
          disabled={!active}
          onSelect={() => setDialog('rename')}
        />
        <MenuItem
          icon={<Trash2 />}
          label="Delete this file…"
          disabled={!active || paths.length === 1}
          onSelect={() => setDialog('delete')}
        />
        <MenuGroup label="All files">
          {paths.map((path) => (
            <MenuItem key={path} label={path} checked={path === active} onSelect={() => showFile(path)} />
          ))}
        </MenuGroup>
      </Menu>
      {dialog === 'add' && (
        <NameDialog
          title="Add a file"
          description={NAMING}
          action="Add"
          initial="new.cl"
          problemWith={(name) => namingProblem(name, paths)}
          onName={addEmptyFile}
          onClose={close}
        />
      )}
      {dialog === 'rename' && active && (
        <NameDialog
          title={`Rename ${active}`}
          description={NAMING}
          action="Rename"
          initial={active}
          problemWith={(name) => namingProblem(name, paths.toSpliced(paths.indexOf(active), 1))}
          onName={(path) => renameFile(active, path)}
          onClose={close}
        />
      )}
      {dialog === 'delete' && active && (
        <FormDialog
          title={`Delete ${active}?`}
          description="It will be removed from this draft. This cannot be undone."
          action="Delete"
          onSubmit={() => deleteFile(active)}
          onClose={close}
        />
      )}
    </div>
  );
}

function addEmptyFile(path: string): void {
  addFiles([{ path, content: '' }]);
  reveal({ file: path, line: 1 }, { focus: true });
}

function namingProblem(name: string, others: string[]): string | undefined {
  // An exported zip would open again without such a file.
  if (isLitter(name)) return 'Files with such a name count as left over from a build, and are skipped.';
  return pathsProblem([...others, name]);
}
