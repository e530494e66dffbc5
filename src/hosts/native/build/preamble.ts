// Finds the includes that a source starts with. They take most of a C++ source's time and seldom change.

const SPLICE = String.raw`\\[ \t]*\r?\n`;
const COMMENT = String.raw`/\*[^]*?(?:\*/|$)|//(?:${SPLICE}|[^\r\n])*`;
const STRING = String.raw`"(?:${SPLICE}|\\.|[^"\r\n])*"?`;
const DIRECTIVE = String.raw`#[ \t]*(\w+)(?:${SPLICE}|${COMMENT}|${STRING}|[^\r\n])*`;
const PIECES = new RegExp(String.raw`\s+|${COMMENT}|${DIRECTIVE}`, 'gy');

/** Keeps the search within the stack of any engine. */
const MOST_CHARACTERS = 2 ** 16;

/** The text up to the last `#include` before any code, or up to the `#endif` around it. */
export function preambleOf(source: string): string {
  let [end, depth, hasInclude] = [0, 0, false];
  for (const { 0: piece, 1: directive, index } of source.slice(0, MOST_CHARACTERS).matchAll(PIECES)) {
    // What follows would have other line numbers, or was cut short.
    if (directive === 'line' || /^\d/.test(directive) || index + piece.length === MOST_CHARACTERS) break;
    if (directive?.startsWith('if')) depth++;
    else if (directive === 'endif') depth--;
    else if (directive === 'include') hasInclude = true;
    if (depth === 0 && hasInclude) [end, hasInclude] = [index + piece.length, false];
  }
  return source.slice(0, end);
}
