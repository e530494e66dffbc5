// Stands in for the Makefile that a scenario does not have: what is nearest to `main` is tried first.

const HEADER = /\.(h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tpp)$/i;
const SOURCE = /\.(c|cc|cpp|cxx|c\+\+)$/i;

export const isCode = (path: string): boolean => HEADER.test(path) || SOURCE.test(path);
export const isCpp = (path: string): boolean => !/\.(c|h|inc)$/.test(path);

/** Empty for the scenario's own folder. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

/** The folder itself, then each that holds it. */
export function foldersAround(folder: string): string[] {
  return folder === '' ? [''] : [folder, ...foldersAround(folderOf(folder))];
}

/**
 * Sorts folders by how far up from `main` one must go to reach them, then by how far down. Courses often keep a C and
 * a C++ edition of their shared files side by side, so `main`'s language decides between equals.
 */
export function byNearness(main: string, paths: string[]): (a: string, b: string) => number {
  const around = foldersAround(folderOf(main));
  const cppFolders = new Set(paths.filter((path) => isCode(path) && isCpp(path)).map(folderOf));
  const rank = (folder: string): number => {
    const chain = foldersAround(folder);
    const down = chain.findIndex((each) => around.includes(each));
    const otherLanguage = cppFolders.has(folder) !== isCpp(main);
    return (around.indexOf(chain[down]) * 1024 + down) * 2 + Number(otherLanguage);
  };
  return (a, b) => rank(a) - rank(b) || (a < b ? -1 : Number(a > b));
}

/** Every folder from which some header can be named, nearest first. */
export function headerFolders(main: string, paths: string[]): string[] {
  const folders = paths.filter((path) => HEADER.test(path)).flatMap((path) => foldersAround(folderOf(path)));
  return [...new Set(folders)].sort(byNearness(main, paths));
}
