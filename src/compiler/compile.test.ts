import { describe, expect, test } from 'vitest';
import { checkLinkOptions, compile, formatDiagnostic, link } from './compile.ts';
import { BOMB_FILES, BOMBS } from './testing/bombs.ts';
import { build, sourceOf, tryBuild } from './testing/build.ts';
import { generate, mutate, SAMPLES, seeded } from './testing/programs.ts';

const MODERN = '-cl-std=CL2.0';
const log = (source: string, options = '', files = {}) =>
  tryBuild(source, options, files).diagnostics.map(formatDiagnostic);
const compileText = (text: string, options = '', file?: string) =>
  compile(sourceOf(text, file), options, () => undefined);

describe('diagnostics', () => {
  const FAULTY = `// Größe: naïve 注释
#define AT(i) data[i] \\
  .x
kernel void k(global int *data) {
\tint a = 1
\tint b = (a + ;
\tb = missing + a;
\tAT(b) = missing;
\tAT(a) = 2;
\tif (a) { break; }
}`;

  test('several mistakes are reported at once, each once, in order', () => {
    expect(log(FAULTY)).toEqual([
      "kernel.cl:5:11: error: expected ';' after the declaration",
      "kernel.cl:6:15: error: expected an expression, but found ';'",
      "kernel.cl:7:6: error: 'missing' is not declared",
      "kernel.cl:9:2: error: 'x' is asked of 'int', which has no members (in the expansion of macro 'AT')",
      "kernel.cl:10:11: error: this 'break' is in no loop or 'switch'",
    ]);
  });

  test.each([
    ['CRLF', FAULTY.replaceAll('\n', '\r\n')],
    ['lone CR', FAULTY.replaceAll('\n', '\r')],
    ['a BOM', `\ufeff${FAULTY}`],
    ['a space after the backslash', FAULTY.replace('\\\n', '\\ \n')],
    ['a final NUL', `${FAULTY}\0`],
  ])('%s changes nothing', (_, source) => expect(log(source)).toEqual(log(FAULTY)));

  test('a mistake in an include is located there', () => {
    expect(log('#include "a.h"', '', { 'a.h': '\nconstant int n = m;' })).toEqual([
      "a.h:2:18: error: 'm' is not declared",
    ]);
  });

  test("a kernel in a string literal is located in the host's file", () => {
    const locate = (line: number, column: number) => ({
      file: 'host.c',
      line: line + 20,
      column: column + 5,
    });
    const { diagnostics } = compile({ text: 'void f() {\nx; }', locate }, '', () => undefined);
    expect(diagnostics.map(({ location }) => location)).toEqual([{ file: 'host.c', line: 22, column: 6 }]);
  });

  test('a missing brace gives one error', () => {
    expect(log('void f() {\n  if (1) {\n}\nkernel void k() { f(); }')).toEqual([
      "kernel.cl:4:13: error: 'k' is defined inside another function; is a '}' missing above?",
    ]);
  });

  test('the build stops after twenty errors', () => {
    expect(log(`void f() {\n${'break;\n'.repeat(50)}}`)).toHaveLength(20);
  });
});

describe('options', () => {
  test('-w hides a warning, and -Werror fails on it', () => {
    const source = '#warning soon';
    expect(tryBuild(source)).toMatchObject({
      program: { kernels: [] },
      diagnostics: [{ severity: 'warning' }],
    });
    expect(log(source, '-w -Werror')).toEqual([]);
    expect(tryBuild(source, '-Werror')).toMatchObject({
      program: null,
      diagnostics: [{ severity: 'error' }],
    });
  });

  test('-cl-single-precision-constant makes 0.5 a float', () => {
    expect(log('float4 f(float4 v) { return v * 0.5; }', '-cl-single-precision-constant')).toEqual([]);
  });

  test.each([
    ['-cl-mad-enabel', "'-cl-mad-enabel' is not a standard OpenCL option; did you mean '-cl-mad-enable'?"],
    ['-cl-std=CLC++', "'-cl-std=CLC++' is not supported; choose CL1.0, CL1.1, CL1.2, CL2.0, CL3.0"],
    ['-D', '-D needs a macro name, as in -D SIZE=64'],
    ['-I', '-I needs a folder, as in -I include'],
  ])('%s is an invalid option, not a build error', (options, invalidOptions) => {
    expect(compileText('', options)).toEqual({ unit: null, diagnostics: [], invalidOptions });
  });

  test('linking has its own', () => {
    expect(checkLinkOptions('-create-library -enable-link-options')).toEqual({
      invalidOptions: null,
      createLibrary: true,
    });
    expect(checkLinkOptions('-enable-link-options').invalidOptions).toBe(
      '-enable-link-options needs -create-library',
    );
  });
});

describe('kernels', () => {
  test('describe their parameters as clGetKernelArgInfo does', () => {
    const [kernel] = build(`typedef struct { int a; float4 b; } Pair;
      kernel __attribute__((reqd_work_group_size(4, 2 * 1, 1), vec_type_hint(float4)))
      void k(global const unsigned int *restrict in, local float4 scratch[], Pair pair, short3 v, write_only image2d_t out) {
        local char flag; local int4 sums[2];
      }`).kernels;
    expect(kernel).toMatchObject({
      requiredGroupSize: [4, 2, 1],
      attributes: 'reqd_work_group_size(4,2,1) vec_type_hint(float4)',
      localBytes: 48,
      uniformGroups: true,
      parameters: [
        { kind: 'pointer', addressSpace: 'global', typeName: 'uint*', qualifiers: ['const', 'restrict'] },
        { kind: 'pointer', addressSpace: 'local', typeName: 'float4*', name: 'scratch' },
        { kind: 'value', size: 32, typeName: 'Pair' },
        { kind: 'value', size: 8, scalar: 'short', lanes: 3 },
        { kind: 'image', access: 'write_only', typeName: 'image2d_t' },
      ],
    });
  });

  const enqueue = (flags: string) =>
    `enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_${flags}, ndrange_1D(1), ^{ get_local_id(0); })`;
  test.each([
    ['get_global_id(0)', false],
    ['get_local_size(0)', true],
    ['barrier(CLK_GLOBAL_MEM_FENCE)', true],
    ['atomic_load_explicit(a, memory_order_relaxed, memory_scope_device)', false],
    ['atomic_load_explicit(a, memory_order_relaxed, memory_scope_work_group)', true],
    [enqueue('WAIT_KERNEL'), false],
    [enqueue('WAIT_WORK_GROUP'), true],
    ['sizeof(get_local_id(0))', false],
  ])('OPEN-15: whether a callee with %s notices the group size', (call, notices) => {
    const source = `void f(global atomic_int *a) { ${call}; } kernel void k(global atomic_int *a) { f(a); }`;
    expect(build(source, MODERN).kernels[0].noticesGroupSize).toBe(notices);
  });

  test('a block that enqueues itself is an entry point, and no recursion', () => {
    const again = 'enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), again);';
    const program = build(
      `void (^again)(void) = ^{ barrier(0); ${again} }; kernel void k() { ${again} }`,
      `${MODERN} -g`,
    );
    const found = program.entryPoints.map((entry) => [
      entry.info.name,
      program.functions.get(entry.function),
    ]);
    expect(found).toMatchObject([
      ['k', { meets: false, enqueues: true }],
      ['again', { meets: true, enqueues: true }],
    ]);
    expect(program.debug).toBe(true);
  });
});

describe('linking', () => {
  const unit = (text: string, file: string) => compileText(text, '', file).unit!;
  const header =
    'typedef struct { int n; } S; int f(S s); extern constant int T[]; static int own(void) { return 1; } inline int g() { return 2; }\n';
  const main = unit(
    `${header}kernel void k(global int *p) { *p = f((S){ T[1] }) + own() + g(); }`,
    'main.cl',
  );
  const helper = unit(
    `${header}constant int T[2] = { 1, 2 }; int f(S s) { return own() + g(); }`,
    'helper.cl',
  );
  const errors = (...units: (typeof main)[]) => link(units).diagnostics.map(formatDiagnostic);

  test('joins functions and variables by name, keeps static ones apart, and leaves the units reusable', () => {
    for (const units of [
      [main, helper],
      [helper, main],
    ]) {
      const { functions, statics } = link(units).program!;
      expect([...functions.keys()].map(({ name }) => name).sort()).toEqual([
        'f',
        'g',
        'g',
        'k',
        'own',
        'own',
      ]);
      expect(statics.map(({ data }) => [...new Int32Array(data!.bytes.buffer)])).toEqual([[1, 2]]);
    }
    expect(errors(main)).toEqual([
      "main.cl:2:37: error: 'f' is declared, but defined nowhere",
      "main.cl:2:44: error: 'T' is declared, but defined nowhere",
    ]);
  });

  test('refuses a second definition, and a declaration of another type', () => {
    expect(errors(unit('void f() {}', 'a.cl'), unit('void f() {}', 'b.cl'))).toEqual([
      "b.cl:1:6: error: 'f' is already defined on line 1 of a.cl",
    ]);
    expect(errors(unit('void f() {}', 'a.cl'), unit('int f();', 'b.cl'))).toEqual([
      "b.cl:1:5: error: 'f' is 'int (void)' here, but 'void (void)' on line 1 of a.cl",
    ]);
  });
});

describe('hostile sources', { timeout: 60_000 }, () => {
  test.each(Object.entries(BOMBS))('%s: refused by a limit', (_, [source, refusal]) => {
    expect(log(source, MODERN, BOMB_FILES)[0]).toContain(refusal);
  });

  test('the samples that are mutated build without a message', () => {
    for (const sample of SAMPLES) expect(log(sample, MODERN)).toEqual([]);
  });

  test('a mutated or generated source gives a program or a located error, never an exception', () => {
    let built = 0;
    for (let seed = 0; seed < 2000; seed++) {
      const random = seeded(seed);
      const source = seed % 3 ? mutate(random, 1 + random(4)) : generate(random);
      const { program, diagnostics } = tryBuild(source, seed % 10 ? MODERN : '');
      const errors = diagnostics.filter(({ severity }) => severity === 'error');
      expect(errors.length === 0, source).toBe(program !== null);
      for (const { location } of diagnostics) {
        expect(location.column, source).toBeLessThanOrEqual(source.split('\n')[location.line - 1].length + 1);
      }
      if (program) built++;
    }
    expect(built).toBeGreaterThan(100);
  });
});
