import { create } from 'zustand';

export type Theme = 'light' | 'dark';

const systemDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (systemDark.matches ? 'dark' : 'light');

/** The tokens have changed by the time that a subscriber hears, so a canvas can read them anew. */
export const useTheme = create<{ theme: Theme }>(() => ({ theme: systemTheme() }));

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ theme });
}

/** The value of a design token, such as `--kernel`, for what CSS cannot style. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

setTheme(systemTheme());
systemDark.addEventListener('change', () => setTheme(systemTheme()));
