// A case is a correct program with each needed step marked: «RULE kind¦faulty text¦correct text».
// Taking the faulty text at any one mark must give that finding, on a line that ends in `//!`.

const MARK = /«([\w-]+) ([\w-]+)¦([^¦]*)¦([^»]*)»/g;

export type Sources = Record<string, string>;

export function variantsOf(sources: Sources) {
  const marks = Object.values(sources).flatMap((text) => [...text.matchAll(MARK)]);
  const withFault = (chosen: number): Sources => {
    let index = 0;
    const pick = (_mark, _rule, _kind, faulty: string, correct: string) =>
      index++ === chosen ? faulty : correct;
    return Object.fromEntries(
      Object.entries(sources).map(([path, text]) => [path, text.replace(MARK, pick)]),
    );
  };
  return {
    clean: withFault(-1),
    faults: marks.map(([, rule, kind], index) => ({ rule, kind, sources: withFault(index) })),
  };
}

export function isMarkedLine(sources: Sources, { file, line }: { file: string; line: number }) {
  return sources[file].split('\n')[line - 1].endsWith('//!');
}
