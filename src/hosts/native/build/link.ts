// Links object files with libc, libc++ and the code in support/. The OpenCL functions stay imports.

import { API_NAMES } from '../../../spec/api/index.ts';
import { LIMITS } from '../../../spec/limits.ts';
import {
  ACCESS_KINDS,
  BLOCKS_ADDRESS,
  FIRST_ADDRESS,
  globalsSymbol,
  HOOKS,
  marksSymbol,
  MAY_READ,
  MAY_WRITE,
  PAGE_BITS,
  PASSED_STRUCTS,
  REPLACED_FUNCTIONS,
  SHADOW_ADDRESS,
  STACK_BYTES,
  STEPS_PER_TICK,
  VARIABLES_ADDRESS,
} from '../abi.ts';
import type { BuildContext, ObjectFile } from './compile.ts';
import { CLANG, LIBC_INCLUDES } from './flags.ts';
import crashes from './support/crashes.c?raw';
import library from './support/library.c?raw';
import linux from './support/linux.c?raw';
import memory from './support/memory.c?raw';
import { ready, runTool, ToolchainError } from './toolchain.ts';

export type Linked = { wasm: Uint8Array } | { undefinedSymbols: string[]; errors: string[] };

/** Compiled as one file, since each run of clang has its cost. The later parts use the declarations of the first. */
const SUPPORT = [memory, crashes, linux, library].join('\n');

const LIBRARIES = [
  'c++',
  'c++abi',
  'c-printscan-long-double',
  'c',
  ...['process-clocks', 'signal', 'mman', 'getpid'].map((name) => `wasi-emulated-${name}`),
];
const EXPORTED_DATA = ['sp_site', 'sp_fuel', 'sp_serial', 'sp_following', 'stack_low', 'stack_pointer'].map(
  (name) => `__${name}`,
);

async function supportObject({ store, options }: BuildContext): Promise<Uint8Array> {
  const macros = {
    FIRST_ADDRESS,
    SHADOW_ADDRESS,
    VARIABLES_ADDRESS,
    BLOCKS_ADDRESS,
    PAGE_BITS,
    PASSED_STRUCTS,
    MAY_READ,
    MAY_WRITE,
    STEPS_PER_TICK,
    REPLACED_FUNCTIONS: REPLACED_FUNCTIONS.map((name) => `__wrap_${name}`).join(),
    MEMORY_BYTES: LIMITS.nativeMemoryBytes,
    KIND_READ: ACCESS_KINDS.indexOf('read'),
    KIND_COPY: ACCESS_KINDS.indexOf('copy'),
    KIND_WRITE: ACCESS_KINDS.indexOf('write'),
    KIND_PASTE: ACCESS_KINDS.indexOf('paste'),
    KIND_FREE: ACCESS_KINDS.indexOf('free'),
  };
  const { value } = await store.remember(['support'], async () => {
    const defines = Object.entries(macros).map(([name, value]) => `-D${name}=${value}`);
    const args = [...CLANG, ...LIBC_INCLUDES, ...defines, '-emit-obj', '/support.c'];
    const { succeeded, stdout, stderr } = await runTool(args, { '/support.c': SUPPORT }, options);
    if (!succeeded) throw new ToolchainError(stderr);
    return { value: stdout, inputs: [] };
  });
  return value;
}

export async function link(objects: ObjectFile[], context: BuildContext): Promise<Linked> {
  await ready(context.options);
  context.options.progress?.({ phase: 'link' });
  // A program's own definition of one of these is its own business.
  const wrapped = [...new Set(SUPPORT.match(/(?<=__wrap_)\w+/g))].filter(
    (name) => !objects.some(({ defines }) => defines.includes(name)),
  );
  const imports = [
    ...API_NAMES,
    ...HOOKS.map((name) => `__sp_${name}`),
    ...REPLACED_FUNCTIONS.map((name) => `__wrap_${name}`),
  ];
  const exported = [...EXPORTED_DATA, ...objects.flatMap(({ id }) => [marksSymbol(id), globalsSymbol(id)])];
  const inputs = {
    ...Object.fromEntries(objects.map(({ id, bytes }) => [`/${id}.o`, bytes])),
    '/support.o': await supportObject(context),
  };
  const { succeeded, stdout, stderr } = await runTool(
    [
      'wasm-ld',
      '/usr/lib/wasm32-wasip1/crt1-command.o',
      ...Object.keys(inputs),
      '-L/usr/lib/wasm32-wasip1',
      ...LIBRARIES.map((name) => `-l${name}`),
      '/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a',
      ...wrapped.map((name) => `--wrap=${name}`),
      ...exported.map((name) => `--export=${name}`),
      '--allow-undefined-file=/imports',
      `--global-base=${FIRST_ADDRESS}`,
      `--max-memory=${LIMITS.nativeMemoryBytes}`,
      // Small programs then never grow their memory, and so can be run again in it.
      `--initial-heap=${2 ** 20}`,
      '-z',
      `stack-size=${STACK_BYTES}`,
      '--export-table',
      '--strip-all',
      '--no-demangle',
      '--error-limit=0',
      '-o',
      '-',
    ],
    { ...inputs, '/imports': imports.join('\n') },
    context.options,
  );
  if (succeeded) return { wasm: stdout };
  const errors = [...stderr.matchAll(/error: (?:\S+\.[oa]\S*: )?(.*)/g)].map(([, message]) => message);
  const symbols = errors.flatMap((message) => /^undefined symbol: (.*)/.exec(message)?.[1] ?? []);
  return {
    undefinedSymbols: [...new Set(symbols)],
    errors: errors.filter((message) => !message.startsWith('undefined symbol')),
  };
}
