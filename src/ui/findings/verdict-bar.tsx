import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { SourceLink } from '../controls/source-link.tsx';
import { useRun, type RunStatus } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { verdictOf, type Verdict } from './verdict.ts';

const ICONS = { ok: CircleCheck, error: CircleAlert, note: TriangleAlert, neutral: CircleDashed };

/** What stands in for the verdict while there is none. A short run leaves the last verdict up, so that nothing flickers. */
function interim(status: RunStatus): Verdict | undefined {
  switch (status.state) {
    case 'running':
      return status.isLong
        ? { tone: 'neutral', headline: status.activity, detail: status.detail }
        : undefined;
    case 'stopped':
      return {
        tone: 'neutral',
        headline: 'Stopped',
        detail: 'the run did not reach its end, so there is no verdict.',
      };
    case 'refused':
      return { tone: 'error', headline: 'The program could not be run', detail: status.message };
    case 'finished':
      return undefined;
  }
}

export function VerdictBar(): ReactNode {
  const status = useRun();
  const result = useStore((state) => state.result);
  const { tone, headline, detail, location }: Verdict =
    interim(status) ?? (result ? verdictOf(result) : { tone: 'neutral', headline: 'Running', detail: '' });
  const Icon = ICONS[tone];
  return (
    <div
      className={`verdict ${tone}`}
      role="status"
      aria-label="Verdict"
      aria-busy={status.state === 'running'}
    >
      <Icon />
      <p title={detail}>
        <strong>
          {headline}
          {detail && ':'}
        </strong>{' '}
        {detail}
      </p>
      {location && <SourceLink location={location} />}
      {status.state === 'running' && status.isLong && (
        <progress aria-label={status.activity} value={status.fraction} />
      )}
    </div>
  );
}
