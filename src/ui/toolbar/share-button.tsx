import { Check, Copy, Share2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { forSharing } from '../../scenario/lesson.ts';
import { encodeLink } from '../../scenario/link.ts';
import { Dialog } from '../controls/dialog.tsx';
import { embedSnippet } from '../embed/snippet.ts';
import { messageOf, notify } from '../notices.tsx';
import { digestOfCurrentRun } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { SITE } from '../workspace/site.ts';
import { downloadZip } from '../workspace/transfer.ts';
import { useWorkspace } from '../workspace/workspace.ts';

async function currentLink(): Promise<string> {
  const { scenario, title } = useWorkspace.getState();
  if (scenario.lesson?.writing) return encodeLink({ scenario: forSharing(scenario), title }, SITE);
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
  return encodeLink(link, SITE);
}

export function ShareButton(): ReactNode {
  const [url, setUrl] = useState<string | null>(null);
  const [copied, setCopied] = useState<string | null>(null);
  const title = useWorkspace((workspace) => workspace.title);
  const copy = async (text: string): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // The browser withheld the clipboard. The link is selected in its field, to be copied by hand.
      setCopied(null);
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
  const field = (label: string, text: string, isMain: boolean): ReactNode => (
    <div className="share-link">
      <input readOnly aria-label={label} value={text} onFocus={(event) => event.target.select()} />
      <button className={`button ${isMain ? 'primary' : ''}`} onClick={() => copy(text)}>
        {copied === text ? <Check /> : <Copy />} {copied === text ? 'Copied' : isMain ? 'Copy' : 'Copy HTML'}
      </button>
    </div>
  );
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
          {field('Link', url, true)}
          <p className="share-embed">
            <strong>Embed.</strong>{' '}
            <span className="muted">A compact, playable view for a slide or a course page.</span>
          </p>
          {field('Embed', embedSnippet(url, title), false)}
        </Dialog>
      )}
    </>
  );
}
