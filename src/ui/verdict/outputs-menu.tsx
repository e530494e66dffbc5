import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Behaviour } from '../../engine/client.ts';
import { printedText } from '../../trace/output.ts';
import type { RunResult } from '../../trace/result.ts';
import { Menu, MenuGroup, MenuItem } from '../controls/menu.tsx';
import { openChallenge } from '../lessons/attempt.ts';
import { useStore } from '../store.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { describeReplay, replay } from './replay.ts';
import { useSearch } from './search.ts';

const LABEL_LENGTH = 70;

/** The distinct outputs that the search saw. Choosing one replays its schedule. */
export function OutputsMenu(): ReactNode {
  const behaviours = useSearch(({ verification }) => verification?.behaviours);
  const isToBreak = useWorkspace(({ scenario }) => openChallenge(scenario) === 'break');
  if (isToBreak || !behaviours || behaviours.length < 2) return null;
  return (
    <Menu
      align="end"
      trigger={
        <button className="button quiet outputs-button">
          {behaviours.length} outputs seen <ChevronDown />
        </button>
      }
    >
      <Outputs behaviours={behaviours} />
    </Menu>
  );
}

function Outputs({ behaviours }: { behaviours: Behaviour[] }): ReactNode {
  const result = useStore((state) => state.result);
  const labels = labelsOf(behaviours);
  return (
    <MenuGroup label="Each comes from a legal schedule">
      {behaviours.map((behaviour, index) => (
        <MenuItem
          key={index}
          label={labels[index]}
          detail={`${endingOf(behaviour)} on ${describeReplay(behaviour.replay)}`}
          checked={result !== null && shows(result, behaviour)}
          onSelect={() => replay(behaviour.replay)}
        />
      ))}
    </MenuGroup>
  );
}

/** What all outputs begin with is left out, but for the line that they part on. */
function labelsOf(behaviours: Behaviour[]): string[] {
  const [{ stdout: first }] = behaviours;
  let shared = 0;
  while (shared < first.length && behaviours.every(({ stdout }) => stdout[shared] === first[shared]))
    shared++;
  const start = Math.max(first.slice(0, shared).lastIndexOf('\n') + 1, shared - LABEL_LENGTH / 2);
  return behaviours.map(({ stdout }) => {
    const shown = stdout
      .slice(start, start + LABEL_LENGTH)
      .trimEnd()
      .replaceAll('\n', ' ⏎ ');
    const cut = stdout.length > start + LABEL_LENGTH ? '…' : '';
    return shown ? `${start > 0 ? '…' : ''}${shown}${cut}` : `Nothing${start > 0 ? ' more' : ''} is printed`;
  });
}

function endingOf({ outcome, exitCode }: Behaviour): string {
  return outcome === 'exited' ? `Exit code ${exitCode}` : `Ends as ${outcome.replace('-', ' ')}`;
}

function shows({ outcome, exitCode, output }: RunResult, behaviour: Behaviour): boolean {
  const stdout = printedText(output, 'stdout');
  return outcome === behaviour.outcome && exitCode === behaviour.exitCode && stdout === behaviour.stdout;
}
