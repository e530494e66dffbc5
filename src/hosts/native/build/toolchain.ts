// Runs clang and its linker on files in memory. They see nothing else but their own headers and libraries.

import type { Tree } from '@yowasp/clang';
import { LIMITS } from '../../../spec/limits.ts';
import type { BuildOptions } from '../artifact.ts';
import { download } from './download.ts';
import { ToolOutput } from './tool-output.ts';

/** Contents by absolute path. */
export type Files = Record<string, string | Uint8Array>;

export interface ToolResult {
  succeeded: boolean;
  stdout: Uint8Array;
  stderr: string;
  /** The text of a file that the tool wrote at the root. */
  read(name: string): string;
}

/** The build could not be tried or finished, through no fault that a diagnostic could show. */
export class ToolchainError extends Error {}

type Clang = typeof import('@yowasp/clang');
let loading: Promise<Clang> | undefined;

async function load(options: BuildOptions): Promise<Clang> {
  try {
    const [clang] = await Promise.all([import('@yowasp/clang'), download(options)]);
    await clang.runLLVM(null as never, {}, { fetchProgress: () => {} });
    return clang;
  } catch (error) {
    loading = undefined;
    throw new ToolchainError(`clang could not be loaded (${(error as Error).message}). Run again to retry.`);
  }
}

/** Loads clang if need be. */
export async function ready(options: BuildOptions): Promise<Clang> {
  return (loading ??= load(options));
}

export async function runTool(args: string[], files: Files, options: BuildOptions): Promise<ToolResult> {
  const { runLLVM, Exit } = await ready(options);
  const output = new ToolOutput();
  // Our build adds `instantiate` to the package's options.
  const runOptions = { decodeASCII: false, instantiate: output.instantiate };
  let succeeded = true;
  let tree: Tree;
  try {
    tree = (await runLLVM(args, treeOf(files), runOptions))!;
  } catch (error) {
    if (!(error instanceof Exit)) throw gaveUp(args[0], output.stderr.text(), error as Error);
    succeeded = false;
    tree = error.files;
  }
  return {
    succeeded,
    stdout: output.stdout.bytes(),
    stderr: output.stderr.text(),
    read: (name) => new TextDecoder().decode(tree[name] as Uint8Array | undefined),
  };
}

function gaveUp(tool: string, stderr: string, error: Error): ToolchainError {
  const cause = stderr.trim().split('\n').at(-1) || error.message;
  return new ToolchainError(
    /out of memory|Allocation failed|bad_alloc/.test(stderr)
      ? `${tool} passed its limit of ${LIMITS.clangMemoryBytes / 2 ** 20} MiB of memory. A macro or a template may expand without end.`
      : `${tool} gave up on this program (${cause}). It may nest too deeply or be too large.`,
  );
}

function treeOf(files: Files): Tree {
  const root: Tree = Object.create(null);
  for (const [path, content] of Object.entries(files)) {
    const names = path.split('/').slice(1);
    const folder = names
      .slice(0, -1)
      .reduce((tree, name) => (tree[name] ??= Object.create(null)) as Tree, root);
    folder[names.at(-1)!] = content;
  }
  return root;
}
