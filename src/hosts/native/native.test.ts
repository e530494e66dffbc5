// One file, because each test file would load clang anew.

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { prepare } from '../../engine/prepare.ts';
import { run } from '../../engine/run.ts';
import { errorsOf, stdoutOf } from '../../engine/testing/run-script.ts';
import { complete } from '../../engine/verify/verification.ts';
import { verify } from '../../engine/verify/verify.ts';
import type { RunResult } from '../../trace/result.ts';
import type { BuildProgress } from './artifact.ts';
import { buildNativeHost } from './build/build.ts';
import { CONFORMING_DRIVERS } from './testing/cases.ts';
import { nativeScenario, prepareNative, runNative, type Files } from './testing/run-native.ts';

const read = (name: string) => readFileSync(new URL(`testing/programs/${name}`, import.meta.url), 'utf8');

function program(file: string, others: Files = {}) {
  const source = read(file);
  const files = { [file]: source, ...others };
  return {
    files,
    run: (...args: string[]) => runNative(files, { args }),
    at: (name: string) => ({
      file,
      line: source.split('\n').findIndex((text) => text.includes(` [${name}]`)) + 1,
    }),
  };
}

const errors = ({ findings }: RunResult) => findings.filter(({ severity }) => severity === 'error');
const containing = (text: string) => expect.stringContaining(text);

function commandsOf({ trace: { commands, strings, sites } }: RunResult) {
  return Array.from({ length: commands.length }, (_, row) => ({
    name: strings[commands.name[row]],
    ...sites[commands.site[row]],
  }));
}

const objectsOf = ({ trace }: RunResult) => Array.from(trace.objects.name, (name) => trace.strings[name]);

describe('a C program', () => {
  const plain = program('plain.c');

  test.for([
    ['null', 'a null pointer'],
    ['wild', 'outside its memory'],
    ['call-null', 'called a null pointer'],
    ['abort', 'abort()'],
    ['assert', "the assertion 'zero == 1' failed"],
    ['divide', 'divided an integer by zero'],
    ['double-free', 'freed a pointer twice'],
    ['recursion', 'the stack overflowed'],
    ['large-array', 'the stack overflowed'],
    ['no-file', 'a null pointer'],
    ['thread', 'Threads are not supported'],
  ])('crashes on its line: %s', async ([name, message]) => {
    expect(await plain.run(name)).toMatchObject({
      outcome: 'crashed',
      reason: { message: containing(message), locations: [plain.at(name)] },
    });
  });

  test('hangs at once in a loop that changes nothing', async () => {
    expect(await plain.run('spin')).toMatchObject({
      outcome: 'hung',
      reason: { locations: [plain.at('spin')] },
    });
  });

  test.for(['endless', 'hoard', 'wiping'])('is stopped at a limit, with its line: %s', async (name) => {
    expect(await plain.run(name)).toMatchObject({
      outcome: 'over-limit',
      reason: { message: containing(`plain.c:${plain.at(name).line}`) },
    });
  });

  test('reads simulated time from every clock', async () => {
    expect(stdoutOf(await plain.run('clocks'))).toBe('3600.25 3600.25 3600 250\n');
  });

  test('gets its arguments and input', async () => {
    const result = await runNative(plain.files, { args: ['echo', 'né', 'a b'], stdin: 'first\nsecond\n' });
    expect(stdoutOf(result)).toBe('né|a b|first\n');
  });

  test('exits with the low byte of its status', async () => {
    expect((await plain.run('exit')).exitCode).toBe(3);
  });

  test('prints integers and random numbers as it does on 64-bit Linux', async () => {
    expect(stdoutOf(await plain.run('widths'))).toBe('5000000000 625000000 64   1 end\n');
    expect(stdoutOf(await plain.run('rand'))).toBe('1804289383 846930886 1681692777 71876166 ');
  });

  test('starts every run from the same state, also after a crash and after growing its memory', async () => {
    const first = stdoutOf(await plain.run('state'));
    expect(first).toMatch(/^7 0 0x/);
    for (const before of ['state', 'recursion', 'hoard']) {
      await plain.run(before);
      expect(stdoutOf(await plain.run('state'))).toBe(first);
    }
  });

  test('sorts stably', async () => {
    expect(stdoutOf(await plain.run('sort', 'c1b1a1b2c2a2b3'))).toBe('a1a2b1b2b3c1c2\n');
  });

  test('reads binary data unchanged, and finds nothing that an earlier run wrote', async () => {
    const files = { ...plain.files, 'data/bytes.bin': Uint8Array.of(0xef, 0xbb, 0xbf, 0, 13, 10, 26, 255) };
    const prepared = await prepareNative(nativeScenario(files, { args: ['files'] }));
    const expected = 'efbbbf000d0a1aff fresh 4999950000 closed\n';
    expect([stdoutOf(run(prepared)), stdoutOf(run(prepared))]).toEqual([expected, expected]);
  });

  test('is told when it looks for a file outside the scenario', async () => {
    const { output } = await plain.run('outside');
    expect(output).toEqual([
      { stream: 'stderr', text: containing("'../kernel.cl' lies outside the folder") },
    ]);
  });
});

describe('a C host', () => {
  const host = program('transfers.c');

  test.for([
    ...['load', 'struct', 'by-value', 'memcpy', 'fwrite', 'printf', 'free', 'realloc', 'argument'].map(
      (how) => [how, 'results'],
    ),
    ['global', 'table'],
    ['scope', 'staging'],
    ['vla', 'sized'],
  ])('races with a pending transfer by way of %s', async ([how, array]) => {
    const [race, ...others] = errors(await host.run('touch', how));
    expect(race).toMatchObject({ kind: 'host-race', message: containing(`'${array}'`) });
    expect(race.locations).toContainEqual(host.at(how));
    expect(others).toEqual([]);
  });

  test.for(['offset', 'transfer'])('overruns a mapping by way of %s', async (how) => {
    const [overrun] = errors(await host.run('mapping', how));
    expect(overrun).toMatchObject({ kind: 'mapped-access', message: containing('outside the 256 bytes') });
    expect(overrun.locations[0]).toEqual(host.at(how));
  });

  test('LIST-3: may take an event beside its wait list, but not in it', async () => {
    expect(errorsOf(await host.run('chain', 'next'))).toEqual([]);
    expect(errors(await host.run('chain', 'same'))).toMatchObject([
      { rule: 'LIST-3', locations: [host.at('chain')] },
    ]);
  });

  test('MAP-2: may copy a read mapping onto the array that it shows, but not change it', async () => {
    expect(errorsOf(await host.run('copy-out', 'same'))).toEqual([]);
    const [store] = errors(await host.run('copy-out', 'changed'));
    expect([store.kind, store.locations[0]]).toEqual(['mapped-access', host.at('copy-out')]);
  });

  test('may touch the bytes beside a pending transfer, and print its address', async () => {
    expect(errorsOf(await host.run('touch', 'beside'))).toEqual([]);
  });

  test('cannot read a buffer into a variable that is too small', async () => {
    expect(errors(await host.run('touch', 'short'))).toMatchObject([
      { kind: 'out-of-bounds', message: containing("'row'"), locations: [host.at('short')] },
    ]);
  });

  test('may query a cl_ulong into a size_t, as on 64-bit Linux, but not into a cl_uint', async () => {
    expect(stdoutOf(await host.run('widths', ''))).toBe('1 -30');
  });

  test('gives objects and events the names of their variables, and commands the line of their call', async () => {
    const result = await host.run('names', '');
    expect(objectsOf(result)).toEqual(
      expect.arrayContaining(['env.context', 'env.queue', 'buffer', 'input1', 'job.memory']),
    );
    expect(commandsOf(result)).toEqual([
      { name: 'steps[0]', ...host.at('macro') },
      { name: 'steps[1]', ...host.at('macro') },
      { name: 'next->ready', ...host.at('spread') },
    ]);
  });

  test.for(['atomic', 'fence', 'mutex', 'condition'])('is ordered after its callback by: %s', async (how) => {
    for (const driver of CONFORMING_DRIVERS) {
      const result = await runNative(host.files, { args: ['callback', how], driver });
      expect([driver, stdoutOf(result), ...errorsOf(result)]).toEqual([driver, '42\n']);
    }
  });

  test.for(['plain', 'relaxed'])('sees its callback, but races with it, through a %s flag', async (how) => {
    const result = await host.run('callback', how);
    expect(stdoutOf(result)).toBe('42\n');
    expect(errors(result)).toContainEqual(expect.objectContaining({ kind: 'host-race', rule: 'CB-3' }));
  });

  test('gets the log of a failed link, and the status of each binary', async () => {
    const source = `#include <CL/cl.h>
      #include <stdio.h>
      __attribute__((always_inline)) static inline void show(cl_program program, cl_device_id device) {
        char log[99999];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        printf("%s", log);
      }
      int main() {
        cl_device_id devices[2];
        cl_int error, status[2];
        clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
        cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
        const char *text = "void f(void); kernel void k() { f(); }";
        cl_program part = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
        clCompileProgram(part, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL);
        show(clLinkProgram(context, 0, NULL, NULL, 1, &part, NULL, NULL, &error), devices[0]);
        unsigned char good[999], bad[999] = "", *binaries[] = { good, NULL };
        size_t sizes[2];
        clGetProgramInfo(part, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL);
        clGetProgramInfo(part, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL);
        clCreateProgramWithBinary(context, 2, devices, sizes, (const unsigned char *[]){ good, bad }, status, NULL);
        printf("%d %d %d", error, status[0], status[1]);
      }`;
    const result = await runNative({ 'host.c': source }, { device: 'two-gpus' });
    expect(stdoutOf(result)).toMatch(/'f' is declared, but defined nowhere\n-17 0 -42$/);
  });

  test('hangs while it spins for a callback that nobody flushed', async () => {
    expect(await host.run('callback', 'unflushed')).toMatchObject({
      outcome: 'hung',
      findings: expect.arrayContaining([expect.objectContaining({ kind: 'missing-flush' })]),
    });
  });
});

describe('a C++ host', () => {
  const host = program('bindings.cpp', { 'square.cl': read('square.cl') });

  test('keeps its own lines and names through the bindings', async () => {
    const result = await host.run();
    expect([stdoutOf(result), ...errorsOf(result)]).toEqual(['140\n']);
    expect(objectsOf(result)).toEqual(
      expect.arrayContaining(['context', 'queue', 'program', 'output', 'square']),
    );
    expect(commandsOf(result)).toEqual([
      { name: 'squared', ...host.at('launch') },
      { name: 'copied', ...host.at('read') },
    ]);
  });

  test('races inside a standard algorithm on the line that calls it', async () => {
    expect(errors(await host.run('race'))).toMatchObject([
      { kind: 'host-race', message: containing("'squares'"), locations: [host.at('race'), host.at('read')] },
    ]);
  });

  test.for([
    ['cl-error', 'cl::Error (clCreateKernel: CL_INVALID_KERNEL_NAME)'],
    ['throw', 'std::runtime_error (no luck)'],
    ['text', 'a string (plain text)'],
    ['at', 'std::out_of_range (vector)'],
    ['stoi', 'std::invalid_argument (stoi: no conversion)'],
  ])('ends at an exception, with its message and line: %s', async ([name, thrown]) => {
    const { reason } = await host.run(name);
    expect(reason).toEqual({ message: containing(thrown), locations: [host.at(name)] });
    expect(reason?.message).toContain('could not be caught');
  });

  test('is not taken for hung in loops that only seem to change nothing', async () => {
    expect(await host.run('quiet')).toMatchObject({ outcome: 'exited', exitCode: 5 });
  });

  test('is refused a thread', async () => {
    const { reason } = await host.run('thread');
    expect(reason).toEqual({
      message: containing('Threads are not supported'),
      locations: [host.at('thread')],
    });
  });

  test('sleeps in simulated time', async () => {
    expect(stdoutOf(await host.run('chrono'))).toBe('140\n300');
  });

  test('shares a container with its callback under a mutex, and races without it', async () => {
    const locked = await host.run('mailbox');
    expect([stdoutOf(locked), ...errorsOf(locked)]).toEqual(['140\n7']);
    expect(errors(await host.run('peek'))[0]).toMatchObject({ kind: 'host-race', rule: 'CB-3' });
  });
});

describe('the compiled parts of libc and libc++', { timeout: 120_000 }, () => {
  const host = program('library.cpp', { 'elsewhere.c': 'void elsewhere(char *bytes) { bytes[0]++; }' });
  async function verdictOf(...args: string[]) {
    const { program, scenario } = await prepareNative(nativeScenario(host.files, { args }));
    return complete(verify(program!, scenario.settings));
  }
  const CORRECT = { verdict: 'correct', uncovered: [] };
  const uses = 'substr assign prepend find stod print extract character getline sgetn sort modf vprintf';

  test.for(uses.split(' '))('race with a pending transfer only: %s', async (name) => {
    const [race] = errors(await host.run(name, 'transfer'));
    expect([race.kind, race.locations[0]]).toEqual(['host-race', host.at(name)]);
    expect(await verdictOf(name, 'nothing')).toMatchObject(CORRECT);
  });

  test.for(['find', 'journal'])('race with a callback: %s', async (name) => {
    expect(errors(await host.run(name, 'callback'))).toMatchObject([
      { rule: 'CB-3', locations: expect.arrayContaining([host.at(name)]) },
    ]);
  });

  test.for(['swab', 'strlen'])(
    'are named where their effect is unknown and could matter: %s',
    async (name) => {
      for (const meets of ['transfer', 'callback'])
        expect(await verdictOf(name, meets)).toMatchObject({
          verdict: 'no-fault-found',
          uncovered: [containing(`what ${name} does at library.cpp:${host.at(name).line}`)],
        });
      expect(await verdictOf(name, 'nothing')).toMatchObject(CORRECT);
    },
  );

  test.for([
    ['beside', 'transfer'],
    ['elsewhere', 'transfer'],
    ['elsewhere', 'callback'],
    ['print-number', 'callback'],
    ['promise', 'callback'],
    ['once', 'callback'],
  ])('leave a correct program correct: %s, with a %s', async (args) => {
    expect(await verdictOf(...args)).toMatchObject(CORRECT);
  });
});

describe('a build', () => {
  const COURSE = {
    'lab 1/main.c': `#include <stdio.h>
      #include "../shared/greeting.h"
      #include "timer.h"
      #include <version.h>
      int twice(int);
      void main(void) {
        char text[16];
        printf("%s %d %d %d %s", GREETING, twice(SIZE), ticks(), VERSION, fgets(text, 16, fopen("../k.c", "r")));
      }`,
    'lab 1/twice.c': 'int twice(int n) { return 2 * n; }',
    'lab 1/early.c': '#include <stdio.h>\n__attribute__((constructor)) static void early() { printf("> "); }',
    'lab 1/windows_only.c': '#include <windows.h>',
    'lab 2/main.c': 'int main() { return 1; }',
    'lab 2/twice.c': 'int twice(int n) { return 0; }',
    'shared/greeting.h': '#define GREETING "hello"',
    'shared/timer.h': 'int ticks(void);',
    'shared/timer.c': 'int ticks(void) { return 5; }',
    'old/version.h': '#define VERSION 1',
    'third/new/version.h': '#define VERSION 2',
    'k.c': '__kernel void k() {}',
  };
  const COURSE_SETTINGS = { main: 'lab 1/main.c', defines: ['SIZE=21'], includePaths: ['../third/new'] };

  test('finds the sources and headers of one program among several', async () => {
    expect(stdoutOf(await runNative(COURSE, COURSE_SETTINGS))).toBe('> hello 42 5 2 __kernel void k');
  });

  function emptyCache() {
    const entries = new Map<string, Uint8Array>();
    return {
      entries,
      get: async (key: string) => entries.get(key),
      put: async (key: string, bytes: Uint8Array) => void entries.set(key, bytes),
    };
  }

  test('is redone only for the sources that an edit reaches', async () => {
    const cache = emptyCache();
    const files = {
      'main.c': '#include "size.h"\nint other(void);\nint main() { return SIZE + other(); }',
      'other.c': 'int other(void) { return 0; }',
      'size.h': '#define SIZE 1',
      'kernel.c': 'kernel void k() {}',
    };
    async function stepsAfter(edits: Files) {
      const steps: BuildProgress[] = [];
      const scenario = nativeScenario({ ...files, ...edits });
      expect(await buildNativeHost(scenario, { cache, progress: (step) => steps.push(step) })).toHaveProperty(
        'artifact',
      );
      return steps.map((step) => (step.phase === 'compile' ? step.file : step.phase));
    }
    expect(await stepsAfter({})).toEqual(['main.c', 'other.c', 'link']);
    expect(await stepsAfter({ 'kernel.c': 'kernel void edited() {}', 'data.txt': '1' })).toEqual([]);
    expect(await stepsAfter({ 'size.h': '#define SIZE 2' })).toEqual(['main.c', 'link']);
  });

  test('is redone once a missing include is there, whatever kind of file it is', async () => {
    const cache = emptyCache();
    const files = { 'main.c': 'int main() {\n#include "body.txt"\n}' };
    for (const before of [files, { ...files, 'body.txt': new Uint8Array(1) }])
      expect(await buildNativeHost(nativeScenario(before), { cache })).not.toHaveProperty('artifact');
    expect(await buildNativeHost(nativeScenario({ ...files, 'body.txt': '' }), { cache })).toHaveProperty(
      'artifact',
    );
  });

  test('takes a stray NUL in a source or header as clang does', async () => {
    const bytes = (text: string) => new TextEncoder().encode(text);
    const result = await runNative({
      'main.c': bytes('#include <stdio.h>\n#include "a.h"\n\0int main() { puts(A); }'),
      'a.h': bytes('#define A "a"\n\0'),
    });
    expect(stdoutOf(result)).toBe('a\n');
  });

  test('says so when nothing defines main', async () => {
    expect(await runNative({ 'host.c': '' })).toMatchObject({
      outcome: 'build-failed',
      findings: [{ message: "host.c defines no 'main'" }],
    });
  });

  test('reads the includes at the top of a C++ source again only when they change', async () => {
    const cache = emptyCache();
    const source = (size: number, rest: string) =>
      `#define SIZE ${size}\n#include <stdio.h>\n#include "twice.h"\nint a;\n#include "./twice.h"\n${rest}`;
    const main = 'int main() { printf("%d %d", twice(SIZE), __LINE__); }';
    const header = (factor: string) => `#pragma once\nint twice(int n) { return ${factor} * n; }`;
    async function edit(text: string, factor: string) {
      const scenario = nativeScenario({ 'main.cpp': text, 'twice.h': header(factor) });
      const before = new Set(cache.entries.values());
      const result = run(await prepare(scenario, () => buildNativeHost(scenario, { cache })));
      const stored = [...cache.entries.values()].filter((entry) => !before.has(entry));
      return [
        stdoutOf(result) ||
          errors(result)
            .map(({ locations: [{ file, line }] }) => `${file}:${line}`)
            .join(),
        stored.some((entry) => Buffer.from(entry).includes('CPCH')),
      ];
    }
    expect(await edit(source(21, main), '2')).toEqual(['42 6', true]);
    expect(await edit(source(21, `\n${main}`), '2')).toEqual(['42 7', false]);
    expect(await edit(source(21, '\nint main() { return missing; }'), '2')).toEqual(['main.cpp:7', false]);
    expect(await edit(source(21, main), '3')).toEqual(['63 6', true]);
    expect(await edit(source(5, main), '3')).toEqual(['15 6', true]);
    expect(await edit(source(5, main), 'missing')).toEqual(['twice.h:2', false]);
  });

  test("stops a macro bomb at clang's limit of memory, and builds again afterwards", async () => {
    const bomb = `#define D(x) x x\nint main() { ${'D('.repeat(40)}1;${')'.repeat(40)} }`;
    expect(errors(await runNative({ 'host.c': bomb }))).toMatchObject([
      { message: containing('limit of 512 MiB') },
    ]);
    const next = nativeScenario({ 'host.c': 'int main() {}' });
    expect(await buildNativeHost(next, { cache: emptyCache() })).toHaveProperty('artifact');
  });

  test.for([
    ['int main() {\n  return missing;\n}', "undeclared identifier 'missing'"],
    ['\n#include <GL/glut.h>\nint main() {}', 'Graphics are not supported'],
    ['\n#include "../common/util.h"\nint main() {}', "'../common/util.h' is not among the scenario's files"],
    ['\n#include "/etc/passwd"\nint main() {}', "is not among the scenario's files"],
    ['int absent(void);\nint main() { return absent(); }', "'absent' is used, but none of"],
  ])('reports its error on the line: %s', async ([source, message]) => {
    expect(await runNative({ 'host.c': source })).toMatchObject({
      outcome: 'build-failed',
      findings: [
        { kind: 'build-error', message: containing(message), locations: [{ file: 'host.c', line: 2 }] },
      ],
    });
  });

  const CLEAN_HOST = `#include <CL/cl.h>
    #include <stdio.h> // café
    int main() {
      char text[200] = "";
      const char *source = text;
      fread(text, 1, 199, fopen("k.cl", "rb"));
      cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
      puts("é" \\
        "!");
      clBuildProgram(clCreateProgramWithSource(context, 1, &source, NULL, NULL), 0, NULL, NULL, NULL, NULL);
      abort();
    }`;
  const CLEAN_KERNEL = '// déjà\nkernel void k() {\n  nothing = 1;\n}\n';

  test.for<[string, (text: string) => string | Uint8Array]>([
    ['a BOM, CRLF and tabs', (text) => `\uFEFF${text.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`],
    ['Latin-1', (text) => new Uint8Array(Buffer.from(text, 'latin1'))],
  ])('gives the same output and lines for files with %s', async ([, save]) => {
    const result = await runNative({ 'host.c': save(CLEAN_HOST), 'k.cl': save(CLEAN_KERNEL) });
    expect(stdoutOf(result)).toBe('é!\n');
    expect(
      errors(result)
        .map(({ kind, locations: [{ file, line }] }) => `${kind} ${file}:${line}`)
        .sort(),
    ).toEqual(['build-error k.cl:3', 'host-crash host.c:11']);
  });
});

describe('bytes that come from a device undefined (OPEN-10)', () => {
  const records = program('undefined.cpp');
  const cases =
    'far early overwritten memcpy memmove members local by-value returned recursive realloc qsort vector round-trip';

  test.for(cases.split(' '))('may be copied, but not used: %s', { timeout: 120_000 }, async (name) => {
    const clean = await records.run(name);
    expect([errorsOf(clean), stdoutOf(clean)]).toEqual([[], '7']);
    expect(errors(await records.run(name, 'broken'))).toMatchObject([
      { kind: 'uninitialized-read', locations: [records.at(name), {}] },
    ]);
  });
});
