import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../trace/query/units.ts';
import { SourceLink } from '../controls/source-link.tsx';
import { useRun, type RunStatus } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { useSearch, type SearchState } from './search.ts';
import { sentenceOf, type Sentence } from './sentence.ts';

const ICONS = { ok: CircleCheck, error: CircleAlert, note: TriangleAlert, neutral: CircleDashed };

/** What stands in for the verdict while there is none. A short run leaves the last verdict up, so that nothing flickers. */
function interim(status: RunStatus): Sentence | undefined {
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

function phaseOf({ scenario, verification, advice, failure }: SearchState): string {
  if (!scenario || failure) return 'none';
  return advice ? 'done' : verification ? 'advising' : 'searching';
}

export function VerdictBar(): ReactNode {
  const status = useRun();
  const result = useStore((state) => state.result);
  const search = useSearch();
  const driver = useWorkspace(({ scenario }) => scenario.settings.driver);
  const { tone, headline, detail, location, isOpen }: Sentence =
    interim(status) ??
    (result ? sentenceOf(result, driver, search) : { tone: 'neutral', headline: 'Running', detail: '' });
  const Icon = ICONS[isOpen ? 'neutral' : tone];
  return (
    <div
      className={`verdict ${tone}`}
      role="status"
      aria-label="Verdict"
      data-search={phaseOf(search)}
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
      {isOpen && search.schedules > 0 && (
        // A screen reader would read out every new count.
        <span className="badge" aria-hidden>
          {counted(search.schedules, 'schedule')}
        </span>
      )}
      {location && <SourceLink location={location} />}
      {status.state === 'running' && status.isLong && (
        <progress aria-label={status.activity} value={status.fraction} />
      )}
    </div>
  );
}
