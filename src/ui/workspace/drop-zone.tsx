import { FolderOpen } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { openFiles } from './transfer.ts';

/** Makes the whole window take dropped files, ahead of the editor under the pointer. */
export function DropZone(): ReactNode {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listeners = new AbortController();
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          event.stopPropagation();
          handle(event);
        },
        { capture: true, signal: listeners.signal },
      );
    onFiles('dragover', () => setDragging(true));
    onFiles('dragleave', (event) => setDragging(event.relatedTarget !== null));
    onFiles('drop', (event) => {
      setDragging(false);
      void openFiles(event);
    });
    return () => listeners.abort();
  }, []);

  if (!dragging) return null;
  return (
    <div className="drop-zone empty">
      <FolderOpen />
      <h2>Drop a folder, files or a zip</h2>
      <p>It runs in your browser. Nothing is uploaded.</p>
    </div>
  );
}
