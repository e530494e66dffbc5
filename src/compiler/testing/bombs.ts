// Sources that would take a careless compiler all its stack, memory or time, each with the words that refuse it.

const lines = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');
const inKernel = (body: string): string => `kernel void k(global int *p, int x) { ${body} }`;
const MANY = 20_000;

export const BOMBS: Record<string, [source: string, refusal: string]> = {
  'doubling macros': [
    `${lines(60, (i) => `#define M${i} M${i + 1} M${i + 1}`)}\nM0`,
    'limit of 2000000 tokens',
  ],
  'doubling macros that give nothing': [
    `${lines(60, (i) => `#define M${i} M${i + 1} M${i + 1}`)}\n#define M60\nM0`,
    'limit of 2000000 tokens',
  ],
  'doubling arguments': [`#define D(x) x x\n${'D('.repeat(60)}1${')'.repeat(60)}`, 'limit of 2000000 tokens'],
  'doubling names': [
    `#define P(x) x##x\n#define D(x) P(x)\n${'D('.repeat(60)}a${')'.repeat(60)}`,
    'limit of 16000000 characters',
  ],
  'doubling strings': [
    `#define Q(x) #x\n#define D(x) Q(x)\n${'D('.repeat(60)}"a"${')'.repeat(60)}`,
    'limit of 16000000 characters',
  ],
  'a long string used again and again': [
    `#define M20 "${'a'.repeat(100_000)}"\n${lines(20, (i) => `#define M${i} M${i + 1} M${i + 1}`)}\nconstant char s[] = M2;`,
    'limit of 2000000 tokens',
  ],
  'nested macro calls': [`#define I(x) x\n${'I('.repeat(300)}1${')'.repeat(300)}`, 'limit of 128'],
  'a file that includes itself': ['#include "self.h"', 'limit of 64'],
  'includes that double': ['#include "double0.h"', 'limit of 2000000 tokens'],
  parentheses: [inKernel(`x = ${'('.repeat(MANY)}1;`), 'limit of 128'],
  'parentheses in #if': [`#if ${'('.repeat(MANY)}\n#endif`, 'limit of 128'],
  'a sum in #if': [`#if ${'1+'.repeat(MANY)}1\n#endif`, 'limit of 128'],
  braces: [inKernel('{'.repeat(MANY) + '}'.repeat(MANY)), 'limit of 128'],
  'initializer braces': [inKernel(`int a = ${'{'.repeat(MANY)}1${'}'.repeat(MANY)};`), 'limit of 128'],
  'prefix operators': [inKernel(`x = ${'!'.repeat(MANY)}x;`), 'limit of 128'],
  casts: [inKernel(`x = ${'(int)'.repeat(MANY)}x;`), 'limit of 128'],
  'a sum': [inKernel(`x = ${'x+'.repeat(MANY)}x;`), 'limit of 512'],
  assignments: [inKernel(`${'x='.repeat(MANY)}1;`), '512 links'],
  'postfix operators': [inKernel(`p${'[0]'.repeat(MANY)};`), 'limit of 512'],
  'else if': [inKernel(`${'if (x) x++; else '.repeat(MANY)};`), '512 links'],
  loops: [inKernel(`${'for (;;) '.repeat(1000)};`), 'limit of 128'],
  attributes: [`${'__attribute__((unused)) '.repeat(MANY)}void f();`, 'limit of 64'],
  members: [`struct S { ${lines(MANY, (i) => `int m${i};`)} };`, 'limit of 1024'],
  'a long format used again and again': [
    `constant char f[] = "${'a'.repeat(MANY)}";${inKernel('printf(f);'.repeat(200))}`,
    'limit of 2000000',
  ],
  blocks: [inKernel('^{'.repeat(MANY) + '};'.repeat(MANY)), '32 blocks'],
  pointers: [inKernel(`int ${'*'.repeat(MANY)}q;`), 'limit of 128'],
  'typedefs of typedefs': [
    `typedef int T0;\n${lines(300, (i) => `typedef T${i} *T${i + 1};`)}`,
    'limit of 128',
  ],
  'structs in structs': [`${'struct { '.repeat(MANY)}int x;${' } x;'.repeat(MANY)}`, 'limit of 128'],
  'a chain of calls': [
    `void f0() {}\n${lines(300, (i) => `void f${i + 1}() { f${i}(); }`)}\n${inKernel('f300();')}`,
    'limit of 128',
  ],
  'a huge constant': ['constant char table[2000000000] = { 1 };', 'limit of 64 MiB'],
  'many large constants': [lines(100, (i) => `constant char t${i}[60000000] = { 1 };`), 'limit of 64 MiB'],
  'a huge type': ['typedef int Huge[100000][100000];', 'too large for a 32-bit device'],
};

export const BOMB_FILES: Record<string, string> = {
  'self.h': '#include "self.h"',
  ...Object.fromEntries(
    Array.from({ length: 50 }, (_, i) => [
      `double${i}.h`,
      i < 49 ? `#include "double${i + 1}.h"\n`.repeat(2) : '',
    ]),
  ),
};
