import type { ReactNode } from 'react';
import type { Reason } from '../../trace/query/life.ts';
import type { Trace } from '../../trace/trace.ts';
import { RuleBadge } from '../guide/rule-badge.tsx';
import { SubjectLink } from '../inspector/parts.tsx';

export function Why({ trace, reason: { text, cause, rule } }: { trace: Trace; reason: Reason }): ReactNode {
  return (
    <>
      {text} {cause && <SubjectLink trace={trace} subject={cause} />} {rule && <RuleBadge id={rule} />}
    </>
  );
}
