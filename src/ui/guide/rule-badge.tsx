import { lazy, type ReactNode } from 'react';
import { create } from 'zustand';
import { OnDemand } from '../controls/on-demand.tsx';

const RuleCard = lazy(() => import('./rule-card.tsx'));

const useRule = create<{ id: string | null }>(() => ({ id: null }));

export function showRule(id: string | null): void {
  useRule.setState({ id });
}

/** The id of a rule, which opens its card. */
export function RuleBadge({ id }: { id: string }): ReactNode {
  return (
    <button
      type="button"
      className="badge rule-badge"
      aria-haspopup="dialog"
      title="Show this rule"
      onClick={(event) => {
        event.stopPropagation();
        showRule(id);
      }}
    >
      {id}
    </button>
  );
}

export function OpenRule(): ReactNode {
  const { id } = useRule();
  const close = (): void => showRule(null);
  return (
    id && (
      <OnDemand name="rule" onClose={close}>
        <RuleCard id={id} onClose={close} />
      </OnDemand>
    )
  );
}
