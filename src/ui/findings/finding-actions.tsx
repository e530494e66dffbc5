import { Play, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeRecheck, type Repair } from '../../engine/client.ts';
import { isSameReplay, replay } from '../verdict/replay.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { applyRepair } from './apply-repair.ts';
import type { Listed } from './listed.ts';

export function RepairAction({ repair }: { repair: Repair }): ReactNode {
  return (
    <p className="finding-action">
      <button className="button primary" onClick={() => applyRepair(repair)}>
        <Wrench /> Apply fix
      </button>
      <span>
        {repair.title}. <span className="muted">Verified: {describeRecheck(repair)}.</span>
      </span>
    </p>
  );
}

export function ReplayAction({ witness, elsewhere }: Pick<Listed, 'witness' | 'elsewhere'>): ReactNode {
  const wanted = witness?.replay ?? elsewhere;
  const isShown = useWorkspace(
    ({ scenario }) => wanted !== undefined && isSameReplay(wanted, scenario.settings),
  );
  if (!wanted) return null;
  if (isShown) return witness && <p className="muted">In this run {witness.effect}.</p>;
  return (
    <p className="finding-action">
      <button className="button" onClick={() => replay(wanted)}>
        <Play /> Replay
      </button>
      <span className="muted">A legal run in which {witness?.effect ?? 'this shows'}.</span>
    </p>
  );
}
