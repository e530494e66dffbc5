import type { ReactNode } from 'react';
import type { Finding } from '../../trace/finding.ts';
import { place } from '../../trace/location.ts';
import { describeTiming } from '../../trace/query/describe.ts';
import type { Subject } from '../../trace/query/keys.ts';
import { subjectLocation, subjectName } from '../../trace/query/names.ts';
import type { Trace } from '../../trace/trace.ts';
import type { Hit } from './model/pick.ts';
import { SHADE_MEANINGS, type Shading } from './model/shading.ts';

interface TooltipProps {
  trace: Trace;
  findings: readonly Finding[];
  hit: Hit;
  shading: Shading | null;
  clientX: number;
  clientY: number;
}

const OFFSET = 14;

export function Tooltip({
  trace,
  findings,
  hit: { note, subject },
  shading,
  clientX,
  clientY,
}: TooltipProps): ReactNode {
  // It opens towards the middle of the window, so that it never leaves it.
  const across =
    clientX < innerWidth * 0.7 ? { left: clientX + OFFSET } : { right: innerWidth - clientX + OFFSET };
  const down =
    clientY < innerHeight * 0.7 ? { top: clientY + OFFSET } : { bottom: innerHeight - clientY + OFFSET };
  return (
    <div className="timeline-tooltip" role="tooltip" style={{ ...across, ...down }}>
      <p>
        {note} {subject && <strong>{subjectName(trace, subject)}</strong>}
      </p>
      {subject && <About trace={trace} findings={findings} subject={subject} shading={shading} />}
    </div>
  );
}

function About({
  trace,
  findings,
  subject,
  shading,
}: Pick<TooltipProps, 'trace' | 'findings' | 'shading'> & { subject: Subject }): ReactNode {
  const location = subjectLocation(trace, subject);
  const isCommand = subject.table === 'commands';
  const shade = subject.table !== 'callbacks' && shading?.(subject.row, subject.table);
  const finding = isCommand && findings.find(({ commands }) => commands.includes(subject.row));
  return (
    <>
      <p className="muted">
        {describeTiming(trace, subject)}
        {location && ` · ${place(location)}`}
      </p>
      {shade && <p>{SHADE_MEANINGS[shade]}</p>}
      {finding && <p className={finding.severity}>{finding.message}</p>}
    </>
  );
}
