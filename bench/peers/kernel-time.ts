// The time that a run spends in kernels: starting groups, running them with their checks, and harvesting shadows.

import { loadScenario } from '../../src/cli/load-scenario.ts';
import { prepareLocally } from '../../src/cli/local-engine.ts';
import { run } from '../../src/engine/run.ts';
import { Group } from '../../src/machine/group.ts';
import { KernelLaunch } from '../../src/machine/launch.ts';
import { ProgramCache } from '../../src/runtime/api/index.ts';
import type { Job } from './programs.ts';

let spent = 0;

function counted<This, Args extends unknown[], Result>(method: (this: This, ...args: Args) => Result) {
  return function (this: This, ...args: Args): Result {
    const start = performance.now();
    const result = method.apply(this, args);
    spent += performance.now() - start;
    return result;
  };
}

KernelLaunch.prototype.startGroup = counted(KernelLaunch.prototype.startGroup);
Group.prototype.run = counted(Group.prototype.run);
KernelLaunch.prototype.finish = counted(KernelLaunch.prototype.finish);

/** The runs share their compiled kernels, so all but the first are warm. */
export async function kernelMilliseconds({ folder, args }: Job, runs: number): Promise<number[]> {
  const prepared = await prepareLocally(await loadScenario(folder, {}, args));
  const cache = new ProgramCache();
  return Array.from({ length: runs }, () => {
    spent = 0;
    run(prepared, { cache });
    return spent;
  });
}
