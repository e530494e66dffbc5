import { describe, expect, test } from 'vitest';
import { tryBuild } from '../testing/build.ts';

const MODERN = '-cl-std=CL2.0';
const messages = (source: string, options = '') =>
  tryBuild(source, options).diagnostics.map(({ message }) => message);
const inKernel = (body: string) =>
  `kernel void k(global int *g, constant int *c, global half *h, int i, float f, int4 i4, float4 f4) { ${body} }`;
const ENQUEUE = 'enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1)';

/** Each row is a wrong program, the nearest right one, and the one message that the wrong one gets. */
function rules(rows: string[][], wrap = (text: string) => text, options = '') {
  test.each(rows)('%s', (wrong, right, message) => {
    expect(messages(wrap(wrong), options)).toEqual([message]);
    expect(messages(wrap(right), options)).toEqual([]);
  });
}

describe('in a kernel', () =>
  rules(
    [
      [
        'f4 * 0.5;',
        'f4 * 0.5f;',
        "'*' cannot combine 'float4' and 'double': the scalar ranks above the lanes' type; write constants as 1.0f, or cast it to 'float'",
      ],
      [
        'f4 + i4;',
        'f4 + convert_float4(i4);',
        "'+' cannot combine 'float4' and 'int4'; convert one with convert_float4()",
      ],
      ['f4 = (float4)i4;', 'f4 = (float4)i;', "cannot cast 'int4' to 'float4'; use convert_float4()"],
      [
        'f = f4;',
        'f4 = f;',
        "cannot convert 'float4' to 'float' in this assignment; pick the lanes with a swizzle such as .x",
      ],
      ['(float4)(f, f);', '(float4)(f, f, f4.lo);', "'float4' has 4 lanes, but this gives 2"],
      ['f4.xx = f;', 'f4.yx = f;', "cannot change this: '.xx' names a lane twice"],
      ['f4.lo.z;', 'f4.lo.y;', "'.z' reaches past the 2 lanes of 'float2'"],
      ['&f4.x;', '&f4;', 'the lanes of a vector have no address; copy them to a variable'],
      ['f4++;', 'i4++;', "'++' cannot be applied to 'float4'"],
      [
        'if (i4) return;',
        'if (any(i4)) return;',
        "a condition must be a number or a pointer, not 'int4'; reduce it with any() or all()",
      ],
      [
        'i4 ? 1.0 : 2.0;',
        'i4 ? 1.0f : 2.0f;',
        "the condition 'int4' must have as many lanes as 'double4', each as wide",
      ],
      ['f % 2;', 'i % 2;', "'%' cannot combine 'float' and 'int': it needs integers; for floats use fmod()"],
      [
        'f ? 1 : 2;',
        'f != 0 ? 1 : 2;',
        "the condition of '?:' cannot be 'float' in OpenCL C; compare it with 0",
      ],
      [
        'int *p = g;',
        'global int *p = g;',
        "cannot convert 'global int *' to 'private int *' in this initializer: the address spaces differ; declare the pointer 'global'",
      ],
      [
        '(local int *)g;',
        '(global float *)g;',
        "cannot cast 'global int *' to 'local int *': a cast cannot change the address space",
      ],
      [
        'global float *p = g;',
        'global void *p = g;',
        "converting 'global int *' to 'global float *' in this initializer changes the type pointed to",
      ],
      [
        'g = i;',
        'g = 0;',
        "converting 'int' to 'global int *' in this assignment mixes a pointer and an integer; is a '*' or '&' missing?",
      ],
      ['c[0] = 1;', 'g[0] = 1;', 'cannot change this: constant memory is read-only'],
      ['const int n = 1; n++;', 'int n = 1; n++;', "cannot change 'n': it is const"],
      [
        'int a[i];',
        'const int n = 4; int a[n];',
        "an array's size must be a constant; define it with #define or -D, or pass a local pointer as an argument",
      ],
      ['int a[2] = { 1, 2, 3 };', 'int a[] = { 1, 2, 3 };', "'int[2]' has no room for this value"],
      ['int a[2] = { [2] = 1 };', 'int a[2] = { [1] = 1 };', "index 2 lies outside 'int[2]'"],
      [
        'local int n = 0;',
        'local int n;',
        'a variable in local memory cannot have an initializer; assign it, then use a barrier',
      ],
      [
        '{ local int n; }',
        '{ local int *p; }',
        "the local variable 'n' must be declared in the kernel's outermost scope",
      ],
      [
        'global int n;',
        'private int n;',
        "a variable inside a function cannot be 'global'; pass a buffer, or declare a pointer",
      ],
      [
        'f = h[0];',
        'f = vload_half(0, h);',
        "arithmetic on 'half' (cl_khr_fp16) is not supported; compute in 'float', with vload_half and vstore_half",
      ],
      ['f = 1f;', 'f = 1.f;', "'1f' is not a valid number; write 1.0f"],
      ['i = 08;', 'i = 010;', "'08' starts with 0, so it is octal and cannot have the digit 8 or 9"],
      [
        'f = float(i);',
        'f = (float)(i);',
        'a type cannot be called; to convert or build a value, write (float)(...)',
      ],
      ['flaot x = 1; x++;', 'float x = 1; x++;', "'flaot' is not a type; did you mean 'float'?"],
      ['cl_uint x;', 'uint x;', "'cl_uint' is not a type; that is the host's name for 'uint'"],
      ['int local = 1;', 'int locale = 1;', "'local' is a keyword of OpenCL C, so it cannot be a name"],
      [
        'int count; cuont++; cuont--;',
        'int count; count++;',
        "'cuont' is not declared; did you mean 'count'?",
      ],
      [
        'get_globl_id(0);',
        'get_global_id(0);',
        "function 'get_globl_id' is not declared; did you mean 'get_global_id'?",
      ],
      ['int i;', '{ int i; }', "'i' is already declared on line 1"],
      [
        'struct P { int left; } p; p.lfet;',
        'struct P { int left; } p; p.left;',
        "'struct P' has no member 'lfet'; did you mean 'left'?",
      ],
      [
        'struct P { int x; } *p; p.x;',
        'struct P { int x; } *p; p->x;',
        "'private struct P *' is a pointer; write '->x'",
      ],
      [
        'struct P { const int x; } a, b; a = b;',
        'struct P { int x; } a, b; a = b;',
        "cannot change 'a': it has a const member",
      ],
      [
        'switch (i) { case 1: case 2 - 1:; }',
        'switch (i) { case 1: case 2:; }',
        "'case 1' is already on line 1",
      ],
      [
        'switch (i) { default: continue; }',
        'switch (i) { default: break; }',
        "this 'continue' is in no loop",
      ],
      ['goto end;', 'goto end; end:;', "this function has no label 'end'"],
      ['return 1;', 'return;', "'k' returns void, so 'return' takes no value"],
      [
        'if (i = 1) return;',
        'if ((i = 1)) return;',
        "this condition assigns; write '==' to compare, or add parentheses",
      ],
      ['printf("%d %d", i);', 'printf("%d%%", i);', "the format asks for 2 values, but 'printf' is given 1"],
      ['printf("%d", f);', 'printf("%5.2f", f);', "'%d' is undefined for 'float'; use '%f'"],
      ['printf("%f", i);', 'printf("%c %s", i, "a");', "'%f' is undefined for 'int'; use '%d'"],
      ['printf("%d", 1UL);', 'printf("%lx %zu", 1UL, sizeof i);', "'%d' is undefined for 'ulong'; use '%lu'"],
      ['printf("%v4f", f4);', 'printf("%v4hlf", f4);', "'%v4f' is undefined for 'float4'; use '%v4hlf'"],
      ['printf("%*d", i, i);', 'printf("%3d", i);', "OpenCL C's 'printf' has no conversion '%*d'"],
      ['printf(“a”);', 'printf("a");', "'“' (U+201C) is a typographic character; retype it in plain ASCII"],
      [
        'i = ({ 1; });',
        'i = (1);',
        'statement expressions, ({ ... }), are GNU C, and not supported; use a function',
      ],
      [
        '_Static_assert(sizeof(int3) == 12, "packed");',
        '_Static_assert(sizeof(int3) == 16, "padded");',
        'this static assertion fails: packed',
      ],
    ],
    inKernel,
  ));

describe('at program scope', () =>
  rules([
    [
      'sampler_t f(sampler_t s) { return s; }',
      'void f(sampler_t s) {}',
      "a function cannot return 'sampler_t'",
    ],
    [
      'kernel int k() { return 0; }',
      'int f() { return 0; }',
      'a kernel must return void; write its result to a buffer',
    ],
    [
      'kernel void k(float *p) {}',
      'kernel void k(global float *p) {}',
      "a kernel's pointer must say where it points: write 'global', 'local' or 'constant' before its type",
    ],
    [
      'kernel void k(global float p) {}',
      'kernel void k(float p) {}',
      "a parameter is private, so it cannot be 'global'; is a '*' missing?",
    ],
    [
      'kernel void k(size_t n) {}',
      'void f(size_t n) {}',
      "a kernel cannot take 'size_t' or its kin: the host cannot know its layout",
    ],
    [
      'struct S { bool b; }; kernel void k(struct S s) {}',
      'struct S { bool b; }; kernel void k(global struct S *s) {}',
      "a kernel cannot take 'bool', which 'struct S' holds: the host cannot know its layout",
    ],
    [
      'kernel void k(read_only global int *p) {}',
      'kernel void k(read_only image2d_t p) {}',
      "'read_only' applies only to images; for a buffer use 'const' or nothing",
    ],
    [
      '__kernal void k() {}',
      '__kernel void k() {}',
      "'__kernal' is no keyword or type; did you mean '__kernel'?",
    ],
    [
      'kernel __attribute__((reqd_work_group_size(8))) void k() {}',
      'kernel __attribute__((reqd_work_group_size(8, 1, 1))) void k() {}',
      "'reqd_work_group_size' takes three sizes of 1 or more, as in reqd_work_group_size(64, 1, 1)",
    ],
    [
      'const float PI = 3.14f;',
      'constant float PI = 3.14f;',
      "'PI' is at program scope, so it must be 'constant'; a global one needs -cl-std=CL2.0",
    ],
    [
      'constant int n = get_work_dim();',
      'constant int m = 2, n = m + 1;',
      "'n' is set before any kernel runs, so its initializer must be a constant",
    ],
    [
      'void f() { local int n; }',
      'void f(local int *n) {}',
      "only a kernel can declare the local variable 'n'; pass a pointer to it",
    ],
    [
      'int f(int n) { return f(n); } kernel void k() { f(1); }',
      'int f(int n) { return n; } kernel void k() { f(1); }',
      'OpenCL C does not allow recursion (f -> f); use a loop',
    ],
    [
      'void f(); kernel void k() { f(); }',
      'void f(); kernel void k() { f(); } void f() {}',
      "'f' is declared, but defined nowhere",
    ],
    [
      'kernel void k() { f(); } void f() {}',
      'void f() {} kernel void k() { f(); }',
      "'f' is defined on line 1; move it up, or declare it above",
    ],
    [
      'void f(int a); void f(float a) {}',
      'void f(int a); void f(int b) {}',
      "'f' is 'void (float)' here, but 'void (int)' on line 1",
    ],
    [
      'void f(int a) {} kernel void k() { f(); }',
      'void f(int a) {} kernel void k() { f(1.5f); }',
      "'f' takes 1 argument, not 0",
    ],
    [
      'void k() {} kernel void k();',
      'kernel void k(); void k() {}',
      "'k' is defined without 'kernel' on line 1",
    ],
    ['int f() {}', 'void f() {}', "'f' should return 'int', but has no 'return'"],
    ['void f(int n, ...);', 'void f(int n);', 'OpenCL C has no variadic functions or blocks'],
    ['void (*p)(void);', 'void (p)(void);', 'OpenCL C has no pointers to functions'],
    ['struct S { int a : 1; };', 'struct S { int a; };', 'OpenCL C has no bit-fields; use masks and shifts'],
    [
      'struct S { int a; }; S f();',
      'struct S { int a; }; struct S f();',
      "'S' is not a type; write 'struct S'",
    ],
    [
      'struct S { int a; } kernel void k() {}',
      'struct S { int a; }; kernel void k() {}',
      "expected ';' after the declaration, but found 'kernel'",
    ],
    [
      'typedef long size_t;',
      'typedef unsigned int uint;',
      "the type 'size_t' is already defined by OpenCL C, as 'uint'",
    ],
    [
      'kernel void k(image2d_depth_t image) {}',
      'kernel void k(image2d_t image) {}',
      "depth and multisample images are not supported, so there is no 'image2d_depth_t'",
    ],
    [
      'kernel void k(read_only pipe int p) {}',
      'kernel void k(int pipe) {}',
      'pipes are not supported; pass the data in a buffer',
    ],
  ]));

describe('in a kernel of OpenCL C 2.0', () =>
  rules(
    [
      [
        '__attribute__((opencl_unroll_hint(i))) while (i);',
        '__attribute__((opencl_unroll_hint(2))) while (i);',
        'an unroll factor must be a constant',
      ],
      [
        '__attribute__((opencl_unroll_hint(0))) while (i);',
        '__attribute__((opencl_unroll_hint(1))) while (i);',
        'an unroll factor must be 1 or more',
      ],
      [
        '__attribute__((opencl_unroll_hint)) if (i) i++;',
        '__attribute__((opencl_unroll_hint)) for (;i;) i++;',
        "'opencl_unroll_hint' must stand right before a loop",
      ],
      [
        'int *p = c;',
        'int *p = g;',
        "cannot convert 'constant int *' to 'int *' in this initializer: the address spaces differ; declare the pointer 'constant'",
      ],
      [
        'int *p = g; g = p;',
        'int *p = g; g = to_global(p);',
        "cannot convert 'int *' to 'global int *' in this assignment: the address spaces differ; cast it, or use to_global()",
      ],
      [
        'local atomic_int a; a++;',
        'local atomic_int a; atomic_fetch_add(&a, 1);',
        "cannot change 'a': it is atomic; use atomic_store, atomic_fetch_add and the like",
      ],
      [
        'atomic_int a = 0;',
        'static global atomic_int a = ATOMIC_VAR_INIT(0);',
        'only a global atomic can have an initializer; call atomic_init',
      ],
      [
        '^{ i = 1; }();',
        '^{ *g = i; }();',
        "cannot change 'i': a block has only a constant copy of 'i' (DEV-16)",
      ],
      [
        '__block int n;',
        'int n;',
        "OpenCL C has no '__block' variables: a block gets a constant copy of what it captures (DEV-17)",
      ],
      [
        'void (^b)(void) = ^{}; b = ^{};',
        'void (^b)(void) = ^{}; b();',
        'a block variable cannot be assigned again (DEV-17)',
      ],
      [
        'void (^b)(void);',
        'int (^b)(int) = ^(int x) { return x; };',
        "the block variable 'b' must be given its block at once (DEV-17)",
      ],
      [
        'void (^a)(void) = ^{}; ^{ a(); }();',
        'void (^a)(void) = ^{}; void (^b)(void) = a; b();',
        "a block cannot capture the block variable 'a'; declare it at program scope (DEV-17)",
      ],
      [
        `int a[2]; ${ENQUEUE}, ^{ *g = a[0]; });`,
        'int a[2]; ^{ *g = a[0]; }();',
        "this block uses 'a', but a child kernel cannot reach its parent's private memory; wrap the array in a struct to copy it, or use a global buffer (DEV-17)",
      ],
      [
        `local int *p; ${ENQUEUE}, ^{ *p = 1; });`,
        `global int *p; ${ENQUEUE}, ^{ *p = 1; });`,
        "this block uses 'p', but a child kernel cannot reach its parent's local memory; use a global buffer (DEV-17)",
      ],
      [
        `${ENQUEUE}, ^{ return 1; });`,
        `${ENQUEUE}, ^{ return; });`,
        "an enqueued block must return void, not 'int' (DEV-18)",
      ],
      [
        `${ENQUEUE}, ^(local int *p) {}, 4u);`,
        `${ENQUEUE}, ^(local void *p) {}, 4u);`,
        "an enqueued block's parameters must be 'local void *', not 'local int *' (DEV-18)",
      ],
      [
        `${ENQUEUE}, ^(local void *p) {});`,
        `${ENQUEUE}, 0, NULL, NULL, ^(local void *p) {}, 4u);`,
        'the block takes 1 local pointer, so 1 size in bytes must follow it, not 0 (DEV-18)',
      ],
      [
        'enqueue_kernel(get_default_queue(), ndrange_1D(1), ^{});',
        'get_kernel_work_group_size(^{});',
        "'enqueue_kernel' takes (queue, flags, ndrange, block), or (queue, flags, ndrange, count, wait list, event, block)",
      ],
    ],
    inKernel,
    MODERN,
  ));

test.each([
  ['queue_t q;', "the type 'queue_t'"],
  [`${ENQUEUE}, ^{});`, "'enqueue_kernel'"],
  ['void (^b)(void) = ^{};', 'a block'],
  ['i = CLK_SUCCESS;', "'CLK_SUCCESS'"],
  ['static global int n;', 'a static variable inside a function'],
])('DEV-1: %s says how to get OpenCL C 2.0, and nothing else', (body, feature) => {
  expect(messages(inKernel(`${body} work_group_barrier(0);`))).toEqual([
    `${feature} needs OpenCL C 2.0, but programs are built as 1.2 unless the options say -cl-std=CL2.0 (DEV-1)`,
  ]);
  expect(messages(inKernel(body), MODERN)).toEqual([]);
  expect(messages(inKernel(body), '-cl-std=CL3.0')).toEqual([]);
});
