// Records the run's writes, and chooses the buffer, image or host array to show.

import { LoaderCircle, MemoryStick, TriangleAlert } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { isOnHost } from '../../trace/playback/memory-log.ts';
import { PanelBar } from '../playback/panel-bar.tsx';
import { useRun } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { BlockView } from './block-view.tsx';
import { startRecording, useRecording, type Recorded } from './recording.ts';
import { blockNames, likeliestBlock } from './sides.ts';
import './memory.css';

export default function MemoryPane(): ReactNode {
  useEffect(startRecording, []);
  const { recorded, isCurrent, failure } = useRecording();
  const isRunning = useRun(({ state }) => state === 'running');
  const hasRun = useStore(({ result, stale }) => result !== null && !stale);
  const hasBlocks = recorded && recorded.log.blocks.length > 0 && !failure;
  return (
    <section
      className="pane memory"
      aria-label="Memory"
      aria-busy={!isCurrent && !failure && (hasRun || isRunning)}
    >
      {hasBlocks ? (
        <Blocks recorded={recorded} isCurrent={isCurrent} />
      ) : (
        <>
          <PanelBar title="Memory" />
          {failure ? (
            <div className="empty" role="alert">
              <TriangleAlert />
              <h2>Memory could not be recorded</h2>
              <p>{failure}</p>
            </div>
          ) : recorded || !(hasRun || isRunning) ? (
            <div className="empty">
              <MemoryStick />
              <h2>No memory to show</h2>
              <p>
                {recorded
                  ? 'This run makes no buffer, image or SVM allocation.'
                  : 'Memory is shown for a run that has come to its end.'}
              </p>
            </div>
          ) : (
            <div className="empty" role="status">
              <LoaderCircle className="spinning" />
              <p>Replaying the run to record its writes</p>
            </div>
          )}
        </>
      )}
    </section>
  );
}

function Blocks({ recorded, isCurrent }: { recorded: Recorded; isCurrent: boolean }): ReactNode {
  const { log } = recorded;
  const wanted = useStore(({ panel }) => panel?.slice('memory '.length));
  const names = useMemo(() => blockNames(log), [log]);
  const block = useMemo(
    () => (names.includes(wanted!) ? names.indexOf(wanted!) : likeliestBlock(log)),
    [log, names, wanted],
  );
  const options = useMemo(
    () =>
      [false, true].map((onHost) => (
        <optgroup key={String(onHost)} label={onHost ? 'On the host' : 'On the device'}>
          {names.map(
            (name, index) => isOnHost(log.blocks[index]) === onHost && <option key={name}>{name}</option>,
          )}
        </optgroup>
      )),
    [log, names],
  );
  return (
    <BlockView
      key={`${names[block]} ${log.blocks[block].size}`}
      recorded={recorded}
      isCurrent={isCurrent}
      block={block}
      names={names}
    >
      <select
        aria-label="Memory to show"
        value={names[block]}
        onChange={({ target }) => useStore.setState({ panel: `memory ${target.value}` })}
      >
        {options}
      </select>
    </BlockView>
  );
}
