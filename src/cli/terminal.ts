// A scenario may be a stranger's, and its text must not be able to steer a terminal.

/** Control characters but tab and line ends, and those that reorder text. */
const STEERING = /(?!\t|\n|\r\n)[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

/** Spells such characters as JSON does, so it is also safe to use on JSON. */
export function printable(text: string): string {
  return text.replace(STEERING, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A program's own output reaches a pipe or a file exactly. */
export function writeProgramOutput(stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>, text: string): void {
  stream.write(stream.isTTY ? printable(text) : text);
}

export function writeJsonLine(value: unknown): void {
  process.stdout.write(`${printable(JSON.stringify(value))}\n`);
}
