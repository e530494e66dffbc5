import { Play, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeRecheck } from '../../engine/client.ts';
import { isSameReplay, replay } from '../verdict/replay.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { applyRepair } from './apply-repair.ts';
import type { Listed } from './listed.ts';

/** A repair arrives seconds after a witness, so it comes second: Replay must not move from under the pointer. */
export function FindingActions({ witness, elsewhere, fix, repair }: Listed): ReactNode {
  const wanted = witness?.replay ?? elsewhere;
  const isShown = useWorkspace(
    ({ scenario }) => wanted !== undefined && isSameReplay(wanted, scenario.settings),
  );
  const offered = isShown ? undefined : wanted;
  return (
    <>
      {(offered || repair) && (
        <p className="finding-action">
          {offered && (
            <button className="button" onClick={() => replay(offered)}>
              <Play /> Replay
            </button>
          )}
          {repair && (
            <button className="button primary" onClick={() => applyRepair(repair)}>
              <Wrench /> Apply fix
            </button>
          )}
        </p>
      )}
      {(repair || fix) && (
        <p>
          <strong>Fix:</strong> {repair ? `${repair.title}. ` : fix}
          {repair && <span className="muted">Verified: {describeRecheck(repair)}.</span>}
        </p>
      )}
      {offered && (
        <p className="muted">Replay shows a legal run in which {witness?.effect ?? 'this happens'}.</p>
      )}
      {isShown && witness && <p className="muted">In this run {witness.effect}.</p>}
    </>
  );
}
