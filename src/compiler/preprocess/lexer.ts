// Text to preprocessing tokens (C99 5.1.1.2, phases 1 to 3). Lines and columns are those of the file as saved.

import type { SourceFile, Token } from '../token.ts';

const TRIGRAPHS: Record<string, string> = {
  '=': '#',
  '/': '\\',
  "'": '^',
  '(': '[',
  ')': ']',
  '!': '|',
  '<': '{',
  '>': '}',
  '-': '~',
};
const DIGRAPHS = new Map([
  ['<:', '['],
  [':>', ']'],
  ['<%', '{'],
  ['%>', '}'],
  ['%:', '#'],
  ['%:%:', '##'],
]);

const NAME = /[\w$]+/y;
const UNICODE_NAME = /[\p{ID_Continue}$]+/uy;
const PUNCTUATOR =
  /\.\.\.|<<=|>>=|%:%:|->|\+\+|--|<<|>>|&&|\|\||##|<:|:>|<%|%>|%:|[-+*/%&|^<>=!]=?|[[\](){}.~?:;,#]/y;
const UNICODE_SPACE = /\s/;

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean =>
  ((code | 32) >= 97 && (code | 32) <= 122) || code === 95 || code === 36;

/** Joins spliced lines, and gives the offset in the result at which each line of the file begins. */
function splice(source: string): { text: string; lineStarts: number[] } {
  const lines = source
    .replaceAll('\ufeff', '')
    .replace(/\?\?([=/'()!<>-])/g, (_, mark: string) => TRIGRAPHS[mark])
    .split(/\r\n?|\n/);
  const lineStarts: number[] = [];
  let length = 0;
  const joined = lines.map((line) => {
    const trimmed = line.trimEnd();
    const kept = trimmed.endsWith('\\') ? trimmed.slice(0, -1) : `${line}\n`;
    lineStarts.push(length);
    length += kept.length;
    return kept;
  });
  return { text: `${joined.join('')}\n`, lineStarts };
}

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function endOfNumber(text: string, start: number): number {
  for (let end = start + 1; ; end++) {
    const code = text.charCodeAt(end);
    const sign = (code === 43 || code === 45) && 'eEpP'.includes(text[end - 1]);
    if (!isDigit(code) && !isLetter(code) && code !== 46 && !sign) return end;
  }
}

/** The offset of the closing quote, or of the end of the line. */
function closingQuote(text: string, opening: number): number {
  let end = opening + 1;
  while (text[end] !== text[opening] && text[end] !== '\n') {
    end += text[end] === '\\' && text[end + 1] !== '\n' ? 2 : 1;
  }
  return end;
}

/** Ends with an `end` token, whose text is `/*` if a comment was left open. Stops early after `most` tokens. */
export function lex(source: string, file: SourceFile, most = Infinity): Token[] {
  const { text, lineStarts } = splice(source);
  const tokens: Token[] = [];
  let line = 1;
  let startsLine = true;
  let spaceBefore = false;
  let at = 0;

  const add = (kind: Token['kind'], end: number, spelling = text.slice(at, end)): void => {
    while (line < lineStarts.length && lineStarts[line] <= at) line++;
    const column = at - lineStarts[line - 1] + 1;
    tokens.push({
      kind,
      text: spelling,
      file,
      line,
      column,
      startsLine,
      spaceBefore,
      macro: null,
      painted: false,
      location: null,
    });
    startsLine = spaceBefore = false;
    at = end;
  };

  while (at < text.length && tokens.length <= most) {
    const code = text.charCodeAt(at);
    const next = text[at + 1];
    if (code <= 32 ? isSpace(code) : code > 127 && UNICODE_SPACE.test(text[at])) {
      if (code === 10) startsLine = true;
      spaceBefore = true;
      at++;
    } else if (code === 47 && next === '/') at = text.indexOf('\n', at);
    else if (code === 47 && next === '*') {
      const close = text.indexOf('*/', at + 2);
      if (close < 0) {
        startsLine = true;
        add('end', text.length, '/*');
        return tokens;
      }
      at = close + 2;
      spaceBefore = true;
    } else if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(at + 1)))) {
      add('number', endOfNumber(text, at));
    } else if (code === 34 || code === 39 || (code === 76 && (next === '"' || next === "'"))) {
      const close = closingQuote(text, code === 76 ? at + 1 : at);
      if (text[close] === '\n') add('other', close);
      else add(text[close] === '"' ? 'string' : 'character', close + 1);
    } else if (isLetter(code) || (code > 127 && endOfMatch(UNICODE_NAME, text, at) > at)) {
      const end = endOfMatch(NAME, text, at);
      add('name', text.charCodeAt(end) > 127 ? endOfMatch(UNICODE_NAME, text, at) : end);
    } else {
      const end = endOfMatch(PUNCTUATOR, text, at);
      if (end === at) add('other', at + (text.codePointAt(at)! > 0xffff ? 2 : 1));
      else add('punctuator', end, end - at > 1 ? DIGRAPHS.get(text.slice(at, end)) : undefined);
    }
  }
  at = Math.min(at, text.trimEnd().length);
  startsLine = true;
  add('end', at);
  return tokens;
}

/** NUL and Ctrl-Z count: hosts often pass a source's terminator along, and old editors end a file with the latter. */
function isSpace(code: number): boolean {
  return code === 32 || (code >= 9 && code <= 13) || code === 0 || code === 26;
}
