// Runs a program as a process of its own: on the built command, on Oclgrind and on PoCL.

import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { buildTool } from '../../conformance/native-tool.ts';
import type { Job } from './programs.ts';

export interface Usage {
  /** Processor time of all its threads. */
  milliseconds: number;
  elapsedMilliseconds: number;
  megabytes: number;
  stdout: string;
  stderr: string;
}

const OCLGRIND = ['oclgrind', '--data-races', '--uninitialized', '--check-api', '--num-threads', '1'];
const POCL = { OCL_ICD_VENDORS: 'pocl.icd', POCL_MAX_PTHREAD_COUNT: '1', POCL_TRACING: 'cq' };
const wrapper = buildTool(new URL('usage.c', import.meta.url));

/** Throws if the process hangs or fails, as the built command does when it finds an error. */
function measure(command: string[], cwd: string, env = {}): Usage {
  const { status, stdout, stderr, output } = spawnSync(wrapper, command, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });

  if (status !== 0) throw new Error(`${command.join(' ')} failed in ${cwd}:\n${stderr}`);
  const [microseconds, elapsedMicroseconds, kilobytes] = output[3]!.split(' ').map(Number);
  return {
    milliseconds: microseconds / 1000,
    elapsedMilliseconds: elapsedMicroseconds / 1000,
    megabytes: kilobytes / 1024,
    stdout,
    stderr,
  };
}

/** By folder. */
const hosts = new Map<string, string>();

function nativeCommand({ folder, args }: Job): string[] {
  if (!hosts.has(folder)) hosts.set(folder, buildTool(pathToFileURL(`${folder}host.c`), '-lOpenCL', '-lm'));
  return [hosts.get(folder)!, ...args];
}

export function onSyncpoint(command: string, { folder, args }: Job): Usage {
  return measure([process.execPath, command, 'run', '.', '--', ...args], folder);
}

export function onOclgrind(job: Job): Usage {
  return measure([...OCLGRIND, ...nativeCommand(job)], job.folder);
}

export function kernelMillisecondsOnPocl(job: Job, runs: number): number[] {
  const command = nativeCommand(job);
  return Array.from({ length: runs }, () => {
    const { stdout, stderr } = measure(command, job.folder, POCL);
    // PoCL 3.1 lists each kernel's launches and their total nanoseconds.
    const total = /^ *1\) +\w+ +\d+ +(\d+)/m.exec(stdout + stderr);
    if (!total) throw new Error(`PoCL gave no kernel time in ${job.folder}: ${stderr}`);
    return Number(total[1]) / 1e6;
  });
}
