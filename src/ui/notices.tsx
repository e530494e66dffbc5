import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { IconButton } from './controls/icon-button.tsx';

interface Notice {
  tone: 'info' | 'error';
  text: string;
  action?: { label: string; run: () => void };
}

const INFO_LIFETIME_MS = 12_000;

const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

function dismiss(notice: Notice): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((each) => each !== notice) }));
}

/** Errors stay until they are dismissed. Returns the way to withdraw the notice once it no longer holds. */
export function notify(notice: Notice): () => void {
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter(({ text }) => text !== notice.text), notice],
  }));
  if (notice.tone === 'info') setTimeout(() => dismiss(notice), INFO_LIFETIME_MS);
  return () => dismiss(notice);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function notifyError(error: unknown): () => void {
  return notify({ tone: 'error', text: messageOf(error) });
}

export function Notices(): ReactNode {
  const { notices } = useNotices();
  return (
    <div className="notices" aria-live="polite">
      {notices.map((notice) => (
        <div
          key={notice.text}
          className={`notice ${notice.tone}`}
          role={notice.tone === 'error' ? 'alert' : undefined}
        >
          <p>{notice.text}</p>
          {notice.action && (
            <button
              className="button"
              onClick={() => {
                dismiss(notice);
                notice.action?.run();
              }}
            >
              {notice.action.label}
            </button>
          )}
          <IconButton label="Dismiss" onClick={() => dismiss(notice)}>
            <X />
          </IconButton>
        </div>
      ))}
    </div>
  );
}
