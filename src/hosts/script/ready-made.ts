// `context`, `device` and `kernel(name)`: ordinary API calls, made for the script when it first needs them.

import type { Platform } from '../../runtime/host.ts';
import { textOf } from '../../scenario/content.ts';
import type { ScenarioFile } from '../../scenario/scenario.ts';
import { WHOLE_LIST } from '../../spec/api/parameters.ts';
import { CL } from '../../spec/constants.ts';
import { normalizePath } from '../scenario-files.ts';
import { WrongArgument } from './arguments.ts';

/** The texts of the .cl files, but for those that another one includes. */
export function kernelSources(files: readonly ScenarioFile[]): string[] {
  const sources = files
    .filter(({ path }) => path.endsWith('.cl'))
    .map(({ path, content }) => ({ path, text: textOf(content) }));
  const included = new Set<string>();
  for (const { path, text } of sources) {
    for (const [, name] of text.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<](.+?)[">]/gm)) {
      included.add(normalizePath(name)).add(normalizePath(`${path}/../${name}`));
    }
  }
  return sources.filter(({ path }) => !included.has(path)).map(({ text }) => `${text}\n`);
}

export class ReadyMade {
  private platformHandle?: number;
  private deviceHandles?: number[];
  private contextHandle?: number;
  private readonly programs = new Map<string, number>();

  constructor(
    private readonly platform: Platform,
    private readonly sources: readonly string[],
  ) {}

  platformId(site: number): number {
    return (this.platformHandle ??= this.platform.call('clGetPlatformIDs', [WHOLE_LIST], site)[0]);
  }

  devices(site: number): number[] {
    return (this.deviceHandles ??= this.platform.call(
      'clGetDeviceIDs',
      [this.platformId(site), CL.CL_DEVICE_TYPE_ALL, WHOLE_LIST],
      site,
    ));
  }

  context(site: number): number {
    if (this.contextHandle === undefined) {
      this.contextHandle = this.platform.call('clCreateContext', [null, this.devices(site), null], site);
      this.platform.label(this.contextHandle, 'context');
    }
    return this.contextHandle;
  }

  kernel(name: string, options: string, site: number): number {
    if (this.sources.length === 0) throw new WrongArgument(`there is no .cl file to take '${name}' from`);
    const { platform, programs } = this;
    if (!programs.has(options)) {
      const program = platform.call('clCreateProgramWithSource', [this.context(site), this.sources], site);
      const allOptions = options.includes('-cl-std=') ? options : `-cl-std=CL2.0 ${options}`.trim();
      platform.call('clBuildProgram', [program, [], allOptions, null], site);
      programs.set(options, program);
    }
    return platform.call('clCreateKernel', [programs.get(options)!, name], site);
  }
}
