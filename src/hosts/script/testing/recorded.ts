// Runs a script against a platform that only takes notes, to test the host apart from the runtime.

import { scriptScenario, type ScriptOptions } from '../../../engine/testing/run-script.ts';
import type { Host, Platform } from '../../../runtime/host.ts';
import type { Location } from '../../../trace/location.ts';
import { buildScriptHost } from '../program.ts';

export interface Recording {
  lines: string[];
  /** 'read 0-4 out @7': the kind, the bytes of the array, its name and the line. */
  accesses: string[];
  calls: { name: string; args: unknown[]; line: number }[];
  labels: string[];
  error?: Error & { location?: Location };
  buildErrors: string[];
}

/** A non-blocking read or write watches the range for good. Every call returns a new handle. */
export async function record(script: string, options?: ScriptOptions): Promise<Recording> {
  const { program, findings } = await buildScriptHost(scriptScenario(script, options), 'host.ts');
  const buildErrors = findings.map(
    ({ message, locations: [at] }) => `${at.file}:${at.line}:${at.column}: ${message}`,
  );
  const recording: Recording = { lines: [], accesses: [], calls: [], labels: [], buildErrors };
  try {
    program?.run((host) => recorder(host, recording));
  } catch (error) {
    recording.error = error as Error;
  }
  return recording;
}

function recorder({ memory }: Host, { lines, accesses, calls, labels }: Recording): Platform {
  const starts = new Map<string | undefined, number>();
  const ignore = () => {};
  return {
    site: ({ line }) => line,
    call(name, args, line) {
      calls.push({ name, args, line });
      if (/Enqueue(Read|Write)Buffer$/.test(name)) {
        const [, , blocking, , size, address] = args as number[];
        starts.set(memory.nameOf(address), address);
        if (!blocking) memory.watch(address, size, name.includes('Read') ? 'all' : 'writes', 1);
      }
      if (name === 'clSetEventCallback') memory.watchShared(true);
      return (name.endsWith('IDs') ? [calls.length] : calls.length) as never;
    },
    label: (handle, name) => void (labels[handle] = name),
    print: (_, text) => void lines.push(text.slice(0, -1)),
    access(kind, address, size, line) {
      const name = memory.nameOf(address);
      if (!starts.has(name)) starts.set(name, address);
      const offset = address - starts.get(name)!;
      accesses.push(`${kind} ${offset}-${offset + size} ${name} @${line}`);
    },
    definedness: undefined as never,
    now: () => 0,
    compute: ignore,
    sleep: ignore,
    spin: ignore,
    exit: ignore,
    synchronize: ignore,
    share: ignore,
    goRound: ignore,
    leaveUncovered: ignore,
  };
}
