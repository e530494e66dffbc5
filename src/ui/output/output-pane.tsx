import { useMemo, type ReactNode } from 'react';
import { printedAt } from '../../trace/playback/now.ts';
import { formatCount } from '../../trace/query/units.ts';
import type { OutputChunk } from '../../trace/result.ts';
import { playheadOf } from '../playback/playhead.ts';
import { useRun } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { OutputsMenu } from '../verdict/outputs-menu.tsx';

/** Laying out megabytes of text would freeze the page. */
const SHOWN_CHARACTERS = 40_000;

function slice(chunks: readonly OutputChunk[], start: number, end: number): OutputChunk[] {
  const sliced: OutputChunk[] = [];
  let at = 0;
  for (const { stream, text } of chunks) {
    const part = text.slice(Math.max(0, start - at), Math.max(0, end - at));
    const last = sliced.at(-1);
    if (last?.stream === stream) last.text += part;
    else if (part) sliced.push({ stream, text: part });
    at += text.length;
  }
  return sliced;
}

function spans(chunks: OutputChunk[]): ReactNode {
  return chunks.map(({ stream, text }, index) => (
    <span key={index} className={stream}>
      {text}
    </span>
  ));
}

function Text({ output }: { output: readonly OutputChunk[] }): ReactNode {
  return useMemo(() => {
    const length = output.reduce((sum, { text }) => sum + text.length, 0);
    if (length <= SHOWN_CHARACTERS) return spans(slice(output, 0, length));
    return (
      <>
        {spans(slice(output, 0, SHOWN_CHARACTERS / 2))}
        <span className="omitted">
          {formatCount(length - SHOWN_CHARACTERS)} characters are left out here. The command line prints all.
        </span>
        {spans(slice(output, length - SHOWN_CHARACTERS / 2, length))}
      </>
    );
  }, [output]);
}

export function OutputPane(): ReactNode {
  const all = useStore((state) => state.output);
  const printed = useStore((state) => {
    const playhead = state.stale ? null : playheadOf(state);
    return playhead && printedAt(state.trace!, playhead);
  });
  const output = useMemo(() => (printed === null ? all : slice(all, 0, printed)), [all, printed]);
  const result = useStore((state) => state.result);
  const ended = useRun((status) => status.state === 'finished') && printed === null && result;
  return (
    <section className="pane" aria-label="Output">
      <div className="pane-bar">
        <h2>Output</h2>
        {printed !== null && <span className="badge">up to the playhead</span>}
        {ended && (
          <span className={`badge ${ended.exitCode === 0 ? '' : 'error'}`}>
            {ended.outcome === 'exited' ? `exit code ${ended.exitCode}` : ended.outcome.replace('-', ' ')}
          </span>
        )}
        <OutputsMenu />
      </div>
      <pre className="output" tabIndex={0}>
        {output.length > 0 ? (
          <Text output={output} />
        ) : (
          ended && <span className="muted">Nothing was printed.</span>
        )}
      </pre>
    </section>
  );
}
