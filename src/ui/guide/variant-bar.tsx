import { Eye, PencilLine, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { scrollIntoStrip } from '../controls/scroll-into-strip.ts';
import { useCourse, useProgress } from '../lessons/progress.ts';
import { goToExample, goToStudy } from '../workspace/navigation.ts';
import { useWorkspace } from '../workspace/workspace.ts';

/** An example's variants, and what to look for in the one that is open. */
export function VariantBar(): ReactNode {
  const example = useWorkspace((workspace) => workspace.example);
  const isChanged = useWorkspace(
    ({ scenario: { files, settings }, example }) =>
      files !== example?.scenario.files ||
      JSON.stringify(settings) !== JSON.stringify(example.scenario.settings),
  );
  const studying = useCourse((state) => state.studying);
  const { isSolved } = useProgress(example?.title ?? '');
  if (!example) return null;
  // The notes say what a case study asks.
  const isOpenCase = studying === example.id && !isSolved;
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
      {!isOpenCase && (
        <div className="variant-notes">
          <p
            className="look-for"
            title={isChanged ? 'This describes the variant before your changes.' : undefined}
          >
            {isChanged ? <PencilLine aria-label="Before your changes" /> : <Eye aria-label="Look for" />}
            {example.variant.lookFor}
          </p>
          {example.study && studying !== example.id && (
            <button className="button" onClick={() => goToStudy(example.id)}>
              <Search /> Investigate
            </button>
          )}
        </div>
      )}
    </nav>
  );
}
