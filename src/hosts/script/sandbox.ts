// QuickJS with the guest's prelude loaded. One sandbox serves every script of a thread, one run at a time.

import { CL } from '../../spec/constants.ts';
import { SCRIPT_FUNCTIONS } from './functions.ts';
import { installAccesses } from './guest/accesses.ts';
import { installApi } from './guest/api.ts';
import { installBlocks } from './guest/blocks.ts';
import { installConsole } from './guest/console.ts';
import { installEnvironment } from './guest/environment.ts';
import { ACCESS, TAGS, WATCH, type GuestCalls, type HostCalls, type Setup } from './guest/protocol.ts';
import { installThreads } from './guest/threads.ts';
import { QuickJS, type HostFunction, type Snapshot, type Value } from './quickjs.ts';
import { STEPS_PER_TICK } from './fuel.ts';

/** One run's answers to the guest. */
export type Handlers = Record<Exclude<keyof HostCalls, 'setWire'>, HostFunction>;

const HANDLER_NAMES = [
  'call',
  'setEvaluations',
  'label',
  'pin',
  'nameBlock',
  'alias',
  'access',
  'copied',
  'tick',
  'spin',
  'sleep',
  'now',
  'print',
  'programArguments',
  'readFile',
  'readText',
  'exit',
  'crash',
] as const satisfies (keyof Handlers)[];

const GUEST_CALLS = [
  'define',
  'main',
  'runCallback',
  'allocate',
  'setWatch',
  'watchShared',
  'unpin',
] as const satisfies (keyof GuestCalls)[];

/** The arrays' constructors are wrapped last, so that the other parts hold the fast originals. */
const PARTS = [
  installThreads,
  installBlocks,
  installApi,
  installConsole,
  installEnvironment,
  installAccesses,
];

/** WebAssembly memory never shrinks. A sandbox that has grown past this is left to the programs that use it. */
const REUSED_UP_TO_BYTES = 128 * 2 ** 20;

const ignore = (): void => {};

export class Sandbox {
  /** Where the arguments of an API call are. */
  wire = 0;
  readonly guest: Record<keyof GuestCalls, Value>;
  private handlers?: Handlers;
  private readonly firstWire: number;
  private readonly blank: Snapshot;

  constructor(readonly vm: QuickJS) {
    const setup: Setup = {
      tags: TAGS,
      watch: WATCH,
      access: ACCESS,
      constants: CL,
      functions: SCRIPT_FUNCTIONS.map(({ name, handle }) => ({ name, handle })),
      stepsPerTick: STEPS_PER_TICK,
    };
    const provide = vm.evaluate('(globalThis.host = {}, (name, body) => { host[name] = body; })', 'prelude');
    for (const name of HANDLER_NAMES) {
      vm.call(
        provide,
        vm.newValue(name),
        vm.defineFunction((args) => this.handlers![name](args)),
      );
    }
    const setWire = vm.defineFunction((args) => void (this.wire = args.dataPointer(0)));
    vm.call(provide, vm.newValue('setWire'), setWire);

    const calls = vm.evaluate(
      `'use strict'; {
        const guest = { setup: ${JSON.stringify(setup)}, host, hooks: {}, calls: {} };
        delete globalThis.host;
        for (const install of [${PARTS.join(',\n')}]) install(guest);
        guest.calls;
      }`,
      'prelude',
    );
    this.guest = Object.fromEntries(
      GUEST_CALLS.map((name) => [name, vm.property(calls, name)]),
    ) as Sandbox['guest'];
    this.firstWire = this.wire;
    this.blank = vm.snapshot();
  }

  /** Between runs, this means that the last one was ended from outside, and has left the C stack unbalanced. */
  get isRunning(): boolean {
    return this.handlers !== undefined;
  }

  /** Compiles modules into a state from which runs can start. Throws GuestException. */
  compile(modules: readonly { code: string; name: string }[]): Snapshot {
    const { vm } = this;
    vm.restore(this.blank);
    vm.onInterrupt = ignore;
    vm.enter(() => modules.forEach(({ code, name }) => vm.call(this.guest.define, vm.evaluate(code, name))));
    return vm.snapshot();
  }

  /** The guest can be spoken to from `connect` until `returned` has run. */
  run(compiled: Snapshot, expressions: number, connect: () => Handlers, returned: () => void): void {
    const { vm } = this;
    vm.restore(compiled);
    this.wire = this.firstWire;
    try {
      vm.enter(() => {
        this.handlers = connect();
        vm.send(this.guest.main, expressions);
        returned();
      });
    } finally {
      // They would keep the whole run's trace and device memory alive.
      this.handlers = undefined;
      vm.onInterrupt = ignore;
    }
  }
}

let current: Promise<Sandbox> | undefined;

export async function sharedSandbox(): Promise<Sandbox> {
  const open = async (): Promise<Sandbox> => new Sandbox(await QuickJS.load());
  const sandbox = await (current ??= open());
  return sandbox.isRunning || sandbox.vm.bytes.length > REUSED_UP_TO_BYTES ? (current = open()) : sandbox;
}
