import { expect, test } from 'vitest';
import { expand } from '../../spec/builtins/family.ts';
import { builtinNames, familiesOf } from '../../spec/builtins/functions.ts';
import { build } from '../testing/build.ts';
import { FLOAT, INT, pointerTo, typeName } from '../types.ts';
import { parameterType } from './ranking.ts';
import { isBuiltin, resolveBuiltin } from './resolve.ts';

function resolve(call, version = 120) {
  const [name, ...spellings] = call.split(/[(),] ?/).filter(Boolean);
  const types = spellings.map((spelling) =>
    spelling.startsWith('constant') ? pointerTo(FLOAT, 'constant') : parameterType(spelling, INT),
  );
  const resolution = resolveBuiltin(name, types, version);
  return resolution.error ?? `${typeName(resolution.result)} ${resolution.key}`;
}

test.each([
  ['pow(float, int)', 'float pow(float, float)'],
  ['max(float4, int)', 'float4 max(float4, float)'],
  ['pow(float4, float)', 'float4 pow(float4, float4)'],
  ['min(char, int)', /ambiguous/],
  ['mul24(short, short)', 'int mul24(int, int)'],
  ['abs(char2)', 'uchar2 abs(char2)'],
  ['isnan(double)', 'int isnan(double)'],
  ['isnan(double2)', 'long2 isnan(double2)'],
  ['upsample(short, ushort)', 'int upsample(short, ushort)'],
  ['vload4(int, constant float *)', 'float4 vload4(uint, constant const float *)'],
  ['vstore4(float4, int, global float4 *)', 'void vstore4(float4, uint, global float *)'],
  ['atomic_add(local uint *, int)', 'uint atomic_add(local volatile uint *, uint)'],
  ['as_int(char3)', 'int as_int(char3)'],
])('%s resolves as in clang', (call, expected) => {
  expect(resolve(call)).toMatch(expected);
});

test.each([
  [
    'sqrt(int)',
    "call to 'sqrt' is ambiguous: sqrt(int) could mean sqrt(float) or sqrt(double); cast the arguments to one of them",
  ],
  ['max(float, double)', 'ambiguous'],
  ['min(int, uint)', 'ambiguous'],
  ['sin(int4)', "no matching function for call to 'sin(int4)': it takes (gentype x)"],
  ['vstore4(float4, int, constant float *)', 'no matching function'],
  ['atomic_inc(int *)', 'no matching function'],
  ['write_imagef(read_only image2d_t, int2, float4)', 'no matching function'],
  ['convert_int4(float2)', 'no matching function'],
  ['as_int(short)', 'invalid reinterpretation'],
  ['clamp(int, int)', "'clamp' takes 3 arguments, not 2"],
])('%s is refused', (call, message) => {
  expect(resolve(call)).toContain(message);
});

test("a later version's names and the library's helpers are free for programs to use", () => {
  expect(['ctz', 'atomic_load', '__exp'].map((name) => isBuiltin(name, 120))).toEqual([false, false, false]);
  expect(['ctz', 'atomic_load', '__exp'].map((name) => isBuiltin(name, 200))).toEqual([true, true, false]);
});

test('the text of every built-in compiles, in its first, last and a middle overload', () => {
  const failures = builtinNames().flatMap((name, i) => {
    const overloads = familiesOf(name).flatMap((family) => (family.special ? [] : expand(name, family)));
    const chosen = name.startsWith('convert_') ? [i] : [0, overloads.length - 1, i];
    return chosen.flatMap((index) => {
      const parameters = overloads[index % overloads.length]?.parameters;
      if (!parameters) return [];
      const source = `void f(${parameters.map(({ type }, p) => `${type} a${p}`)}) { ${name}(${parameters.map((_, p) => `a${p}`)}); }`;
      try {
        build(source, '-cl-std=CL2.0');
        return [];
      } catch (error) {
        return [`${source}: ${error}`];
      }
    });
  });
  expect(failures).toEqual([]);
});
