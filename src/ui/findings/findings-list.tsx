import { CircleAlert, CircleCheck, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '../../trace/finding.ts';
import { commandKey } from '../../trace/query/keys.ts';
import { formatCount } from '../../trace/query/units.ts';
import { SourceLink } from '../controls/source-link.tsx';
import { RuleBadge } from '../guide/rule-badge.tsx';
import { reveal, useStore } from '../store.ts';
import { useSearch } from '../verdict/search.ts';
import { FindingActions } from './finding-actions.tsx';
import { useListed, type Listed } from './listed.ts';

function selectFinding(finding: Finding): void {
  const { trace, findings } = useStore.getState();
  const command = findings.includes(finding) ? finding.commands.at(0) : undefined;
  useStore.setState({
    selectedFinding: finding,
    selection: trace && command !== undefined ? commandKey(trace, command) : null,
  });
  if (finding.locations[0]) reveal(finding.locations[0]);
}

export function FindingsList(): ReactNode {
  const result = useStore((state) => state.result);
  const { listed } = useListed();
  const verdict = useSearch(({ verification }) => verification?.verdict);
  const hasExited = result?.outcome === 'exited';
  return (
    <section className="pane" aria-label="Findings">
      <div className="pane-bar">
        <h2>Findings</h2>
        {listed.length > 0 && <span className="badge">{listed.length}</span>}
      </div>
      {!result && (
        <div className="empty">
          <p>Findings appear when a run reaches its end.</p>
        </div>
      )}
      {result && listed.length === 0 && (
        <div className="empty">
          {hasExited && <CircleCheck />}
          <p>
            {!hasExited
              ? 'No rule was broken before the run ended.'
              : verdict === 'correct'
                ? 'No legal schedule breaks a rule.'
                : 'This run broke no rule.'}
          </p>
        </div>
      )}
      {listed.length > 0 && (
        <ul className="findings">
          {listed.map((entry, index) => (
            <FindingItem key={index} {...entry} />
          ))}
        </ul>
      )}
    </section>
  );
}

function FindingItem(listed: Listed): ReactNode {
  const { finding, elsewhere } = listed;
  const isSelected = useStore((state) => state.selectedFinding === finding);
  const { severity, kind, rule, blame, count, message, locations } = finding;
  return (
    <li className={`finding ${severity}`} aria-current={isSelected}>
      {severity === 'error' ? <CircleAlert aria-label="Error" /> : <Info aria-label="Note" />}
      <div>
        <p className="finding-tags">
          <strong>{kind}</strong>
          {rule && <RuleBadge id={rule} />}
          {blame === 'driver' && <span className="badge note">the driver’s fault</span>}
          {elsewhere && <span className="badge">on another schedule</span>}
          {count > 1 && <span className="muted">{formatCount(count)} times</span>}
        </p>
        <button className="finding-message" onClick={() => selectFinding(finding)}>
          {message}
        </button>
        <FindingActions {...listed} />
        <p className="finding-tags">
          {locations.map((location, index) => (
            <SourceLink key={index} location={location} />
          ))}
        </p>
      </div>
    </li>
  );
}
