// Runs the script's modules and callbacks: their fuel, their random numbers, and the end of one that throws.

import type { Crash, Guest, ModuleFunction } from './protocol.ts';

export function installThreads(guest: Guest): void {
  const { host, hooks, calls } = guest;
  const { stepsPerTick } = guest.setup;
  const { imul } = Math;
  const { stringify } = JSON;
  const modules: ModuleFunction[] = [];
  const loaded: object[] = [];

  // Each callback draws from a sequence of its own, so the moment at which it runs changes nobody's numbers.
  let randomState = 0;
  Math.random = () => {
    let bits = (randomState = (randomState + 0x9e3779b9) | 0);
    bits = imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };

  function describe(error: unknown): Crash {
    if (!(error instanceof Error)) return { message: guest.inspect(error), stack: '', reported: false };
    const reported = '$reported' in error && error.$reported === true;
    return { message: `${error.name}: ${error.message}`, stack: String(error.stack), reported };
  }

  guest.runThread = (id, work) => {
    const outerState = randomState;
    randomState = imul(id, 0x85ebca6b);
    try {
      work();
    } catch (error) {
      const { site } = hooks;
      host.crash(stringify(describe(error)), site);
    }
    randomState = outerState;
  };

  let builtInSteps = 0;
  guest.burn = (steps) => {
    if (!(steps > 0) || (builtInSteps += steps) < stepsPerTick) return;
    const used = builtInSteps;
    builtInSteps = 0;
    host.tick(used, hooks.site);
  };

  hooks.site = 0;
  hooks.tick = (stepsLeft, site) => host.tick(stepsPerTick - stepsLeft, site);

  // A loop that assigns and calls nothing is idle, unless a getter ran in it: that would have burnt more fuel.
  let lastSpin = -1;
  hooks.stepsAfterSpin = 0;
  hooks.spin = (site, stepsLeft, steps) => {
    if (site === lastSpin && hooks.stepsAfterSpin - stepsLeft === steps) host.spin(site);
    lastSpin = site;
  };

  const Counts = Int32Array;
  let evaluations = new Counts(0);
  hooks.enter = (expression) => {
    evaluations[2 * expression]++;
    return expression;
  };
  hooks.leave = (expression, value) => {
    evaluations[2 * expression]--;
    evaluations[2 * expression + 1]++;
    return value;
  };

  function load(module: number): object {
    if (!loaded[module]) modules[module](hooks, (loaded[module] = {}), load);
    return loaded[module];
  }

  calls.define = (module) => void modules.push(module);
  calls.main = (expressions) => {
    if (expressions > 0) host.setEvaluations((evaluations = new Counts(2 * expressions)));
    guest.runThread(0, () => load(0));
  };
}
