import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { goToExample } from '../workspace/navigation.ts';
import { useWorkspace } from '../workspace/workspace.ts';

/** An example's variants, and what to look for in the one that is open. */
export function VariantBar(): ReactNode {
  const example = useWorkspace((workspace) => workspace.example);
  const isChanged = useWorkspace(({ scenario, example }) => scenario !== example?.scenario);
  if (!example) return null;
  return (
    <nav className="variant-bar" aria-label="Variants of this example">
      <div className="variants">
        {example.variants.map(({ id, label }) => (
          <button
            key={id}
            className="variant"
            aria-current={id === example.variant.id}
            onClick={() => goToExample(`${example.id}/${id}`)}
          >
            {label}
          </button>
        ))}
      </div>
      <p className="look-for">
        <Eye />
        <span>
          {isChanged && <em>Before your changes: </em>}
          {example.variant.lookFor}
        </span>
      </p>
    </nav>
  );
}
