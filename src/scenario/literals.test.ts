import { expect, test } from 'vitest';
import { literalsOf, replaceCommentsAndLiterals } from './literals.ts';

test.each([
  ['a("x\\"y", \'z\') // "no"', ['x\\"y', 'z']],
  ['/* "no" */ `a\n"b"` R"cl(c)" d)cl"', ['a\n"b"', 'c)" d']],
  ['"a\\\r\nb" "// c"', ['a\\\r\nb', '// c']],
  ['"open\n"next"', ['open', 'next']],
  ["1'000 + x", []],
])('the literals of %j are found, each at its place', (text, expected) => {
  const insides = [...literalsOf(text)].map(({ inside }) => inside);
  expect(insides.map((inside) => inside.text)).toEqual(expected);
  for (const inside of insides) expect(text.startsWith(inside.text, inside.start)).toBe(true);
});

test('a comment that is left open runs to the end', () => {
  expect(replaceCommentsAndLiterals('a "b" /* c\nd', (_, isComment) => (isComment ? 'C' : 'L'))).toBe(
    'a L C',
  );
});
