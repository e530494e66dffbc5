export function isOnPath(command: string): boolean;
export function findBrowser(): string | undefined;
export function findFirefox(): string | undefined;
