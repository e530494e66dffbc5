// Compares what the front end accepts with what clang accepts, on seeded generated and mutated programs.
//
// Usage: npm run acceptance -- [--programs N] [--seed N]. The programs that differ are kept in .cache/acceptance.

import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { tryBuild } from '../src/compiler/testing/build.ts';
import { generate, mutate, seeded } from '../src/compiler/testing/programs.ts';

const FOLDER = '.cache/acceptance';
const BATCH = 200;
/** clang's own front end takes many files in one process, where its driver would start one for each. */
const CLANG = '-cc1 -x cl -triple spir -cl-ext=-cl_khr_fp16 -w -fno-caret-diagnostics'.split(' ');
const CRASHED = 'clang crashes';
const STANDARDS = ['-cl-std=CL1.2', '-cl-std=CL2.0'];

/** Differences that are meant, by the message of whichever side refuses. docs/opencl-c.md gives the reasons. */
const INTENDED: [reason: string, message: RegExp][] = [
  ['clang finds these only when it links', /defined nowhere|does not allow recursion/],
  ['harmless, though clang refuses it', /used type '(sampler|event)_t'|address of vector element/],
  ["clang 14 gives a parameter with no type 'int', which C99 forbids", /^\d+: '[a-z]\w*' is not a type$/],
  [
    'clang ignores a wrong designator in an excess initializer',
    /no parts to designate|is designated as|^9: 'U' has no member 'a'/,
  ],
  ['an extension of clang or GNU C that is refused by name', /GNU C|a 'case' must be a constant/],
  [
    'the specification forbids this, and clang 14 misses it',
    /pointers to functions|returned value has no address|'\?:' .*void \*.*spaces differ|'clk_event_t' to/,
  ],
  [
    'harmless, though clang refuses it',
    /illegal initializer type|binary expression.*image2d_t.*sampler_t|call to '(vload_half|atomic_\w+)' is ambiguous$/,
  ],
  ['the specification reserves this type', /long double|_Complex/],
  ['the specification allows pointers in a struct argument from 2.0', /parameters may not contain pointers/],
  [
    'clang 14 takes what is no number as one',
    /(cannot cast|reinterpretation|matching function) .*(\*|_t)['),]|(\*|_t)' cannot give lanes|cannot cast '(void|S|U)' to '\w+\d'/,
  ],
  ['clang gives an array of unknown size one element', /cannot declare '\w+': '.*\[\].*' has no size/],
];

interface Program {
  file: string;
  text: string;
}

function clang(...args: string[]): SpawnSyncReturns<string> {
  const result = spawnSync('clang', args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (result.error) throw new Error(`this comparison needs clang on the PATH: ${result.error.message}`);

  return result;
}

const headerFor = (standard: string): string => `${FOLDER}/${standard.slice(-3)}.pch`;

/** The first error of each program that clang refuses. */
function clangErrors(programs: Program[], standard: string): Map<string, string> {
  const files = programs.map(({ file }) => file);
  const { stderr, signal } = clang(
    ...CLANG,
    standard,
    '-fsyntax-only',
    '-include-pch',
    headerFor(standard),
    ...files,
  );
  if (signal) {
    if (files.length === 1) return new Map([[files[0], CRASHED]]);
    const halves = [programs.slice(0, files.length >> 1), programs.slice(files.length >> 1)];
    return new Map(halves.flatMap((half) => [...clangErrors(half, standard)]));
  }
  const errors = [...stderr.matchAll(/^(\S+\.cl):(\d+):\d+: (?:fatal )?error: (.*)/gm)];
  return new Map(errors.reverse().map(([, file, line, message]) => [file, `${line}: ${message}`]));
}

const { values } = parseArgs({
  options: { programs: { type: 'string', default: '3000' }, seed: { type: 'string', default: '0' } },
});
rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
const header = `${clang('-print-resource-dir').stdout.trim()}/include/opencl-c.h`;
for (const standard of STANDARDS) clang(...CLANG, standard, '-emit-pch', header, '-o', headerFor(standard));

const tally = new Map<string, number>();
let unexplained = 0;
for (let done = 0; done < Number(values.programs); done += BATCH) {
  const round = (done / BATCH) % 3;
  const options = STANDARDS[Math.min(round, 1)];
  const programs = Array.from({ length: BATCH }, (_, i): Program => {
    const seed = Number(values.seed) + done + i;
    const text = round === 2 ? mutate(seeded(seed), 1) : generate(seeded(seed));
    return { file: `${FOLDER}/${seed}.cl`, text };
  });
  for (const { file, text } of programs) writeFileSync(file, text);
  const theirErrors = clangErrors(programs, options);
  for (const { file, text } of programs) {
    const error = tryBuild(text, options).diagnostics.find(({ severity }) => severity === 'error');
    const [ours, theirs] = [error && `${error.location.line}: ${error.message}`, theirErrors.get(file)];
    const refusal = ours ?? theirs ?? '';
    const agreed = theirs === CRASHED ? CRASHED : !ours === !theirs && (ours ? 'both refuse' : 'both accept');
    const outcome = agreed || INTENDED.find(([, message]) => message.test(refusal))?.[0];
    if (outcome) {
      tally.set(outcome, (tally.get(outcome) ?? 0) + 1);
      rmSync(file);
    } else {
      unexplained++;
      console.log(`${file} ${options}: only ${ours ? 'Syncpoint' : 'clang'} refuses, line ${refusal}`);
      console.log(`    ${text.split('\n')[parseInt(refusal) - 1]?.trim()}`);
    }
  }
}
for (const [outcome, count] of tally) console.log(`${String(count).padStart(6)}  ${outcome}`);
console.log(`${String(unexplained).padStart(6)}  unexplained`);
process.exitCode = unexplained === 0 ? 0 : 1;
