import { CircleAlert, CircleCheck, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding } from '../../trace/finding.ts';
import { commandKey } from '../../trace/query/keys.ts';
import { SourceLink } from '../controls/source-link.tsx';
import { reveal, useStore } from '../store.ts';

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
  const findings = result?.findings.toSorted(
    (a, b) => Number(a.severity === 'note') - Number(b.severity === 'note'),
  );
  return (
    <section className="pane" aria-label="Findings">
      <div className="pane-bar">
        <h2>Findings</h2>
        {findings && findings.length > 0 && <span className="badge">{findings.length}</span>}
      </div>
      {findings?.length === 0 && (
        <div className="empty">
          {result?.outcome === 'exited' && <CircleCheck />}
          <p>
            {result?.outcome === 'exited'
              ? 'This run broke no rule.'
              : 'No rule was broken before the run ended.'}
          </p>
        </div>
      )}
      {findings && findings.length > 0 && (
        <ul className="findings">
          {findings.map((finding, index) => (
            <FindingItem key={index} finding={finding} />
          ))}
        </ul>
      )}
    </section>
  );
}

function FindingItem({ finding }: { finding: Finding }): ReactNode {
  const isSelected = useStore((state) => state.selectedFinding === finding);
  const { severity, kind, rule, blame, count, message, fix, locations } = finding;
  return (
    <li className={`finding ${severity}`} aria-current={isSelected}>
      {severity === 'error' ? <CircleAlert aria-label="Error" /> : <Info aria-label="Note" />}
      <div>
        <p className="finding-tags">
          <strong>{kind}</strong>
          {rule && <span className="badge">{rule}</span>}
          {blame === 'driver' && <span className="badge note">the driver’s fault</span>}
          {count > 1 && <span className="muted">{count.toLocaleString('en')} times</span>}
        </p>
        <button className="finding-message" onClick={() => selectFinding(finding)}>
          {message}
        </button>
        {fix && (
          <p className="muted">
            <strong>Fix:</strong> {fix}
          </p>
        )}
        <p className="finding-tags">
          {locations.map((location, index) => (
            <SourceLink key={index} location={location} />
          ))}
        </p>
      </div>
    </li>
  );
}
