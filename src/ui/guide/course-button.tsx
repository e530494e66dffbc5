import { X } from 'lucide-react';
import { lazy, useState, type ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.tsx';
import { OnDemand } from '../controls/on-demand.tsx';
import { setCourse, useCourse } from '../lessons/progress.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { PlaceLink } from './place-link.tsx';

const Gallery = lazy(() => import('../lessons/gallery.tsx'));

export function CourseButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <button className="button quiet" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        Course
      </button>
      {isOpen && (
        <OnDemand name="course" onClose={close}>
          <Gallery onClose={close} />
        </OnDemand>
      )}
    </>
  );
}

/** Someone who followed a link came for what it holds. */
const cameUninvited = location.hash === '';

export function Welcome(): ReactNode {
  const isNew = useCourse(({ isWelcomed, progress }) => !isWelcomed && Object.keys(progress).length === 0);
  const isBrowsing = useWorkspace(({ example }) => example !== undefined);
  if (!cameUninvited || !isNew || !isBrowsing) return null;
  return (
    <section className="banner welcome" aria-label="Welcome">
      <p>
        <strong>New to OpenCL synchronization?</strong> Each lesson of the course takes about five minutes.
      </p>
      <PlaceLink className="button primary" place="lesson=1">
        Start lesson 1
      </PlaceLink>
      <IconButton label="Dismiss the welcome" onClick={() => setCourse({ isWelcomed: true })}>
        <X />
      </IconButton>
    </section>
  );
}
