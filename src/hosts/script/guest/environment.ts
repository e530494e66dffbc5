// A script's surroundings: clocks, files and arguments. Nothing of the real machine shows through.

import type { Guest } from './protocol.ts';

export function installEnvironment(guest: Guest): void {
  const { host, hooks } = guest;
  const { parse, stringify } = JSON;
  const globals = globalThis as Record<string, unknown>;
  const EPOCH = Date.UTC(2020, 0, 1);

  const now = (): number => host.now() / 1e6;
  const missing = (path: string): Error => new Error(`the scenario has no file '${path}'`);

  Object.assign(globals, {
    performance: { now },
    sleep(milliseconds: number): void {
      if (!(Number.isFinite(milliseconds) && milliseconds >= 0)) {
        throw new TypeError(`sleep takes milliseconds, not ${guest.inspect(milliseconds)}`);
      }
      host.sleep(milliseconds, hooks.site);
    },
    exit: (code = 0) => host.exit(code & 0xff),
    readFile(path: string): Uint8Array {
      const json = stringify(String(path));
      const size = host.readFile(json, 0);
      if (size < 0) throw missing(path);
      const bytes = new Uint8Array(size);
      host.readFile(json, 1, bytes);
      return bytes;
    },
    readTextFile(path: string): string {
      const text = parse(host.readText(stringify(String(path)))) as string | null;
      if (text === null) throw missing(path);
      return text;
    },
    readStdin: () => parse(host.readText('null')) as string,
  });
  let args: string[] | undefined;
  Object.defineProperty(globals, 'args', {
    get: () => (args ??= parse(host.programArguments()) as string[]),
  });

  // Dates live in UTC, whatever the machine's time zone.
  const RealDate = Date;
  const dateMethods = RealDate.prototype as unknown as Record<string, unknown>;
  const { getTimezoneOffset } = RealDate.prototype;
  for (const name of Object.getOwnPropertyNames(dateMethods)) {
    if (/^[gs]etUTC/.test(name)) dateMethods[name.replace('UTC', '')] = dateMethods[name];
    else if (/^to(Locale)?(Date|Time)?String$/.test(name)) dateMethods[name] = dateMethods.toUTCString;
  }
  dateMethods.getTimezoneOffset = () => 0;
  const parseLocal = RealDate.parse;
  RealDate.now = () => EPOCH + Math.floor(now());
  RealDate.parse = (text) => {
    const time = parseLocal(text);
    const hasZone = /^\d+(-\d\d){0,2}$|\d:\d\d.*([A-Z]T|Z|UTC|[+-]\d\d)/.test(text);
    return hasZone ? time : time - 60_000 * getTimezoneOffset.call(new RealDate(time));
  };
  const timeOf = (parts: unknown[]): number => {
    if (parts.length === 0) return RealDate.now();
    if (parts.length > 1) return RealDate.UTC(...(parts as [number, number]));
    return typeof parts[0] === 'string' ? RealDate.parse(parts[0]) : (parts[0] as number);
  };
  globals.Date = dateMethods.constructor = new Proxy(RealDate, {
    apply: () => String(new RealDate(RealDate.now())),
    construct: (_, parts: unknown[], target) =>
      Reflect.construct(RealDate, [timeOf(parts)], target) as object,
  });

  const refusal = (message: string) =>
    function (): never {
      throw new TypeError(message);
    };
  const refuse = (name: string, why: string): void => {
    globals[name] = refusal(`${name} is not supported: ${why}`);
  };
  // Code made at run time would have no lines, no fuel and no watch on its arrays.
  const unchecked = 'code made at run time could not be checked';
  const functionPrototype = Function.prototype;
  refuse('eval', unchecked);
  refuse('Function', unchecked);
  (globals.Function as { prototype: unknown }).prototype = functionPrototype;
  for (const prototype of [functionPrototype, Object.getPrototypeOf(function* () {}) as object]) {
    Object.defineProperty(prototype, 'constructor', { value: globals.Function });
  }
  for (const name of ['setTimeout', 'setInterval']) refuse(name, 'call sleep(milliseconds)');
  refuse('SharedArrayBuffer', 'use an ArrayBuffer');
  refuse('FinalizationRegistry', 'release OpenCL objects explicitly');
  const noPromises = refusal(
    'promises are not supported: wait with clWaitForEvents, or use clSetEventCallback',
  );
  Object.defineProperty(globals, 'Promise', { get: noPromises });
}
