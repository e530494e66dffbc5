// Presentation mode: larger type, and nothing but the verdict, the open view and what has been asked for.

import { create } from 'zustand';

export const usePresentation = create<{ isOn: boolean; showsCode: boolean }>(() => ({
  isOn: false,
  showsCode: false,
}));

/** The tokens have changed by the time that a subscriber hears. */
export function togglePresentation(): void {
  usePresentation.setState({ isOn: document.documentElement.toggleAttribute('data-presenting') });
}
