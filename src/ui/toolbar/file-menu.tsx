import {
  ChevronDown,
  Download,
  FilePlus,
  FileUp,
  FolderOpen,
  GraduationCap,
  Pencil,
  Trash2,
} from 'lucide-react';
import { useEffect, useRef, useState, type ChangeEvent, type ReactNode } from 'react';
import { BLANK_SCENARIO } from '../../course/blank.ts';
import { FormDialog } from '../controls/dialog.tsx';
import { Menu, MenuGroup, MenuItem } from '../controls/menu.tsx';
import { NameDialog } from '../controls/name-dialog.tsx';
import { notifyError } from '../notices.tsx';
import type { DraftSummary } from '../workspace/draft-storage.ts';
import { deleteDraft, listDrafts } from '../workspace/drafts.ts';
import { goHome, goToDraft, openAsDraft } from '../workspace/navigation.ts';
import { downloadZip, openFiles } from '../workspace/transfer.ts';
import { setTitle, useWorkspace } from '../workspace/workspace.ts';

const EDITED_AT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

async function openPicked({ nativeEvent, target }: ChangeEvent<HTMLInputElement>): Promise<void> {
  await openFiles(nativeEvent);
  // Otherwise picking the same files again is no change.
  target.value = '';
}

export function FileMenu(): ReactNode {
  const title = useWorkspace((workspace) => workspace.title);
  const draftId = useWorkspace((workspace) => workspace.draftId);
  const [dialog, setDialog] = useState<'rename' | 'delete' | null>(null);
  const folderInput = useRef<HTMLInputElement>(null);
  const filesInput = useRef<HTMLInputElement>(null);
  const close = (): void => setDialog(null);
  return (
    <>
      <Menu
        trigger={
          <button className="button quiet">
            File <ChevronDown />
          </button>
        }
      >
        <MenuItem
          icon={<FilePlus />}
          label="New program"
          onSelect={() => openAsDraft('Untitled', BLANK_SCENARIO)}
        />
        <MenuItem
          icon={<GraduationCap />}
          label="New lesson"
          onSelect={() =>
            import('../lessons/writing.ts').then(({ startWriting }) => startWriting(), notifyError)
          }
        />
        <MenuItem
          icon={<FolderOpen />}
          label="Open a folder…"
          onSelect={() => folderInput.current?.click()}
        />
        <MenuItem
          icon={<FileUp />}
          label="Open files or a zip…"
          onSelect={() => filesInput.current?.click()}
        />
        <MenuItem icon={<Download />} label="Export as a zip" onSelect={downloadZip} />
        <MenuItem icon={<Pencil />} label="Rename…" onSelect={() => setDialog('rename')} />
        <MenuItem
          icon={<Trash2 />}
          label="Delete this draft…"
          disabled={!draftId}
          onSelect={() => setDialog('delete')}
        />
        <DraftItems current={draftId} />
      </Menu>
      <input
        hidden
        ref={folderInput}
        type="file"
        aria-label="Folder"
        {...{ webkitdirectory: '' }}
        onChange={openPicked}
      />
      <input hidden ref={filesInput} type="file" aria-label="Files or a zip" multiple onChange={openPicked} />
      {dialog === 'rename' && (
        <NameDialog
          title="Rename"
          description="The name appears in the list of drafts, in links and on exported zips."
          action="Rename"
          initial={title}
          problemWith={(name) => (name ? undefined : 'It needs a name.')}
          onName={setTitle}
          onClose={close}
        />
      )}
      {dialog === 'delete' && draftId && (
        <FormDialog
          title="Delete this draft?"
          description={`"${title}" will be removed from this browser. This cannot be undone.`}
          action="Delete"
          onSubmit={() => deleteDraft(draftId).then(goHome, notifyError)}
          onClose={close}
        />
      )}
    </>
  );
}

/** Read anew each time the menu opens, since other tabs write drafts too. */
function DraftItems({ current }: { current?: string }): ReactNode {
  const [drafts, setDrafts] = useState<DraftSummary[]>([]);
  useEffect(() => void listDrafts().then(setDrafts), []);
  if (drafts.length === 0) return null;
  return (
    <MenuGroup label="Drafts in this browser">
      {drafts.map(({ id, title, editedAt }) => (
        <MenuItem
          key={id}
          label={title}
          detail={EDITED_AT.format(editedAt)}
          checked={id === current}
          onSelect={() => goToDraft(id)}
        />
      ))}
    </MenuGroup>
  );
}
