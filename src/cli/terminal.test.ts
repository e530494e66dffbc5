import { expect, test } from 'vitest';
import { printable, writeProgramOutput } from './terminal.ts';

const TEXT = 'é\t\x1b]0;title\x07 \x9b2J \u202Eback\rover\r\n';

test('a terminal gets escapes in place of control characters, and a pipe gets them as they are', () => {
  const written: string[] = [];
  for (const isTTY of [true, false])
    writeProgramOutput({ isTTY, write: (text) => written.push(String(text)) > 0 }, TEXT);
  expect(written).toEqual(['é\t\\u001b]0;title\\u0007 \\u009b2J \\u202eback\\u000dover\r\n', TEXT]);
});

test('JSON means the same once it is printable', () => {
  expect(JSON.parse(printable(JSON.stringify(TEXT)))).toBe(TEXT);
});
