// Finds the comments and literals of C, C++, OpenCL C and JavaScript, which are alike enough for one reader.
//
// One that is left open runs to the end of its line or of the text, so a half-typed file takes no longer than any other.

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|R"(\w*)\(([^]*?)(?:\)\1"|$)|"((?:\\\r\n|\\[^]|[^"\\\n])*)"?|'((?:\\.|[^'\\\n])*)'|`((?:\\[^]|[^`\\])*)`?/g;

export interface Literal {
  start: number;
  end: number;
  /** What lies between its delimiters, with any escapes as they were written. */
  inside: { start: number; text: string };
}

/** `replace` is given each with its delimiters. */
export function replaceCommentsAndLiterals(
  text: string,
  replace: (found: string, isComment: boolean) => string,
): string {
  return text.replace(COMMENT_OR_LITERAL, (found) => replace(found, found[0] === '/'));
}

export function* literalsOf(text: string): Generator<Literal> {
  for (const match of text.matchAll(COMMENT_OR_LITERAL)) {
    const [found, delimiter, ...insides] = match;
    const inside = insides.find((each) => each !== undefined);
    if (inside === undefined) continue;
    const opening = delimiter === undefined ? 1 : delimiter.length + 3;
    yield {
      start: match.index,
      end: match.index + found.length,
      inside: { start: match.index + opening, text: inside },
    };
  }
}
