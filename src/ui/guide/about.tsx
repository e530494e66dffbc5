import type { ReactNode } from 'react';
import type { Components } from 'react-markdown';
import { Prose } from './prose.tsx';

const COMPONENTS: Components = {
  // A heading that starts with one of these words says how far the facts under it can be trusted.
  h2: ({ children }) => {
    const [, label, rest] = /^(Stated|Inferred): (.*)/.exec(String(children)) ?? [];
    if (!label) return <h2>{children}</h2>;
    return (
      <h2>
        <span className={`badge ${label === 'Stated' ? 'ok' : 'note'}`}>{label}</span> {rest}
      </h2>
    );
  },
  h1: ({ children }) => <h2 className="prose-title">{children}</h2>,
};

export default function About({ markdown }: { markdown: string }): ReactNode {
  return (
    <article className="prose" tabIndex={0}>
      <Prose markdown={markdown} components={COMPONENTS} />
    </article>
  );
}
