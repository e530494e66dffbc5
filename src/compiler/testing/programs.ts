// Seeded programs for the front end: generated ones that ignore types, so that many are wrong, and mutated ones.

export type Random = (below: number) => number;

export function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor(((Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32) * below);
  };
}

const list = (text: string): string[] => text.trim().split(/\s*;\s*/);
const words = (text: string): string[] => text.trim().split(/\s+/);

const PRELUDE = `typedef struct { int n; float4 v; short a[2]; } S; typedef union { int n; float f; } U; enum E { A, B = 4 };
int twice(int x) { return 2 * x; } void put(global int *p) { *p = 1; }`;
const PARAMETERS = `global int *gp, const global float *cp, local int *lp, constant int *kp, global void *vp,
global half *hp, global S *sp, read_only image2d_t image, sampler_t sampler`;
const VARIABLES = `bool b; char c; uchar uc; short s; int i; uint u; long l; ulong ul; float f; double d; enum E e;
const int k = 3; char4 c4; short2 s2; int2 i2; int3 i3; int4 i4; uint4 u4; long2 l2; float2 f2; float4 f4; double2 d2;
int a[4]; int m[2][2]; int *p; S st; U un; event_t event;`;

const ATOMS =
  words(`b c uc s i i i u l ul f f d e k c4 s2 i2 i3 i4 i4 u4 l2 f2 f4 f4 d2 a m p st un event gp gp cp lp
  kp vp hp sp image sampler 0 1 2 3u 4L 1.5f 2.0 'x' true A B NULL "text" INT_MAX M_PI_F`);
const FAMILIES = [
  'b c uc s i u l ul f d e k 0 1 3u 1.5f 2.0 true',
  'c s i u l f 1 1.5f c4 i4 i4 u4 f4 f4',
  's i l f d 1 2.0 s2 i2 l2 f2 d2',
  'i u 0 1 NULL a m p gp gp cp lp kp vp sp',
].map(words);
const TYPES =
  list(`void; bool; char; unsigned char; short int; int; int; uint; long; float; double; half; size_t; int2;
  int4; uint4; float2; float4; char4; S; U; enum E; int *; global int *; local int *; constant int *; global void *;
  const global float *; sampler_t; event_t; image2d_t; struct Unknown; signed; long double; unsigned float`);
const QUALIFIERS = words(
  'const volatile global local constant private static extern restrict read_only typedef inline',
);
const BINARY = words('+ - * / % & | ^ << >> == != < >= && || , = = += -= *= %= <<= &=');
const MEMBERS = words(
  '.x .y .w .xy .xx .xyz .wzyx .s0 .s13 .s7 .lo .hi .even .odd .xs0 .n .v .a .f ->n ->v ->x',
);
const CALLS = Object.entries({
  1: 'twice put sqrt abs any length as_int as_float2 convert_int4 convert_float isnan atomic_inc barrier get_global_id',
  2: 'max fmin dot pow vload4 vload_half atomic_add rotate fract upsample shuffle step',
  3: 'clamp mad select mix vstore2 read_imagef bitselect',
}).flatMap(([count, names]) => words(names).map((name) => ({ name, count: Number(count) })));

/** A kernel around one random statement, or beside one random declaration. */
export function generate(random: Random): string {
  const pick = <T>(choices: T[]): T => choices[random(choices.length)];
  const some = (count: number, make: () => string): string => Array.from({ length: count }, make).join(', ');
  // Operands of one family fit together far more often than any two.
  const atoms = pick([ATOMS, ...FAMILIES]);
  const expression = (depth: number): string => {
    const inner = (): string => (depth === 0 || random(4) > 0 ? pick(atoms) : `(${expression(depth - 1)})`);
    const { name, count } = pick(CALLS);
    return pick([
      inner,
      () => `${inner()} ${pick(BINARY)} ${inner()}`,
      () => `${inner()} ${pick(BINARY)} ${inner()}`,
      () => `${pick(words('- + ~ ! * & ++ -- sizeof vec_step'))}(${inner()})`,
      () => `${inner()} ? ${inner()} : ${inner()}`,
      () => `(${pick(TYPES)})${inner()}`,
      () => `(${pick(words('int2 int4 float2 float4'))})(${some(1 + random(4), inner)})`,
      () => `(${pick(TYPES)})${braces(0)}`,
      () => `${inner()}[${inner()}]`,
      () => `(${inner()})${pick(MEMBERS)}`,
      () => `${name}(${some(count, inner)})`,
    ])();
  };
  const braces = (depth: number): string => {
    const item = (): string =>
      pick(['', '', '', '', '', '[1] = ', '.n = ', '.a[1] = ']) +
      (depth > 0 && random(4) === 0 ? braces(depth - 1) : pick(random(2) ? ['1', '2.0f'] : ATOMS));
    return `{${some(random(5), item)}}`;
  };
  const declarator = (): string =>
    pick(
      list(
        'x; x; x; x; *x; *const x; *global x; x[2]; x[]; x[k]; x[i]; x[2][2]; (*x)[2]; **x; x(int); (*x)(void)',
      ),
    );
  const typed = (): string => `${random(2) ? pick(QUALIFIERS) : ''} ${pick(TYPES)} ${declarator()}`;
  const declaration = (): string =>
    `${typed()}${pick(['', '', ' = 1', ` = ${expression(0)}`, ` = ${braces(1)}`])};`;
  const statement = pick([
    ...Array<() => string>(6).fill(() => `${expression(2)};`),
    declaration,
    declaration,
    () => `{ ${declaration()} }`,
    () => `${pick(['if', 'while', 'switch'])} (${expression(1)}) {}`,
    () => `switch (i) { case ${expression(0)}: case 3: break; }`,
    () => `return ${expression(0)};`,
    null,
    null,
    null,
  ]);
  const external = pick([
    declaration,
    () => `kernel void other(${typed()}) {}`,
    () => `void other(${typed()}) {}`,
    () => `struct T { ${typed()}; }; kernel void other(struct T t) {}`,
  ]);
  return `${PRELUDE}\n${statement ? '' : external()}\nkernel void test(${PARAMETERS}) {\n${VARIABLES}\n${statement?.() ?? ''}\n}\n`;
}

/** Between them they use the whole grammar. They are built as OpenCL C 2.0. */
export const SAMPLES = [
  `#define SQUARE(x) ((x) * (x))
#define NAME(a, b) a ## b
#if defined(cl_khr_fp64) && __OPENCL_C_VERSION__ >= 120
typedef double real;
#else
typedef float real;
#endif
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void NAME(su, m)(global const real *restrict in, global real *out) {
  local real part[8];
  size_t id = get_local_id(0);
  part[id] = SQUARE(in[get_global_id(0)]);
  for (uint step = 4; step > 0; step >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < step) part[id] += part[id + step]; else continue;
  }
  if (!id) out[get_group_id(0)] = part[0];
}`,
  `typedef struct __attribute__((packed)) Cell { char tag; union { int n; float f; }; float2 at[2]; } Cell;
enum Mode { FAST = 1, SLOW, LAST = SLOW << 2 };
constant Cell CELLS[] = { { 'a', { 1 }, { (float2)(0.5f, 1.0f) } }, [2].f = 2.0f };
static inline int pick(enum Mode mode, const Cell *cell) {
  switch (mode) { case FAST: return cell->n; case SLOW: break; default: goto last; }
  do { mode++; } while (mode < LAST);
last:
  return mode ? sizeof(Cell) : -1;
}
kernel void cells(global float4 *out, int count) {
  Cell cell = CELLS[count % 3];
  float4 v = (float4)(cell.at[0], 1.0f, count).wzyx;
  v.xy = v.z > 0.0f ? v.hi : -v.lo;
  out[pick(FAST, &cell)] = clamp(v, 0.0f, 1.0f) * convert_float4((int4)(2) << 1);
  printf("%d\\n", count);
}`,
  `global atomic_int ticket = ATOMIC_VAR_INIT(0);
const sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
kernel void parent(global int *data, read_only image2d_t image, queue_t queue) {
  int mine = atomic_fetch_add_explicit(&ticket, 1, memory_order_relaxed, memory_scope_device);
  int (^scaled)(int) = ^(int x) { return x * mine; };
  clk_event_t done;
  data[mine] = scaled(read_imagei(image, NEAREST, (int2)(mine, 0)).x);
  void (^child)(local void *) = ^(local void *scratch) { data[get_global_id(0)] += mine; };
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4), 0, NULL, &done, child, 16u);
  if (enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 1, &done, NULL, ^{ *to_global(data) = 0; }) != CLK_SUCCESS) return;
  release_event(done);
}`,
];

const pieces = (text: string): string[] => text.match(/\s*(?:"[^"\n]*"|[\w.]+|[-+<>=!&|#]{2}|\S)/g) ?? [];
const SPARE_PIECES = SAMPLES.flatMap(pieces).concat(
  words(`\\ ' " /* // @ é ... # 0x 1e __block pipe half ^ : { }`),
);

/** Deletes, repeats, swaps or replaces `edits` tokens of a sample. */
export function mutate(random: Random, edits: number): string {
  const tokens = pieces(SAMPLES[random(SAMPLES.length)]);
  for (let edit = 0; edit < edits; edit++) {
    const [at, other] = [random(tokens.length), random(tokens.length)];
    const spare = ` ${SPARE_PIECES[random(SPARE_PIECES.length)].trim()} `;
    const kind = random(5);
    if (kind === 0) tokens.splice(at, 1);
    else if (kind === 1) tokens.splice(at, 0, spare);
    else if (kind === 2) tokens[at] = spare;
    else if (kind === 3) tokens.splice(at, 0, tokens[at]);
    else [tokens[at], tokens[other]] = [tokens[other], tokens[at]];
  }
  return `${tokens.join('')}\n`;
}
