// A scenario reads its own files and no others. The canary is a real header beside this test.

import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { runNative } from '../hosts/native/testing/run-native.ts';
import { printedBy, runScript, stdoutOf } from './testing/run-script.ts';

const CANARY = fileURLToPath(new URL('testing/canary.h', import.meta.url));
const FOLDER = CANARY.replace(/.canary\.h$/, '');
const PATHS = [CANARY, relative('.', CANARY), '../'.repeat(12) + CANARY, `own.h/../${relative('.', CANARY)}`];
const files = { 'own.h': '' };

test('a script reads, imports and includes only its own', async () => {
  const script = `const opens = (open) => { try { open(); return 1; } catch { return 0; } };
    const include = (path) => clBuildProgram(clCreateProgramWithSource(context, '#include "' + path + '"'), null, '-I ${FOLDER}');
    for (const open of [readFile, readTextFile, include])
      console.log(args.map((path) => opens(() => open(path))).join(''));`;
  const args = ['own.h', 'canary.h', 'constructor', ...PATHS];
  expect(await printedBy(script, { files, args })).toEqual(['1000000', '1000000', '1000000']);
  for (const path of [...PATHS.map((each) => `./${each}`), 'node:fs', 'std', 'os'])
    expect((await runScript(`import '${path}';`)).outcome).toBe('build-failed');
});

test('a C host and clang see only their own, and no environment', async () => {
  const names = ['own.h', 'canary.h', ...PATHS];
  const probes = names.map(
    (path) => `#if __has_include("${path}") || __has_embed("${path}")\n"1"\n#else\n"0"\n#endif\n`,
  );
  const source = `#include <stdio.h>\n#include <stdlib.h>
    int main(int count, char **paths) {
      puts(\n${probes.join('')});
      for (int i = 1; i < count; i++) putchar(fopen(paths[i], "r") ? '1' : '0');
      printf("\\n%d\\n", getenv("VITEST") != NULL);
    }`;
  const result = await runNative(
    { ...files, 'host.c': source },
    { args: names, includePaths: [FOLDER, '..'] },
  );
  expect(stdoutOf(result)).toBe('100000\n100000\n0\n');
});
