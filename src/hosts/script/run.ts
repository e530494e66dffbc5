// One run of a script: answers the guest's calls with the platform's.

import { ClError } from '../../runtime/cl-error.ts';
import { HostCrash, type Host, type Platform } from '../../runtime/host.ts';
import { bytesOf } from '../../scenario/content.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { Parameter } from '../../spec/api/parameters.ts';
import { LimitExceeded, LIMITS } from '../../spec/limits.ts';
import type { SourceLocator } from '../locate-source.ts';
import { findFile, readTextFile } from '../scenario-files.ts';
import { WrongArgument } from './arguments.ts';
import { locateStack, type Bundle } from './build/bundle.ts';
import { ACCESS_STEPS, API_CALL_STEPS, CALL_STEPS, Fuel, outOfFuel, STEPS_PER_TICK } from './fuel.ts';
import { SCRIPT_FUNCTIONS, type CallContext, type ScriptFunction } from './functions.ts';
import { ACCESS, type Crash, type Reply, type Special } from './guest/protocol.ts';
import { ScriptMemory } from './memory.ts';
import { GuestException, type Snapshot } from './quickjs.ts';
import { ReadyMade } from './ready-made.ts';
import { callbackArguments } from './results.ts';
import type { Handlers, Sandbox } from './sandbox.ts';
import { SharedVariables } from './shared-variables.ts';
import { decodeArguments } from './values.ts';

/** What all runs of a script share. */
export interface CompiledScript {
  scenario: Scenario;
  bundle: Bundle;
  sandbox: Sandbox;
  snapshot: Snapshot;
  kernelSources: string[];
  locateSource: SourceLocator;
}

class Exit {
  constructor(readonly code: number) {}
}

export function runScript(script: CompiledScript, connect: (host: Host) => Platform): number {
  const { sandbox, scenario, locateSource } = script;
  const memory = new ScriptMemory(sandbox);
  let run: ScriptRun | undefined;
  try {
    sandbox.run(
      script.snapshot,
      script.bundle.sharing?.length ?? 0,
      () => {
        const readFile: Host['readFile'] = (path) => readTextFile(scenario.files, path);
        run = new ScriptRun(script, connect({ kind: 'script', memory, locateSource, readFile }), memory);
        return run.handlers();
      },
      () => run!.exit(),
    );
    return 0;
  } catch (error) {
    run?.checkMemory();
    if (error instanceof Exit) return error.code;
    if (error instanceof GuestException) {
      throw new HostCrash(`uncaught ${error.message}`, locateStack(script.bundle, error.guestStack));
    }
    // Deeply nested data can exhaust the engine's stack inside a built-in, before QuickJS notices.
    if (error instanceof Error && /call stack size|too much recursion/.test(error.message)) {
      throw new HostCrash('uncaught InternalError: stack overflow');
    }
    throw error;
  } finally {
    memory.closed = true;
  }
}

class ScriptRun implements CallContext {
  readonly readyMade: ReadyMade;
  private readonly fuel: Fuel;
  private readonly variables: SharedVariables;
  /** The platform's number for each of the bundle's sites. */
  private readonly platformSites: number[] = [];
  private lastSite = 0;
  private callDepth = 0;
  private isExiting = false;

  constructor(
    private readonly script: CompiledScript,
    readonly platform: Platform,
    readonly memory: ScriptMemory,
  ) {
    this.readyMade = new ReadyMade(platform, script.kernelSources);
    this.variables = new SharedVariables(script.sandbox.vm, script.bundle.sharing, platform);
    this.fuel = new Fuel((site) => script.bundle.sites[site].isLoop === true);
    script.sandbox.vm.onInterrupt = this.interrupted.bind(this);
  }

  private interrupted(): void {
    this.checkMemory();
    if (this.fuel.interrupt())
      throw new LimitExceeded(
        'one call of a built-in function, such as a regular expression, ran for too long',
      );
  }

  handlers(): Handlers {
    const { platform, memory, fuel } = this;
    const { scenario, bundle, sandbox } = this.script;
    const { vm } = sandbox;
    return {
      call: (args) => this.call(SCRIPT_FUNCTIONS[args.number(0)], args.number(1), args.string(2)),
      setEvaluations: (args) => void (this.variables.pointer = args.dataPointer(0)),
      label: (args) => {
        const [name, element] = [bundle.names[args.number(1)], args.number(2)];
        platform.label(args.number(0), element < 0 ? name : `${name}[${element}]`);
      },
      pin: (args) =>
        memory.pin(args.number(0), args.dataPointer(1), args.number(2), bundle.names[args.number(3)]),
      nameBlock: (args) => memory.name(args.number(0), bundle.names[args.number(1)]),
      alias: (args) => {
        const size = args.number(1);
        return { value: vm.newArrayBufferAt(memory.pointerAt(args.number(0), size), size) };
      },
      access: (args) => {
        fuel.charge(ACCESS_STEPS);
        this.access(args.number(0), args.number(1), args.number(2), this.site(args.number(3)));
      },
      copied: (args) => void platform.definedness.copy(args.number(0), args.number(1), args.number(2)),
      tick: (args) => this.tick(Math.ceil(args.number(0)), args.number(1)),
      spin: (args) => this.spin(args.number(0)),
      sleep: (args) => {
        fuel.charge(CALL_STEPS);
        this.variables.report();
        if (bundle.sites[args.number(1)].isInWait) platform.goRound();
        platform.sleep(Math.round(args.number(0) * 1e6), this.site(args.number(1)));
      },
      now: () => platform.now(),
      print: (args) => {
        fuel.charge(CALL_STEPS);
        this.checkMemory();
        platform.print(args.number(0) ? 'stderr' : 'stdout', JSON.parse(args.string(1)) as string);
      },
      programArguments: () => JSON.stringify(scenario.settings.args),
      readFile: (args) => {
        const file = findFile(scenario.files, JSON.parse(args.string(0)) as string);
        if (!file) return -1;
        const bytes = bytesOf(file.content);
        if (args.number(1)) vm.bytes.set(bytes, args.dataPointer(2));
        return bytes.length;
      },
      readText: (args) => {
        const path = JSON.parse(args.string(0)) as string | null;
        const text = path === null ? scenario.settings.stdin : readTextFile(scenario.files, path)?.text;
        fuel.charge(text?.length ?? 0);
        return JSON.stringify(text?.replaceAll('\r\n', '\n') ?? null);
      },
      exit: (args) => {
        const code = args.number(0);
        this.exit();
        throw new Exit(code);
      },
      crash: (args) => {
        const { message, stack, reported } = JSON.parse(args.string(0)) as Crash;
        const location = locateStack(bundle, stack) ?? bundle.sites[args.number(1)].location;
        throw new HostCrash(`uncaught ${message}`, location, reported);
      },
    };
  }

  /** Flushed work still runs, and one of its callbacks may call exit() as well. */
  exit(): void {
    this.checkMemory();
    if (this.isExiting) return;
    this.isExiting = true;
    this.variables.report();
    this.platform.exit();
  }

  /** A script could catch QuickJS's own error, and a limit must not be caught. */
  checkMemory(): void {
    if (!this.script.sandbox.vm.outOfMemory) return;
    throw new LimitExceeded(
      `the script needs more memory than its limit of ${LIMITS.scriptMemoryBytes / 2 ** 20} MB`,
    );
  }

  bytesAt(address: number, size: number): Uint8Array {
    const site = this.site(this.lastSite);
    this.access(ACCESS.copy, address, size, site);
    if (this.memory.isFollowed(address)) this.platform.definedness.pass(address, size, site);
    return this.memory.read(address, size).slice();
  }

  /** `kind` is one of ACCESS. */
  private access(kind: number, address: number, size: number, site: number): void {
    const { memory, platform } = this;
    const writes = kind === ACCESS.write || kind === ACCESS.paste;
    if (memory.isWatched(address, writes)) platform.access(writes ? 'write' : 'read', address, size, site);
    if (!memory.isFollowed(address)) return;
    if (kind === ACCESS.read) platform.definedness.use(address, size, site);
    else if (kind === ACCESS.write) platform.definedness.define(address, size);
  }

  callback(index: number, parameters: readonly Parameter[]): (...args: unknown[]) => void {
    const { vm, guest } = this.script.sandbox;
    return (...args) => {
      // A process that has exited runs no more callbacks.
      if (this.memory.closed) return;
      this.variables.asThread(() =>
        vm.send(guest.runCallback, index, callbackArguments(parameters, args, this.memory)),
      );
    };
  }

  private site(site: number): number {
    this.lastSite = site;
    return (this.platformSites[site] ??= this.platform.site(this.script.bundle.sites[site].location));
  }

  private call(callee: ScriptFunction, site: number, strings: string): Reply {
    const { sandbox, bundle } = this.script;
    this.checkMemory();
    this.fuel.charge(API_CALL_STEPS);
    this.variables.report();
    const values = decodeArguments(
      sandbox.vm.data,
      sandbox.wire,
      strings ? (JSON.parse(strings) as string[]) : [],
    );
    this.callDepth++;
    try {
      const reply = callee.invoke(values, this, this.site(site), bundle.sites[site].ignores === callee.name);
      if (this.callDepth === 1) this.memory.sweep();
      return reply;
    } catch (error) {
      return JSON.stringify(catchable(error, callee));
    } finally {
      this.callDepth--;
    }
  }

  private tick(steps: number, site: number): number {
    const { fuel, platform } = this;
    this.checkMemory();
    fuel.tick(steps);
    this.variables.report();
    if (!fuel.isSpent) {
      platform.compute(steps, this.site(site));
      return STEPS_PER_TICK;
    }
    const culprit = fuel.search(site, steps);
    if (culprit === undefined) return 0;
    const { location, isLoop } = this.script.bundle.sites[culprit];
    platform.compute(0, this.site(culprit));
    throw outOfFuel(location, isLoop === true);
  }

  private spin(site: number): void {
    this.fuel.charge(CALL_STEPS);
    this.variables.report();
    this.platform.goRound();
    this.platform.spin(this.site(site));
  }
}

/** Rethrows what a script may not catch. */
function catchable(error: unknown, { name, probe }: ScriptFunction): Special {
  if (error instanceof WrongArgument) return { $: 'type-error', message: `${name}: ${error.message}` };
  if (!(error instanceof ClError)) throw error;
  return {
    $: 'cl-error',
    name: error.errorName,
    code: error.code,
    message: `${name}: ${error.message}`,
    reported: !probe,
  };
}
