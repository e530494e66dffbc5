import { CircleCheck, CircleDashed, PencilLine } from 'lucide-react';
import { use, useState, type ReactNode } from 'react';
import { EXAMPLES, hasStudy, loadStudy } from '../../course/examples.ts';
import { COURSE } from '../../course/lessons.ts';
import { outlineOf } from '../../course/text.ts';
import { Dialog } from '../controls/dialog.tsx';
import '../guide/guide.css';
import { PlaceLink } from '../guide/place-link.tsx';
import { CHALLENGE_NAMES } from './challenge.tsx';
import { keyOf, progressOf, titleOf, useCourse } from './progress.ts';
import { search, type Searchable } from './search.ts';
import { startWriting } from './writing.ts';

const SHELVES = ['Lessons', 'Case studies', 'Examples'] as const;

interface Entry extends Searchable {
  shelf: (typeof SHELVES)[number];
  place: string;
  progressKey?: string;
}

const ENTRIES = Promise.all([
  ...COURSE.map(({ id, number, lesson }): Entry => ({
    shelf: 'Lessons',
    place: `lesson=${id}`,
    number,
    title: titleOf(lesson),
    progressKey: keyOf(lesson),
    summary: outlineOf(lesson.text).summary,
    tag: CHALLENGE_NAMES[lesson.goal.challenge],
    contents: [lesson.text, lesson.goal.flaw, lesson.goal.rules],
  })),
  ...EXAMPLES.map(async ({ id, title, summary }): Promise<Entry> =>
    hasStudy(id)
      ? { shelf: 'Case studies', place: `study=${id}`, title, summary, contents: [await loadStudy(id)] }
      : { shelf: 'Examples', place: `example=${id}`, title, summary },
  ),
]);

export default function Gallery({ onClose }: { onClose: () => void }): ReactNode {
  const [query, setQuery] = useState('');
  const course = useCourse();
  const found = search(use(ENTRIES), query);
  const solved = COURSE.filter(({ lesson }) => progressOf(keyOf(lesson), course).isSolved).length;
  return (
    <Dialog
      title="The course"
      description={`${solved} of ${COURSE.length} lessons solved. Your progress is kept in this browser.`}
      onClose={onClose}
    >
      <div className="gallery-bar">
        <input
          type="search"
          aria-label="Search the course"
          placeholder="A topic, a call or a rule"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <button
          className="button"
          onClick={() => {
            startWriting();
            onClose();
          }}
        >
          <PencilLine /> Write a lesson
        </button>
      </div>
      <div className="gallery">
        {SHELVES.map((shelf) => {
          const entries = found.filter((entry) => entry.shelf === shelf);
          return (
            entries.length > 0 && (
              <section key={shelf} aria-label={shelf}>
                <h3>{shelf}</h3>
                <ul>
                  {entries.map((entry) => (
                    <Card key={entry.place} entry={entry} onGo={onClose} />
                  ))}
                </ul>
              </section>
            )
          );
        })}
        <p className="muted" role="status">
          {found.length === 0 && 'Nothing in the course mentions that.'}
        </p>
      </div>
    </Dialog>
  );
}

function Card({
  entry: { place, number, title, progressKey = title, summary, tag },
  onGo,
}: {
  entry: Entry;
  onGo: () => void;
}): ReactNode {
  const { isSolved, answers = {}, draftId } = progressOf(progressKey);
  const isBegun = Object.keys(answers).length > 0 || draftId !== undefined;
  return (
    <li>
      <PlaceLink className={`card ${isSolved ? 'solved' : ''}`} place={place} onGo={onGo}>
        <strong>
          {number && `${number}. `}
          {title}
        </strong>
        <span className="muted">{summary}</span>
        <span className="card-tags">
          {tag && <span className="badge">{tag}</span>}
          {isSolved ? (
            <span className="badge ok">
              <CircleCheck /> done
            </span>
          ) : (
            isBegun && (
              <span className="badge note">
                <CircleDashed /> begun
              </span>
            )
          )}
        </span>
      </PlaceLink>
    </li>
  );
}
