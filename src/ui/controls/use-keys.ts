import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'input:not([type=range]), textarea, select, .monaco-editor, [role=dialog], [role=menu]';

/** Single keys, in lower case, that work anywhere on the page but in a field, the editor, a menu or a dialog. */
export function useKeys<Entry>(entries: Record<string, Entry>, run: (entry: Entry) => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // Many layouts type brackets with AltGr, which arrives as Ctrl and Alt together.
    const modified =
      event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /^\w$/.test(event.key));
    if (modified || event.defaultPrevented || (event.target as Element).closest(TAKES_KEYS)) return;
    const key = event.key.toLowerCase();
    if (!Object.hasOwn(entries, key)) return;
    event.preventDefault();
    run(entries[key]);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
