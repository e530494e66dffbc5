import { create } from 'zustand';
import { withStorage } from './storage.ts';

export type Theme = 'light' | 'dark';

const STORAGE_KEY = 'syncpoint-theme';
const systemDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (systemDark.matches ? 'dark' : 'light');

/** The tokens have changed by the time that a subscriber hears, so a canvas can read them anew. */
export const useTheme = create<{ theme: Theme }>(() => ({ theme: systemTheme() }));

/** A theme is remembered only while it differs from the system's. */
export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ theme });
  withStorage((storage) => storage.setItem(STORAGE_KEY, theme === systemTheme() ? '' : theme));
}

/** The value of a design token, such as `--kernel`, for what CSS cannot style. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

setTheme((withStorage((storage) => storage.getItem(STORAGE_KEY)) as Theme) || systemTheme());
systemDark.addEventListener('change', () => setTheme(systemTheme()));
