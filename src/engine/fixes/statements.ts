// Splits code of the C family into statements, by brackets and a few keywords.

export interface Span {
  start: number;
  end: number;
}

export interface Statement extends Span {
  /** `compound` ends in a body: a block, a definition or a `try`. */
  kind: 'simple' | 'branch' | 'loop' | 'compound';
  /** The braces or the file that it stands in. Absent for the bare body of a branch or loop. */
  block: Span | undefined;
}

export function holds({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

const WORD = /\w+/y;
const LABEL = /(?:case\b[^:;{}]*|default\s*):(?!:)/y;
const HEADED: Record<string, Statement['kind']> = {
  if: 'branch',
  switch: 'branch',
  for: 'loop',
  while: 'loop',
};
/** What comes before the braces of a function, a lambda or a kernel's block, and not before those of a value. */
const BEFORE_BODY =
  /(?:\)(?:\s*(?:const|noexcept|override|mutable|(?::|->)[\w\s<>[\]|:*&]+))?|=>|\^|\]|\b(?:try|finally)|\bnamespace\s*\w*)\s*$/;
const LOOK_BEHIND = 80;
/** Code that nests deeper is taken as one piece. */
const MAX_DEPTH = 200;

/** Inner statements come before the ones that hold them. In a script, a line break may end one. */
export function statementsOf(code: string, isScript: boolean): Statement[] {
  const found: Statement[] = [];
  let at = 0;
  let depth = 0;

  const skipSpace = (): void => {
    while (/\s/.test(code[at] ?? '')) at++;
  };
  const peek = (pattern: RegExp): string => {
    skipSpace();
    pattern.lastIndex = at;
    return pattern.exec(code)?.[0] ?? '';
  };
  const accept = (word: string): boolean => {
    const before = at;
    const isThere = peek(WORD) === word;
    at = isThere ? at + word.length : before;
    return isThere;
  };

  function block(): void {
    const span = { start: at, end: code.length };
    for (at += peek(LABEL).length; at < code.length && code[at] !== '}'; at += peek(LABEL).length) {
      skipSpace();
      if (at < code.length && code[at] !== '}') statement(span);
    }
    span.end = at;
    at = Math.min(at + 1, code.length);
  }

  function statement(within: Span | undefined): void {
    const word = peek(WORD);
    const start = at;
    let kind = Object.hasOwn(HEADED, word) ? HEADED[word] : undefined;
    if (++depth > MAX_DEPTH) {
      at = code.length;
    } else if (code[at] === '{') {
      at++;
      block();
    } else if (kind) {
      at += word.length;
      scan('header');
      statement(undefined);
      if (word === 'if' && accept('else')) statement(undefined);
    } else if (accept('do')) {
      kind = 'loop';
      statement(undefined);
      scan('statement');
    } else {
      kind = scan('statement');
    }
    depth--;
    found.push({ start, end: at, kind: kind ?? 'compound', block: within });
  }

  /** To the end of a statement that has no keyword, or of the parentheses after one. */
  function scan(what: 'statement' | 'header'): Statement['kind'] {
    const start = at;
    let lastEnd = at;
    let isDefinition =
      !isScript || /^(?:export\s+)?(?:function|try)\b/.test(code.slice(at, at + LOOK_BEHIND));
    for (let brackets = 0; at < code.length;) {
      const character = code[at++];
      if (character === '{' && BEFORE_BODY.test(code.slice(Math.max(start, at - 1 - LOOK_BEHIND), at - 1))) {
        block();
        if (
          brackets === 0 &&
          isDefinition &&
          !/^\s*(?:catch|finally)\b/.test(code.slice(at, at + LOOK_BEHIND))
        )
          return 'compound';
      } else if ('([{'.includes(character)) {
        brackets++;
      } else if (brackets === 0 && character === '}') {
        at = lastEnd;
        break;
      } else if (')]}'.includes(character)) {
        if ((brackets = Math.max(0, brackets - 1)) === 0 && what === 'header') break;
      } else if (brackets === 0 && character === ';') {
        break;
      } else if (brackets === 0 && character === '=') {
        isDefinition = false;
      } else if (brackets === 0 && character === '\n' && isScript && endsWithoutSemicolon(lastEnd)) {
        at = lastEnd;
        break;
      }
      if (!/\s/.test(character)) lastEnd = at;
    }
    return 'simple';
  }

  function endsWithoutSemicolon(lastEnd: number): boolean {
    skipSpace();
    return (
      /(?:[\w)\]}"]|\+\+|--)$/.test(code.slice(Math.max(0, lastEnd - 2), lastEnd)) &&
      /[\w$]/.test(code[at] ?? '_')
    );
  }

  // A stray closing brace ends the file's block, and the rest is another.
  while (at < code.length) block();
  return found;
}
