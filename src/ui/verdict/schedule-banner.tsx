import type { ReactNode } from 'react';
import { counted } from '../../trace/query/units.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { isSameReplay, leaveSchedule } from './replay.ts';
import { useSearch } from './search.ts';

export function ScheduleBanner(): ReactNode {
  const settings = useWorkspace(({ scenario }) => scenario.settings);
  const findings = useSearch(({ verification }) => verification?.findings);
  const { driver, schedule } = settings;
  // Someone who plays the driver has controls that say so.
  if (!schedule || schedule.moves) return null;
  const names = Object.keys(schedule.choices);
  const witness = findings?.find(
    (each) => each.witness && isSameReplay(each.witness.replay, settings),
  )?.witness;
  const does = [
    schedule.stepped && 'holds all work back until it is needed',
    names.length > 0 && `settles ${counted(names.length, 'open choice')}`,
  ].filter(Boolean);
  return (
    <section className="banner schedule-banner" aria-label="Schedule">
      <p title={names.join('\n')}>
        <strong>A schedule overrides the {driver} driver.</strong>{' '}
        {does.length > 0 && `It ${does.join(' and ')}${witness ? `, so that ${witness.effect}` : ''}. `}
        It stays in force when you edit.
      </p>
      <button className="button" onClick={leaveSchedule}>
        Leave the schedule
      </button>
    </section>
  );
}
