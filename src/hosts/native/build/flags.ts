// The flags that clang is run with.

import type { Settings } from '../../../scenario/scenario.ts';
import { words } from '../../../spec/builtins/family.ts';
import { normalizePath } from '../../scenario-files.ts';
import { folderOf, headerFolders, isCpp } from './layout.ts';

export const CLANG = words(
  'clang -cc1 -triple wasm32-unknown-wasip1 -mrelocation-model static -O1 -disable-free -fgnuc-version=4.2.1 -o -',
);
export const LIBC_INCLUDES = words(
  '-internal-isystem /usr/include -internal-isystem /usr/include/wasm32-wasip1',
);

// Programs should behave as they do unoptimized, and compile if gcc lets them.
export const FRONT_END = words(`
  -debug-info-kind=line-tables-only -gno-column-info
  -relaxed-aliasing -fwrapv -fno-delete-null-pointer-checks -no-enable-noundef-analysis -fno-finite-loops -fno-builtin
  -fno-caret-diagnostics -ferror-limit 20 -dependency-file /inputs -MT object -sys-header-deps -ivfsoverlay /overlay
  -internal-isystem /system
  -D_WASI_EMULATED_PROCESS_CLOCKS -D_WASI_EMULATED_SIGNAL -D_WASI_EMULATED_MMAN -D_WASI_EMULATED_GETPID
  -Wno-everything -Wimplicit-function-declaration -Wint-conversion -Wreturn-type -Wreturn-stack-address -Warray-bounds
  -Wdivision-by-zero -Wsizeof-array-argument -Wsizeof-pointer-memaccess`);
export const TO_IR = words('-emit-llvm -disable-llvm-passes');
export const TO_PCH = words('-emit-pch -fpch-instantiate-templates');
// The store has checked its inputs already.
export const WITH_PCH = words('-include-pch /preamble.pch -fno-validate-pch');
const AS_C = words('-x c -std=gnu17 -Wno-error=implicit-function-declaration -Wno-error=int-conversion');
const AS_CPP = words(`
  -x c++ -fcxx-exceptions -fexceptions -fignore-exceptions -fno-strict-return -mconstructor-aliases -D_GNU_SOURCE
  -D_LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR -D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE
  -D_LIBCPP_ENABLE_CXX17_REMOVED_BINDERS -D_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION
  -internal-isystem /usr/include/c++/v1`);
/** C++20 is slower to compile and breaks some older code, so it is for programs that show a need of it. */
const CPP20_HEADER = /^\s*#\s*include\s*<(span|ranges|concepts|numbers|bit|format|compare|latch|semaphore)>/m;

/** `texts` are those of the source and of `main`. */
export function languageFlags(path: string, texts: string[]): string[] {
  const standard = texts.some((text) => CPP20_HEADER.test(text)) ? 20 : 17;
  return [...(isCpp(path) ? [...AS_CPP, `-std=gnu++${standard}`] : AS_C), ...LIBC_INCLUDES];
}

export function settingsFlags(settings: Settings, main: string, codePaths: string[]): string[] {
  const inScenario = (folder: string): string => `/scenario/${normalizePath(folder)}`;
  // As in a Makefile beside `main`, or one at the top.
  const named = settings.includePaths
    .flatMap((folder) => [`${folderOf(main)}/${folder}`, folder])
    .map(inScenario);
  const others = headerFolders(main, codePaths)
    .map(inScenario)
    .filter((folder) => !named.includes(folder));
  return [
    ...settings.defines.map((define) => `-D${define}`),
    ...named.map((folder) => `-I${folder}`),
    ...others.flatMap((folder) => ['-idirafter', folder]),
    // Last, so that the scenario's own copy of the bindings wins.
    '-idirafter',
    '/bindings',
  ];
}
