import { Check, Copy, Share2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { encodeLink } from '../../scenario/link.ts';
import { Dialog } from '../controls/dialog.tsx';
import { messageOf, notify } from '../notices.tsx';
import { digestOfCurrentRun } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { downloadZip } from '../workspace/transfer.ts';
import { useWorkspace } from '../workspace/workspace.ts';

function currentLink(): Promise<string> {
  const { scenario, title } = useWorkspace.getState();
  const { selection, playhead, panel, view } = useStore.getState();
  const link = {
    scenario,
    title,
    selection: selection ?? undefined,
    playhead: playhead ?? undefined,
    panel: panel ?? undefined,
    view,
    digest: digestOfCurrentRun(),
  };
  return encodeLink(link, location.origin + location.pathname);
}

export function ShareButton(): ReactNode {
  const [url, setUrl] = useState<string | null>(null);
  const [copied, setCopied] = useState(false);
  const copy = async (text: string): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // The browser withheld the clipboard. The link is selected in its field, to be copied by hand.
      setCopied(false);
    }
  };
  const share = async (): Promise<void> => {
    try {
      const link = await currentLink();
      setUrl(link);
      await copy(link);
    } catch (error) {
      notify({ tone: 'error', text: messageOf(error), action: { label: 'Export', run: downloadZip } });
    }
  };
  return (
    <>
      <button className="button primary" onClick={share}>
        <Share2 /> Share
      </button>
      {url && (
        <Dialog
          title="Share this run"
          description="The link itself holds the files, settings, selection, playhead and view. Nothing is uploaded."
          onClose={() => setUrl(null)}
        >
          <div className="share-link">
            <input readOnly aria-label="Link" value={url} onFocus={(event) => event.target.select()} />
            <button className="button primary" onClick={() => copy(url)}>
              {copied ? <Check /> : <Copy />} {copied ? 'Copied' : 'Copy'}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
