// The OpenCL functions, constants and objects of a script. Values cross as they are: the engine judges them.

import type { HandleType } from '../../../spec/api/types.ts';
import type { Guest, Reply, Special, View } from './protocol.ts';

export function installApi(guest: Guest): void {
  const { host, hooks, calls, setup } = guest;
  const { tags } = setup;
  const { isView } = ArrayBuffer;
  const { isArray } = Array;
  const { parse, stringify } = JSON;
  const Wire = Float64Array;
  const globals = globalThis as Record<string, unknown>;
  const MAX_DEPTH = 3;

  class ClObject {
    constructor(
      readonly $handle: number,
      readonly $type: HandleType,
      readonly $serial: number,
    ) {}

    toString(): string {
      return `[${this.$type} ${this.$handle}]`;
    }
  }

  class ClError extends Error {
    constructor(
      name: string,
      readonly code: number,
      message: string,
      reported: boolean,
    ) {
      super(message);
      Object.defineProperties(this, { name: { value: name }, $reported: { value: reported } });
    }
  }

  const objects = new Map<number, ClObject>();
  const callbacks: ((...args: unknown[]) => void)[] = [];
  let wire = new Wire(256);
  let at = 0;
  let strings: string[] | undefined;
  let encoding = false;
  host.setWire(wire);

  function objectOf(handle: number, type: HandleType): ClObject | null {
    if (handle === 0) return null;
    let object = objects.get(handle);
    if (!object) objects.set(handle, (object = new ClObject(handle, type, hooks.made++)));
    return object;
  }

  // Writes past the end of the wire are dropped. The caller notices, and starts again with a longer one.
  function encodeList(values: unknown[], depth: number): void {
    const out = wire;
    const count = values.length;
    if (depth > MAX_DEPTH) throw new TypeError('an argument is nested too deeply');
    let i = at;
    out[i++] = count;
    for (let index = 0; index < count; index++) {
      const value = values[index];
      if (typeof value === 'number') {
        out[i++] = tags.number;
        out[i++] = value;
      } else if (value === null || value === undefined) {
        out[i++] = value === null ? tags.null : tags.undefined;
      } else if ((value as ClObject).$handle) {
        out[i++] = tags.handle;
        out[i++] = (value as ClObject).$handle;
      } else {
        at = i;
        encodeOther(value, depth);
        i = at;
      }
    }
    at = i;
  }

  function encodeOther(value: unknown, depth: number): void {
    if (isArray(value)) {
      wire[at++] = tags.list;
      encodeList(value, depth + 1);
    } else if (isView(value) || value instanceof ArrayBuffer) {
      wire[at++] = tags.memory;
      wire[at++] = guest.addressOf(value);
      wire[at++] = value.byteLength;
    } else if (typeof value === 'boolean') {
      wire[at++] = tags.boolean;
      wire[at++] = value ? 1 : 0;
    } else if (typeof value === 'function') {
      wire[at++] = tags.function;
      wire[at++] = callbacks.push(value as () => void) - 1;
    } else if (typeof value === 'object') {
      wire[at++] = tags.record;
      encodeList(Object.entries(value!).flat(), depth + 1);
    } else {
      wire[at++] = typeof value === 'bigint' ? tags.bigint : tags.string;
      wire[at++] = (strings ??= []).push(String(value)) - 1;
    }
  }

  function revive(_: string, value: Special | null): unknown {
    switch (value?.$) {
      case 'handle':
        return objectOf(value.handle, value.type);
      case 'pointer':
        return guest.pointerTo(value);
      case 'bytes':
        return new Uint8Array(value.bytes);
      case 'cl-error':
        throw new ClError(value.name, value.code, value.message, value.reported);
      case 'type-error':
        throw new TypeError(value.message);
      default:
        return value;
    }
  }

  function send(index: number, args: unknown[]): Reply {
    const { site } = hooks;
    if (encoding) throw new TypeError("a getter cannot call OpenCL while another call's arguments are read");
    encoding = true;
    try {
      for (;;) {
        at = 0;
        strings = undefined;
        encodeList(args, 0);
        if (at <= wire.length) break;
        host.setWire((wire = new Wire(2 * at)));
      }
    } finally {
      encoding = false;
    }
    return host.call(index, site, strings ? stringify(strings) : '');
  }

  const functions: Record<string, (...args: unknown[]) => unknown> = {};
  setup.functions.forEach(({ name, handle }, index) => {
    functions[name] = (...args) => {
      const reply = send(index, args);
      if (typeof reply === 'string') return parse(reply, revive);
      return handle && reply !== undefined ? objectOf(reply, handle) : reply;
    };
    Object.defineProperty(functions[name], 'name', { value: name });
    // These four are values to a script, made when it first uses them.
    if (!['platform', 'device', 'devices', 'context'].includes(name)) globals[name] = functions[name];
    else Object.defineProperty(globals, name, { get: functions[name], configurable: true });
  });
  Object.assign(globals, setup.constants, { ClError, addressOf: (view: View) => guest.addressOf(view) });

  // Only what the expression itself made is named: `const first = events.at(0)` renames nothing.
  function label(made: number, value: unknown, name: number, element: unknown, depth: number): void {
    const object = value as ClObject;
    if (object.$handle) {
      const index = typeof element === 'number' ? element : -1;
      if (object.$serial >= made) host.label(object.$handle, name, index);
    } else if (isView(value) || value instanceof ArrayBuffer) {
      guest.nameArray(value, name);
    } else if (depth === 0 && hooks.made > made && isArray(value)) {
      value.forEach((item, index) => item && label(made, item, name, index, 1));
    }
  }

  hooks.made = 0;
  hooks.label = (made, value, name, element) => {
    if (typeof value === 'object' && value !== null) label(made, value, name, element, 0);
    return value;
  };

  hooks.labelEach = (made, values, names) => {
    if (isArray(values)) names.forEach((name, index) => name >= 0 && hooks.label(made, values[index], name));
    return values;
  };

  calls.runCallback = (index, json) => {
    const { site } = hooks;
    guest.runThread(index + 1, () => callbacks[index](...(parse(json, revive) as unknown[])));
    hooks.site = site;
  };
}
