import { describe, expect, test } from 'vitest';
import { Diagnostics, formatDiagnostic } from '../diagnostics.ts';
import { parseBuildOptions } from '../options.ts';
import { sourceOf } from '../testing/build.ts';
import { locate } from '../token.ts';
import { preprocess } from './preprocess.ts';

function run(text: string, options = '', files: Record<string, string> = {}) {
  const report = new Diagnostics('show');
  const parsed = parseBuildOptions(options);
  if ('error' in parsed) throw new Error(parsed.error);
  const read = (path: string) => (path in files ? { path, text: files[path] } : undefined);
  const tokens = report.run(() => preprocess(sourceOf(text), parsed, read, report).slice(0, -1)) ?? [];
  return {
    tokens,
    text: tokens.map((token) => token.text).join(' '),
    messages: report.list().map(formatDiagnostic),
  };
}

describe('macros', () => {
  test.each([
    ['a macro does not expand inside itself', '#define a a b\n#define b a\na b', 'a a a b'],
    ['a painted name stays painted', '#define f(x) x\n#define g f(g)\nf(g)', 'g'],
    ['a call may end past the expansion', '#define f(x) [x]\n#define open f(\nopen 1)', '[ 1 ]'],
    ['a name alone is no call', '#define f(x) [x]\nf + f\n(2)', 'f + [ 2 ]'],
    ['arguments expand first', '#define f(x) [x]\nf(f(1))', '[ [ 1 ] ]'],
    ['an expansion can supply the name', '#define id(x) x\n#define f(x) [x]\nid(f)(1)', '[ 1 ]'],
    ['# keeps the spelling', '#define N 1\n#define s(x) #x\ns( N  +"a\\n" )', '"N +\\"a\\\\n\\""'],
    ['## pastes unexpanded', '#define N 1\n#define N2 ok\n#define c(a,b) a##b\nc(N,2)', 'ok'],
    [
      '## with empty arguments',
      '#define c(a,b,d) [a##b##d]\nc(,,) c(1,,3) c(,2,) c(,,3)',
      '[ ] [ 13 ] [ 2 ] [ 3 ]',
    ],
    ['variadic arguments', '#define v(a,...) a:__VA_ARGS__\nv(1,2,(3,4)) v(1)', '1 : 2 , ( 3 , 4 ) 1 :'],
    ['a comma before empty arguments', '#define p(f,r...) g(f,##r)\np(1) p(1,2)', 'g ( 1 ) g ( 1 , 2 )'],
    ['#undef, also of a predefined macro', '#undef CHAR_BIT\nCHAR_BIT CL_VERSION_1_2', 'CHAR_BIT 120'],
    ['a directive among arguments', '#define f(x) [x]\nf(1\n#if 0\n2\n#endif\n)', '[ 1 ]'],
    ['#line', '__LINE__\n#line 40 "x.cl"\n__LINE__ __FILE__', '1 40 "x.cl"'],
    ['_Pragma leaves nothing', '#define U _Pragma("unroll 4")\nU for', 'for'],
    ['trigraphs and digraphs', '??=define a <:1:>\na', '[ 1 ]'],
    ['a splice inside a token', 'fl\\\noat /\\\n/ gone', 'float'],
  ])('%s', (_, source, expected) => expect(run(source)).toMatchObject({ text: expected, messages: [] }));

  test('-D defines values, flags, functions and strings', () => {
    const options = '-D N=4 -DFLAG -DTWICE(x)=2*x -D "SUM=1 + 2" -DNAME=\\"a\\" -DEMPTY=';
    expect(run('N FLAG TWICE(3) SUM NAME EMPTY', options).text).toBe('4 1 2 * 3 1 + 2 "a"');
  });
});

describe('conditions', () => {
  test.each([
    ['-1 < 0', true],
    ['-1 < 0u', false],
    ['1 << 40 > 0xffffffff', true],
    ['0 && 1 / 0', false],
    ['(1 ? -1 : 0u) > 0', true],
    ["'a' == 97 && !unknown", true],
    ['defined cl_khr_fp64 && !defined(cl_khr_fp16)', true],
    ['__has_include("missing.h")', false],
  ])('#if %s is %s', (condition, holds) => {
    expect(run(`#if ${condition}\ntrue\n#else\nfalse\n#endif`)).toMatchObject({
      text: `${holds}`,
      messages: [],
    });
  });

  test('skipped text may hold anything', () => {
    const source = "#if 0\ndon't @\n#bogus\n#if 1 /\n#else\n#endif\n#elif 1\nkept\n#elif 1 / 0\n#endif";
    expect(run(source)).toMatchObject({ text: 'kept', messages: [] });
  });
});

test('an include is looked for beside its includer, then in the -I folders', () => {
  const files = {
    'lib/a.h': '#pragma once\n#include "b.h"\n#include <c.h>',
    'lib/b.h': 'near',
    'b.h': 'far',
    'more/c.h': '\n  option',
  };
  const { tokens, text } = run('#define A "lib/a.h"\n#include A\n#include "lib\\a.h"', '-I more/', files);
  expect(text).toBe('near option');
  expect(locate(tokens[1])).toEqual({ file: 'more/c.h', line: 2, column: 3 });
});

test("a macro's body stands where it is used, and its arguments where they are written", () => {
  const { tokens } = run('#define f(x) - x\n\n  f(\n a)');
  expect(tokens.map(({ line, column }) => [line, column])).toEqual([
    [3, 3],
    [4, 2],
  ]);
});

test.each([
  [
    '#include "gone.h"',
    "1:10: error: cannot find 'gone.h'; add the file, or name its folder with the build option -I",
  ],
  [
    '#include <math.h>',
    "1:10: error: cannot find 'math.h'; OpenCL C has no standard headers, and its built-in functions need none",
  ],
  ['\n#ifdef X', '2:2: error: this #ifdef has no #endif'],
  ['#endif', '1:2: error: this #endif has no #if'],
  ['#if 1\n#else\n#else\n#endif', '3:2: error: #else cannot follow #else'],
  ['#if 1.5\n#endif', '1:5: error: #if works on integers only'],
  ['#defnie N 4', "1:2: error: '#defnie' is not a preprocessor directive; did you mean 'define'?"],
  ['#error N is too small', '1:2: error: #error N is too small'],
  ['#define f(a, b) a\nf(1)', "2:1: error: macro 'f' takes 2 arguments, not 1"],
  ['#define f(a) a\nf(1', "2:1: error: the arguments of macro 'f' have no closing ')'"],
  ['#define f(a) #b', "1:14: error: '#' must be followed by a parameter of macro 'f'"],
  ['#define N 1\n#define N 2', "2:9: warning: macro 'N' was defined differently on line 1"],
  ['int x; /* open', "1:8: error: this comment has no closing '*/'"],
  [
    '#pragma OPENCL EXTENSION cl_khr_fp16 : enable',
    "1:26: warning: the extension 'cl_khr_fp16' is not supported",
  ],
])('%j is reported', (source, message) => expect(run(source).messages).toEqual([`kernel.cl:${message}`]));
