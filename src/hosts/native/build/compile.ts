// Compiles one source in three steps: clang to unoptimized IR, our instrumentation, and clang again to an object file.

import bindings from 'virtual:opencl-bindings';
import { isBinary, textOf } from '../../../scenario/content.ts';
import type { Scenario } from '../../../scenario/scenario.ts';
import type { Finding } from '../../../trace/finding.ts';
import { normalizePath } from '../../scenario-files.ts';
import type { BuildOptions, UnitMarks } from '../artifact.ts';
import { bindingsHeaders, openclHeaders } from '../headers/opencl.ts';
import { PRELUDE, systemHeaders } from '../headers/system.ts';
import { instrument } from '../instrument/instrument.ts';
import { buildError, parseDiagnostics } from './diagnostics.ts';
import { folderOf, headerFolders, isCode, isCpp } from './layout.ts';
import { digest, type Built, type Store } from './store.ts';
import { ready, runTool, ToolchainError, type Files } from './toolchain.ts';

export interface ObjectFile extends UnitMarks {
  bytes: Uint8Array;
  defines: string[];
  needs: string[];
  hasConstructors: boolean;
}

export interface CompiledUnit {
  path: string;
  /** Absent if the source has errors. */
  object?: ObjectFile;
  findings: Finding[];
}

export interface BuildContext {
  scenario: Scenario;
  /** The first holds `main`. */
  sources: string[];
  store: Store;
  options: BuildOptions;
}

const words = (text: string): string[] => text.trim().split(/\s+/);

export const CLANG = words(
  'clang -cc1 -triple wasm32-unknown-wasip1 -mrelocation-model static -O1 -disable-free -fgnuc-version=4.2.1 -o -',
);
export const LIBC_INCLUDES = words(
  '-internal-isystem /usr/include -internal-isystem /usr/include/wasm32-wasip1',
);

// Programs should behave as they do unoptimized, and compile if gcc lets them.
const FRONT_END = words(`
  -emit-llvm -disable-llvm-passes -debug-info-kind=line-tables-only -gno-column-info
  -relaxed-aliasing -fwrapv -fno-delete-null-pointer-checks -no-enable-noundef-analysis -fno-finite-loops -fno-builtin
  -fno-caret-diagnostics -ferror-limit 20 -dependency-file /inputs -MT object -sys-header-deps -ivfsoverlay /overlay
  -D_WASI_EMULATED_PROCESS_CLOCKS -D_WASI_EMULATED_SIGNAL -D_WASI_EMULATED_MMAN -D_WASI_EMULATED_GETPID
  -Wno-everything -Wimplicit-function-declaration -Wint-conversion -Wreturn-type -Wreturn-stack-address -Warray-bounds
  -Wdivision-by-zero -Wsizeof-array-argument -Wsizeof-pointer-memaccess`);
const AS_C = words('-x c -std=gnu17 -Wno-error=implicit-function-declaration -Wno-error=int-conversion');
const AS_CPP = words(`
  -x c++ -fcxx-exceptions -fexceptions -fignore-exceptions -fno-strict-return -mconstructor-aliases -D_GNU_SOURCE
  -D_LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR -D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE
  -D_LIBCPP_ENABLE_CXX17_REMOVED_BINDERS -D_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION`);
/** C++20 is slower to compile and breaks some older code, so it is for programs that show a need of it. */
const CPP20_HEADER = /^\s*#\s*include\s*<(span|ranges|concepts|numbers|bit|format|compare|latch|semaphore)>/m;
const BINDINGS_FILE = /(^|\/)(cl|cl2|opencl)\.hpp$/;

// The file system under clang ignores `..`. An overlay resolves it first.
const OVERLAY = JSON.stringify({
  version: 0,
  'use-external-names': false,
  roots: [{ name: '/scenario', type: 'directory-remap', 'external-contents': '/files' }],
});

function scenarioPath(compilerPath: string): string | undefined {
  return /^scenario\/(.*)/.exec(normalizePath(compilerPath))?.[1];
}

export class Compiler {
  private readonly texts: Map<string, string>;
  private readonly codePaths: string[];
  private readonly settingsFlags: string[];

  constructor(private readonly context: BuildContext) {
    const { files, settings } = context.scenario;
    const [main] = context.sources;
    const readable = files.filter(({ content }) => !isBinary(content));
    this.texts = new Map(readable.map(({ path, content }) => [path, textOf(content)]));
    this.codePaths = [...this.texts.keys()].filter(isCode);
    const inScenario = (folder: string): string => `/scenario/${normalizePath(folder)}`;
    // As in a Makefile beside `main`, or one at the top.
    const named = settings.includePaths
      .flatMap((folder) => [`${folderOf(main)}/${folder}`, folder])
      .map(inScenario);
    const others = headerFolders(main, this.codePaths)
      .map(inScenario)
      .filter((folder) => !named.includes(folder));
    this.settingsFlags = [
      ...settings.defines.map((define) => `-D${define}`),
      ...named.map((folder) => `-I${folder}`),
      ...others.flatMap((folder) => ['-idirafter', folder]),
      // Last, so that the scenario's own copy of the bindings wins.
      '-idirafter',
      '/bindings',
    ];
  }

  textOf(path: string): string {
    return this.texts.get(path) ?? '';
  }

  compile(path: string): Promise<Built<CompiledUnit>> {
    const { store, sources } = this.context;
    const isCpp20 = [path, sources[0]].some((each) => CPP20_HEADER.test(this.textOf(each)));
    const language = isCpp(path) ? [...AS_CPP, `-std=gnu++${isCpp20 ? 20 : 17}`] : AS_C;
    const flags = [...language, ...this.settingsFlags];
    const known = ['unit', path, store.digestOf(path), flags, this.codePaths];
    return store.remember(known, () => this.compileAnew(path, flags));
  }

  private async compileAnew(path: string, flags: string[]): Promise<Built<CompiledUnit>> {
    const { options } = this.context;
    await ready(options);
    options.progress?.({ phase: 'compile', file: path });
    const includes = ['/system', ...(isCpp(path) ? ['/usr/include/c++/v1'] : [])];
    const front = await runTool(
      [
        ...CLANG,
        ...FRONT_END,
        ...includes.flatMap((folder) => ['-internal-isystem', folder]),
        ...LIBC_INCLUDES,
        ...flags,
        '-include',
        PRELUDE,
        `/scenario/${path}`,
      ],
      this.files(),
      options,
    );
    const findings = parseDiagnostics(front.stderr, (each) => this.userFile(each)?.path);
    const inputs = inputsOf(front.read('inputs'));
    if (!front.succeeded) {
      if (!findings.some(({ severity }) => severity === 'error'))
        findings.push(buildError(front.stderr.trim(), []));
      // After a missing header clang lists no inputs.
      const suspects = findings.flatMap(({ locations }) => locations.map(({ file }) => file));
      return {
        value: { path, findings },
        inputs: inputs.length > 0 ? inputs : [...this.codePaths, ...suspects],
      };
    }

    const id = digest(path).slice(0, 12);
    const { ir, ...symbols } = instrument(new TextDecoder().decode(front.stdout), id, (each) =>
      this.userFile(each),
    );
    const back = await runTool(
      [...CLANG, '-emit-obj', '-disable-llvm-verifier', '-x', 'ir', '/unit.ll'],
      { '/unit.ll': ir },
      options,
    );
    if (!back.succeeded)
      throw new ToolchainError(`clang could not make code of ${path}: ${back.stderr.trim()}`);
    return { value: { path, findings, object: { id, bytes: back.stdout, ...symbols } }, inputs };
  }

  private userFile(compilerPath: string): { path: string; text: string } | undefined {
    const path = scenarioPath(compilerPath);
    const isUsers = path !== undefined && this.texts.has(path) && !BINDINGS_FILE.test(path);
    return isUsers ? { path, text: this.textOf(path) } : undefined;
  }

  private files(): Files {
    const under = (folder: string, files: Iterable<[string, string]>): [string, string][] =>
      Array.from(files, ([path, text]) => [`${folder}/${path}`, text]);
    return Object.fromEntries([
      ['/overlay', OVERLAY],
      ...under('/files', this.texts),
      ...under('/system', Object.entries({ ...systemHeaders(), ...openclHeaders() })),
      ...under('/bindings', Object.entries(bindingsHeaders(bindings))),
    ]);
  }
}

/** Reads the rule that clang writes for `make`. */
function inputsOf(rule: string): string[] {
  const paths = rule.match(/(?:\\[ #]|[^\s\\])+/g) ?? [];
  return paths.flatMap((path) => scenarioPath(path.replace(/\\([ #])|\$(\$)/g, '$1$2')) ?? []);
}
