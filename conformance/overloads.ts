// Calls every built-in with seeded arguments, right and nearly right, and compares what we accept with clang.

import { spawnSync } from 'node:child_process';
import { expand, NUMBERS, vectorName, type Version, WIDTHS } from '../src/spec/builtins/family.ts';
import { builtinNames, familiesOf } from '../src/spec/builtins/functions.ts';
import { tryBuild } from '../src/compiler/testing/build.ts';
import { Dice } from './random/dice.ts';

const CALLS_FOR_EACH_NAME = 12;
// clang's header has overloads that we lack: for `atomic_uintptr_t`, which on a 32-bit device make calls ambiguous
// that a 64-bit one takes, and for the vectors of cl_khr_subgroup_extended_types.
const KNOWN = /atomic_fetch_(add|sub)|const atomic_.*atomic_fetch|\d a0.*sub_group_broadcast/;
const dice = new Dice(Number(process.argv[2] ?? 1));

/** A type like the one that the table spells, or now and then a different one. */
function argumentType(spelling: string, version: Version): string {
  const number = (type: string): string => {
    const [, element, width] = /^(\D+)(\d*)$/.exec(type) ?? [];
    if (!NUMBERS.includes(element) || !dice.oneIn(3)) return type;
    return dice.oneIn(3)
      ? vectorName(element, dice.pick(WIDTHS))
      : dice.pick(NUMBERS) + dice.pick([width, '']);
  };
  if (spelling.includes('image'))
    return version < 200 ? spelling.replace('read_write', 'write_only') : spelling;
  if (!spelling.endsWith('*')) return number(spelling);
  if (spelling === 'event_t *') return spelling;
  const named = /global|local/.exec(spelling)?.[0];
  const space = named && !dice.oneIn(4) ? named : dice.pick(['global', 'local', 'private', 'constant', '']);
  return `${space} ${dice.pick(['', '', '', 'const', 'volatile'])} ${number(spelling.split(' ').at(-2)!)} *`;
}

function randomCalls(version: Version): string[] {
  return builtinNames().flatMap((name) => {
    const overloads = familiesOf(name, version).flatMap((family) =>
      family.special ? [] : expand(name, family),
    );
    const calls = overloads.length === 0 ? 0 : name.startsWith('convert_') ? 1 : CALLS_FOR_EACH_NAME;
    return Array.from({ length: calls }, () => {
      const { parameters } = dice.pick(overloads);
      const declarations = parameters.map(({ type }, i) => `${argumentType(type, version)} a${i}`);
      return `(${declarations.join(', ') || 'void'}) { ${name}(${parameters.map((_, i) => `a${i}`).join(', ')}); }`;
    });
  });
}

function linesThatClangRejects(lines: string[], standard: string): Set<number> {
  const options = [
    '-x',
    'cl',
    standard,
    '-target',
    'spir',
    '-Xclang',
    '-cl-ext=-cl_khr_fp16',
    '-cl-no-stdinc',
    '-include',
    'opencl-c.h',
    '-ferror-limit=0',
  ];
  const { stderr, error } = spawnSync(
    'clang',
    [...options, '-w', '-fshow-overloads=best', '-fno-caret-diagnostics', '-fsyntax-only', '-'],
    {
      input: lines.join('\n'),
      encoding: 'utf8',
      maxBuffer: Infinity,
    },
  );
  if (error) throw error;
  return new Set([...stderr.matchAll(/^<stdin>:(\d+):\d+: error/gm)].map(([, line]) => Number(line)));
}

for (const [version, standard] of [
  [120, '-cl-std=CL1.2'],
  [200, '-cl-std=CL2.0'],
] as const) {
  const lines = randomCalls(version).map((call, i) => `void f${i}${call}`);
  const rejected = linesThatClangRejects(lines, standard);
  const differences = lines.flatMap((line, i) => {
    const error = tryBuild(line, standard).diagnostics.find(({ severity }) => severity === 'error')?.message;
    if (rejected.has(i + 1) === (error !== undefined)) return [];
    if (KNOWN.test(line)) return [];
    return [`${line}\n  ${error ? `only we refuse it: ${error}` : 'only clang refuses it'}`];
  });
  if (differences.length > 0) process.exitCode = 1;
  console.log(
    [
      ...differences,
      `${standard}: ${lines.length} calls, ${rejected.size} refused by clang, ${differences.length} judged otherwise`,
    ].join('\n'),
  );
}
