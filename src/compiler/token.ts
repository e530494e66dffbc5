import type { Location } from '../trace/location.ts';

export interface SourceFile {
  name: string;
  locate(line: number, column: number): Location;
}

export interface Token {
  /** `other` is a stray character or an unclosed quote, which is an error only if it reaches the parser. */
  kind: 'name' | 'number' | 'character' | 'string' | 'punctuator' | 'other' | 'end';
  text: string;
  /** A token from a macro's body stands where the macro was used. */
  file: SourceFile;
  line: number;
  column: number;
  startsLine: boolean;
  spaceBefore: boolean;
  /** The outermost macro whose body it came from. */
  macro: string | null;
  /** A macro's name met inside its own expansion, which never expands again (C99 6.10.3.4). */
  painted: boolean;
  /** Filled by `locate`. */
  location: Location | null;
}

export function locate(token: Token): Location {
  return (token.location ??= token.file.locate(token.line, token.column));
}

/** A token made by the preprocessor or the parser, standing where `at` does. */
export function tokenAt(at: Token, kind: Token['kind'], text: string, spaceBefore = at.spaceBefore): Token {
  const { file, line, column, macro, location } = at;
  return { kind, text, file, line, column, startsLine: false, spaceBefore, macro, painted: false, location };
}

export function spell(tokens: Token[]): string {
  return tokens.map((token, i) => (i > 0 && token.spaceBefore ? ` ${token.text}` : token.text)).join('');
}
