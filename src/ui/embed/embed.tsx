// The compact view for an iframe: the verdict, and the timeline beside or in place of the code.

import { ExternalLink } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { encodeLink } from '../../scenario/link.ts';
import { Segmented } from '../controls/segmented.tsx';
import { useMedia } from '../controls/use-media.ts';
import { EditorPane } from '../editor/editor-pane.tsx';
import { notifyError } from '../notices.tsx';
import { OutputPane } from '../output/output-pane.tsx';
import { TimelinePane } from '../panes.tsx';
import { DriverMenu } from '../toolbar/platform-controls.tsx';
import { VerdictBar } from '../verdict/verdict-bar.tsx';
import { SITE } from '../workspace/site.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import './embed.css';

const PARTS = { timeline: 'Run', code: 'Code' };

/** An embed keeps nothing, so the way out of it carries any edits along. */
function useFullAddress(): string {
  const scenario = useWorkspace((workspace) => workspace.scenario);
  const [opened] = useState(scenario);
  const [address, setAddress] = useState(SITE + location.hash);
  useEffect(() => {
    if (scenario === opened) return undefined;
    let isLatest = true;
    encodeLink({ scenario, title: useWorkspace.getState().title }, SITE).then(
      (link) => isLatest && setAddress(link),
      notifyError,
    );
    return () => void (isLatest = false);
  }, [scenario, opened]);
  return address;
}

export default function Embed(): ReactNode {
  const title = useWorkspace((workspace) => workspace.title);
  const address = useFullAddress();
  const isWide = useMedia('(min-width: 1100px)');
  const [part, setPart] = useState<keyof typeof PARTS>('timeline');
  return (
    <main className="embed">
      <title>{`${title} · Syncpoint`}</title>
      <div className="embed-bar">
        <img src="./icon.svg" alt="" />
        <h1>{title}</h1>
        {!isWide && <Segmented label="Show" options={PARTS} value={part} onChange={setPart} />}
        <DriverMenu />
        <a
          className="icon-button"
          href={address}
          target="_blank"
          aria-label="Open in Syncpoint"
          title="Open in Syncpoint"
        >
          <ExternalLink />
        </a>
      </div>
      <VerdictBar />
      <div className="embed-panes">
        {(isWide || part === 'code') && (
          <div className="embed-code">
            <EditorPane />
            <OutputPane />
          </div>
        )}
        {(isWide || part === 'timeline') && <TimelinePane />}
      </div>
    </main>
  );
}
