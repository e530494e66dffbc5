import { Eye, PencilLine, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { scrollIntoStrip } from '../controls/scroll-into-strip.ts';
import { setCourse, useCourse } from '../lessons/progress.ts';
import { goToExample } from '../workspace/navigation.ts';
import { useWorkspace } from '../workspace/workspace.ts';

/** An example's variants, and what to look for in the one that is open. */
export function VariantBar(): ReactNode {
  const example = useWorkspace((workspace) => workspace.example);
  const isChanged = useWorkspace(({ scenario, example }) => scenario !== example?.scenario);
  const studying = useCourse((state) => state.studying);
  if (!example) return null;
  return (
    <nav className={`variant-bar ${isChanged ? 'changed' : ''}`} aria-label="Variants of this example">
      <div className="variants">
        {example.variants.map(({ id, label }) => (
          <button
            key={id}
            ref={id === example.variant.id ? scrollIntoStrip : undefined}
            className="variant"
            aria-current={id === example.variant.id}
            onClick={() => goToExample(`${example.id}/${id}`)}
          >
            {label}
          </button>
        ))}
      </div>
      <div className="variant-notes">
        <p
          className="look-for"
          title={isChanged ? 'This describes the variant before your changes.' : undefined}
        >
          {isChanged ? <PencilLine aria-label="Before your changes" /> : <Eye aria-label="Look for" />}
          {example.variant.lookFor}
        </p>
        {example.study && studying !== example.id && (
          <button className="button" onClick={() => setCourse({ studying: example.id })}>
            <Search /> Investigate
          </button>
        )}
      </div>
    </nav>
  );
}
