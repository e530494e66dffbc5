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
import { CLANG, FRONT_END, languageFlags, settingsFlags, TO_IR, TO_PCH, WITH_PCH } from './flags.ts';
import { isCode, isCpp } from './layout.ts';
import { preambleOf } from './preamble.ts';
import { ALL_PATHS, digest, type Built, type Store } from './store.ts';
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

interface FrontEndRun {
  /** Absent if there are errors. */
  output?: Uint8Array;
  stderr: string;
  inputs: string[];
}

export interface BuildContext {
  scenario: Scenario;
  /** The first holds `main`. */
  sources: string[];
  store: Store;
  options: BuildOptions;
}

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
    const readable = files.filter(({ path, content }) => isCode(path) || !isBinary(content));
    this.texts = new Map(readable.map(({ path, content }) => [path, textOf(content)]));
    this.codePaths = [...this.texts.keys()].filter(isCode);
    this.settingsFlags = settingsFlags(settings, main, this.codePaths);
  }

  textOf(path: string): string {
    return this.texts.get(path) ?? '';
  }

  compile(path: string): Promise<Built<CompiledUnit>> {
    const { store, sources } = this.context;
    const flags = [
      ...languageFlags(path, [this.textOf(path), this.textOf(sources[0])]),
      ...this.settingsFlags,
    ];
    const known = ['unit', path, store.digestOf(path), flags, this.codePaths];
    return store.remember(known, () => this.compileAnew(path, flags));
  }

  private async compileAnew(path: string, flags: string[]): Promise<Built<CompiledUnit>> {
    const { options } = this.context;
    await ready(options);
    options.progress?.({ phase: 'compile', file: path });
    const front = await this.toIr(path, flags);
    const { inputs } = front;
    const findings = parseDiagnostics(front.stderr, (each) => this.userFile(each)?.path);
    if (!front.output) {
      if (!findings.some(({ severity }) => severity === 'error'))
        findings.push(buildError(front.stderr.trim(), []));
      // After a missing header clang lists no inputs, and a new file of any kind may be the one.
      const named = findings.flatMap(({ locations }) => locations.map(({ file }) => file));
      return {
        value: { path, findings },
        inputs: inputs.length > 0 ? inputs : [ALL_PATHS, ...this.codePaths, ...named],
      };
    }

    const id = digest(path).slice(0, 12);
    const { ir, ...symbols } = instrument(new TextDecoder().decode(front.output), id, (each) =>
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

  /** For C++, the includes at the top are precompiled and cached, so that an edit below them does not read them again. */
  private async toIr(path: string, flags: string[]): Promise<FrontEndRun> {
    const text = this.textOf(path);
    const preamble = isCpp(path) ? preambleOf(text) : '';
    const whole = (): Promise<FrontEndRun> =>
      this.runFrontEnd(path, [...flags, ...TO_IR, '-include', PRELUDE]);
    if (preamble === '') return whole();

    // Beside the source, where its includes are looked for.
    const header = `${path}.preamble`;
    const headerFile = {
      [`/files/${header}`]: `#line 1 ${JSON.stringify(`/scenario/${path}`)}\n${preamble}\n`,
    };
    const known = ['preamble', path, preamble, flags, this.codePaths];
    const { value: precompiled } = await this.context.store.remember(known, async () => {
      const run = await this.runFrontEnd(header, [...flags, ...TO_PCH, '-include', PRELUDE], headerFile);
      return { value: run, inputs: run.output ? run.inputs : [ALL_PATHS, ...this.codePaths] };
    });
    if (!precompiled.output) return whole();

    const rest = await this.runFrontEnd(path, [...flags, ...TO_IR, ...WITH_PCH], {
      ...headerFile,
      [`/files/${path}`]: preamble.replace(/[^\r\n]/g, '') + text.slice(preamble.length),
      '/preamble.pch': precompiled.output,
    });
    return {
      output: rest.output,
      stderr: precompiled.stderr + rest.stderr,
      inputs: rest.inputs.length > 0 ? [...precompiled.inputs, ...rest.inputs] : [],
    };
  }

  private async runFrontEnd(path: string, flags: string[], moreFiles: Files = {}): Promise<FrontEndRun> {
    const { succeeded, stdout, stderr, read } = await runTool(
      [...CLANG, ...FRONT_END, ...flags, `/scenario/${path}`],
      { ...this.files(), ...moreFiles },
      this.context.options,
    );
    return { output: succeeded ? stdout : undefined, stderr, inputs: inputsOf(read('inputs')) };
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
