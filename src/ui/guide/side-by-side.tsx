import { useEffect, useState, type ReactNode } from 'react';
import { loadExample, type Variant } from '../../course/examples.ts';
import type { ExamAnswers } from '../../engine/client.ts';
import { counted, formatTime } from '../../trace/query/units.ts';
import { messageOf } from '../notices.tsx';
import { engine } from '../run/runner.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { PlaceLink } from './place-link.tsx';

type Row = Variant & ExamAnswers['measure'];

const TONES = { correct: 'ok', faulty: 'error', 'no-fault-found': 'note' };

interface SideBySideProps {
  example: string;
  /** Their ids, with commas between. */
  variants: string;
  caption: ReactNode;
}

/** Runs and verifies each variant, so no figure here is written down anywhere. */
export function SideBySide({ example, variants, caption }: SideBySideProps): ReactNode {
  const current = useWorkspace((workspace) => workspace.example?.variant.id);
  const { rows, failure } = useMeasured(example, variants);
  const longest = Math.max(...rows.map(({ time = 0 }) => time));
  const isBusy = !failure && rows.length < variants.split(',').length;
  return (
    <table className="side-by-side" aria-busy={isBusy}>
      <caption>{caption}</caption>
      <thead>
        <tr>
          <th>Variant</th>
          <th>Verdict</th>
          <th>Simulated time</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, label, verdict, time, commands }) => (
          <tr key={id} aria-current={id === current}>
            <th scope="row">
              <PlaceLink place={`example=${example}/${id}`}>{label}</PlaceLink>
              <small>{counted(commands, 'command')}</small>
            </th>
            <td>
              <span className={`badge ${TONES[verdict]}`}>{verdict}</span>
            </td>
            <td>
              {time === undefined ? 'no end' : formatTime(time)}
              <span className="time-bar" style={{ width: `${(100 * (time ?? 0)) / longest}%` }} />
            </td>
          </tr>
        ))}
        {(isBusy || failure) && (
          <tr>
            <td colSpan={3} className="muted">
              {failure ?? 'Running each variant…'}
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

function useMeasured(example: string, variants: string): { rows: Row[]; failure?: string } {
  const [measured, setMeasured] = useState<{ rows: Row[]; failure?: string }>({ rows: [] });
  useEffect(() => {
    const examiner = engine.createExaminer();
    let isWanted = true;
    const rows: Row[] = [];
    const measure = async (): Promise<void> => {
      for (const id of variants.split(',')) {
        const { variant, scenario } = await loadExample(example, id);
        const answer = isWanted && (await examiner.ask('measure', scenario));
        if (!answer) return;
        if (answer.kind === 'failed') throw new Error(answer.message);
        rows.push({ ...variant, ...answer.value });
        setMeasured({ rows: [...rows] });
      }
    };
    measure()
      .catch((error) => setMeasured({ rows, failure: messageOf(error) }))
      .finally(() => examiner.dispose());
    return () => {
      isWanted = false;
      examiner.dispose();
    };
  }, [example, variants]);
  return measured;
}
