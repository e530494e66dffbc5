import { fileURLToPath } from 'node:url';

/** The folder, which git ignores, for downloaded suites and for kernels that failed. */
export const CACHE = fileURLToPath(new URL('../.cache', import.meta.url));
