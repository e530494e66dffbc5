import { expect, test } from 'vitest';
import { preambleOf } from './preamble.ts';

// The preamble ends at the bar.
test.for([
  '|int a;\n#include <a>',
  '|#define N 1\nint a;',
  '// one\n#define A\n#include <a>\n/* two */ #include "b.h" // three|\n#define N 1\nint a;',
  '#ifdef A\r\n#include <a>\r\n#else\r\n#include <b>\r\n#endif|\r\nint a;',
  '#include <a>|\n#ifdef A\n#include <b>\nint a;\n#endif',
  '#include <a>|\n#define TEXT \\\n#include <b>\nint a;',
  '#include <a>|\n// ends in \\ \n#include <b>\nint a;',
  '#include <a> /* over\ntwo lines */|\nint a;',
  '#define OPEN "/*"\n#include <a>|\nint a; /* */\n#include <b>',
  '#include <a>|\n#line 7\n#include <b>',
])('a preamble ends after its last include: %j', (marked) => {
  expect(preambleOf(marked.replace('|', ''))).toBe(marked.split('|')[0]);
});
