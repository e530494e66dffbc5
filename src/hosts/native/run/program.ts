// Runs a compiled C or C++ host.

import { WASIProcExit } from '@bjorn3/browser_wasi_shim';
import type { Host, HostProgram, Platform } from '../../../runtime/host.ts';
import type { Scenario } from '../../../scenario/scenario.ts';
import { API, type ApiName } from '../../../spec/api/index.ts';
import { LimitExceeded, LIMITS } from '../../../spec/limits.ts';
import { createSourceLocator } from '../../locate-source.ts';
import { readTextFile } from '../../scenario-files.ts';
import { REPLACED_FUNCTIONS, type Hook } from '../abi.ts';
import type { NativeArtifact } from '../artifact.ts';
import { folderOf } from '../build/layout.ts';
import { Api, layoutOf } from './api.ts';
import { describeThrow, describeTrap } from './crashes.ts';
import { candidatePaths } from './file-system.ts';
import { Follower } from './follower.ts';
import { NativeMemory } from './memory.ts';
import { Process } from './process.ts';
import { Sandbox, type Import } from './sandbox.ts';
import { createSystem } from './system.ts';
import { Threads } from './threads.ts';
import { UnexplainedCalls } from './unexplained-calls.ts';
import { Watcher } from './watcher.ts';

/** After a kernel edit the host is the same, and so is its warmed-up machine code. */
let lastCompiled: { key: string; sandbox: Sandbox } | undefined;

export function nativeProgram(artifact: NativeArtifact, scenario: Scenario): HostProgram {
  if (lastCompiled?.key !== artifact.key)
    lastCompiled = { key: artifact.key, sandbox: new Sandbox(artifact.wasm) };
  const { sandbox } = lastCompiled;
  const layouts = (sandbox.importNames.filter((name) => Object.hasOwn(API, name)) as ApiName[]).map(layoutOf);
  const locateSource = createSourceLocator(scenario.files);
  const readFile: Host['readFile'] = (path) => {
    for (const candidate of candidatePaths(folderOf(artifact.main), path)) {
      const file = readTextFile(scenario.files, candidate);
      if (file) return file;
    }
    return undefined;
  };

  function run(connect: (host: Host) => Platform): number {
    const process = new Process(artifact);
    const system = createSystem(scenario, process, () => threads);
    const hooks: Record<Hook, Import> = {
      access: (address, size, kind, mark) => watcher.access(address >>> 0, size >>> 0, kind, mark),
      variable: (offset, size, kind, mark, frame) =>
        follower.access(offset, size, kind, mark || process.currentMark, frame),
      copied: (to, from, size, frame) => follower.copy(to >>> 0, from >>> 0, size >>> 0, frame),
      unexplained: (address, name, mark) => unexplained.pass(address >>> 0, name, mark),
      synchronize: (address, size, kind, mark) => threads.synchronize(address >>> 0, size, kind, mark),
      fence: (kind) => threads.fence(kind),
      release: (address, size) => Number(watcher.release(address, size)),
      tick: (mark) => threads.settle(mark),
      spin: (mark) => threads.spin(mark),
      label: (handle, mark, index, since) => api.label(handle, mark, index, since),
      crash: (message) => fail(process.crash(process.string(message))),
      thrown: (type, what, object) => fail(process.crash(describeThrow(process, type, what, object))),
      out_of_memory: () => {
        const { file, line } = process.locate();
        const limit = `${LIMITS.nativeMemoryBytes / 2 ** 20} MiB`;
        throw new LimitExceeded(`The host passed the limit of ${limit} of memory at ${file}:${line}.`, {
          file,
          line,
        });
      },
    };
    const env: Record<string, Import> = Object.fromEntries([
      ...Object.entries(hooks).map(([name, hook]) => [`__sp_${name}`, hook]),
      ...REPLACED_FUNCTIONS.map((name) => [`__wrap_${name}`, (...args: number[]) => replaced[name](...args)]),
      ...layouts.map((layout) => [layout.name, (...args: number[]) => api.call(layout, args)]),
    ]);

    process.attach(sandbox.start({ env, wasi_snapshot_preview1: system.wasiImport }));
    system.inst = { exports: process.exports };
    const follower = new Follower(process);
    const watcher = new Watcher(process, follower);
    const memory = new NativeMemory(process, watcher);
    const unexplained = new UnexplainedCalls(process, watcher, memory);
    const threads: Threads = new Threads(process, watcher, memory);
    const api = new Api(process, watcher, threads);
    const replaced = {
      ...threads.functions(),
      abort: () => fail(process.crash('the program called abort()')),
    };
    process.platform = connect({
      kind: 'native',
      memory,
      locateSource,
      readFile,
      heldMutexes: () => threads.heldMutexes(),
    });
    try {
      const status = untilExit(process.exports._start);
      threads.settle();
      // Flushed work drains here, and its callbacks may call exit too.
      untilExit(() => process.platform.exit());
      return status;
    } catch (error) {
      const trap = describeTrap(error);
      throw trap ? process.crash(trap) : error;
    } finally {
      watcher.flush();
    }
  }
  return { run };
}

function untilExit(run: () => void): number {
  try {
    run();
    return 0;
  } catch (error) {
    if (error instanceof WASIProcExit) return error.code & 0xff;
    throw error;
  }
}

function fail(error: Error): never {
  throw error;
}
