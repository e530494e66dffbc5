// Sees every way in which a script can reach the bytes of an array.
//
// Arrays stay real typed arrays, so they cost nothing while none is watched. Indexing is rewritten in the script's
// source to pass through the hooks. Every other route is a built-in, which is wrapped here.

import type { Guest, View } from './protocol.ts';

type Typed = Uint8Array;
type Method = (this: never, ...args: never[]) => unknown;
type Methods = Record<PropertyKey, Method>;
type Key = never;

export function installAccesses(guest: Guest): void {
  const { hooks, touch, isWatched } = guest;
  const { read: READ, write: WRITE, copy: COPY, paste: PASTE } = guest.setup.access;
  const { apply, construct } = Reflect;
  const { isView } = ArrayBuffer;
  const TypedArray = Object.getPrototypeOf(Uint8Array) as Uint8ArrayConstructor;
  const typedMethods = TypedArray.prototype as unknown as Methods;
  /** Built-ins work through this many elements in the time of one step of a script. */
  const ELEMENTS_PER_STEP = 4;

  const isTyped = (value: unknown): value is Typed => isView(value) && 'BYTES_PER_ELEMENT' in value;

  function touchRange(array: Typed, start: number, end: number, kind: number, site: number): void {
    const size = array.BYTES_PER_ELEMENT;
    touch(array, start * size, (end - start) * size, kind, site);
  }

  /** -1 unless the key names an element. */
  function indexIn(array: Typed, key: unknown): number {
    const index = typeof key === 'number' ? key : typeof key === 'symbol' ? -1 : Number(key);
    return index >= 0 && index < array.length && index % 1 === 0 ? index : -1;
  }

  function touchKey(array: Typed, key: unknown, kind: number, site: number): void {
    const index = indexIn(array, key);
    const size = array.BYTES_PER_ELEMENT;
    if (index >= 0) touch(array, index * size, size, kind, site);
  }

  /** Between arrays of different types it is a conversion, which uses the values. */
  function copyRange(
    to: Typed,
    start: number,
    from: Typed,
    first: number,
    count: number,
    site: number,
  ): void {
    const isCopy = to[Symbol.toStringTag] === from[Symbol.toStringTag];
    const size = to.BYTES_PER_ELEMENT;
    touchRange(from, first, first + count, isCopy ? COPY : READ, site);
    touchRange(to, start, start + count, isCopy ? PASTE : WRITE, site);
    if (isCopy) guest.carry(to, start * size, from, first * size, count * size);
  }

  function readAll(value: unknown): void {
    if (guest.watching && isTyped(value)) touch(value, 0, value.byteLength, READ, hooks.site);
  }

  /** A position as `slice` reads it. */
  function clamp(position: unknown, length: number, otherwise: number): number {
    if (position === undefined) return otherwise;
    const index = Math.trunc(Number(position)) || 0;
    return index < 0 ? Math.max(0, length + index) : Math.min(length, index);
  }

  const reporting: ProxyHandler<{ array: Typed; site: number }> = {
    get({ array, site }, key) {
      touchKey(array, key, READ, site);
      const value: unknown = array[key as Key];
      return typeof value === 'function' && key !== 'constructor' ? value.bind(array) : value;
    },
    set({ array, site }, key, value: number) {
      touchKey(array, key, WRITE, site);
      array[key as Key] = value;
      return true;
    },
    has: ({ array }, key) => key in array,
  };

  hooks.guard = (array, site, always) =>
    isView(array) && (always || isWatched(array)) && isTyped(array)
      ? new Proxy({ array, site }, reporting)
      : array;

  // The target is guarded first, then the source is read, and then the target is set.
  let fetched: { array: Typed; index: number } | undefined;
  const fetching: ProxyHandler<{ array: Typed; site: number }> = {
    get({ array }, key) {
      fetched = { array, index: indexIn(array, key) };
      return array[key as Key];
    },
  };
  const pasting: ProxyHandler<{ array: unknown; site: number }> = {
    set({ array, site }, key, value) {
      const from = fetched;
      fetched = undefined;
      const index = isTyped(array) ? indexIn(array, key) : -1;
      if (from && from.index >= 0 && index >= 0)
        copyRange(array as Typed, index, from.array, from.index, 1, site);
      else {
        if (from) touchKey(from.array, from.index, READ, site);
        hooks.write(array, key, site);
      }
      (array as unknown[])[key as Key] = value;
      return true;
    },
  };
  hooks.source = (array, site) =>
    isTyped(array) && isWatched(array) ? new Proxy({ array, site }, fetching) : array;
  hooks.target = (array, site) => new Proxy({ array, site }, pasting);

  const reporter = (kind: number) => (array: unknown, key: unknown, site: number) => {
    if (isView(array) && isWatched(array)) touchKey(array as Typed, key, kind, site);
    return key;
  };
  hooks.read = reporter(READ);
  hooks.write = reporter(WRITE);
  hooks.update = (array, key, site) => hooks.write(array, hooks.read(array, key, site), site);

  hooks.store = (made, object, key, value, site, name) => {
    if (guest.watching) hooks.write(object, key, site);
    if (typeof value === 'object' && name >= 0) hooks.label(made, value, name, key);
    return ((object as unknown[])[key as Key] = value);
  };

  hooks.readAll = (value, site) => {
    hooks.site = site;
    readAll(value);
    return value;
  };

  /** Calls `before` with the receiver and the arguments of each call of a built-in. */
  function precede<Self>(owner: object, name: string, before: (self: Self, args: unknown[]) => void): void {
    const original = (owner as Methods)[name];
    (owner as Methods)[name] = function (this: Self, ...args: unknown[]): unknown {
      before(this, args);
      return apply(original, this, args);
    };
  }

  /** Calls `after` with the result, the receiver and the arguments. */
  function follow<Self>(
    owner: object,
    name: string,
    after: (result: Self, self: Self, args: unknown[]) => void,
  ): void {
    const original = (owner as Methods)[name];
    (owner as Methods)[name] = function (this: Self, ...args: unknown[]): unknown {
      const result = apply(original, this, args) as Self;
      after(result, this, args);
      return result;
    };
  }

  /** For a method that covers one range of its array. */
  function covers(name: string, kind: number, startAt = -1): void {
    precede<Typed>(typedMethods, name, (array, args) => {
      const start = clamp(args[startAt], array.length, 0);
      const end = startAt < 0 ? array.length : clamp(args[startAt + 1], array.length, array.length);
      if (guest.watching) touchRange(array, start, end, kind, hooks.site);
      if (end > start) guest.burn((end - start) / ELEMENTS_PER_STEP);
    });
  }

  for (const name of ['join', 'toLocaleString', 'toReversed', 'toSorted', 'with']) covers(name, READ);
  for (const name of ['reverse', 'sort']) {
    covers(name, WRITE);
    precede<Typed>(typedMethods, name, (array) => readAll(array));
  }
  covers('fill', WRITE, 1);

  follow<Typed>(typedMethods, 'slice', (part, array, [start]) => {
    if (guest.watching) copyRange(part, 0, array, clamp(start, array.length, 0), part.length, hooks.site);
    guest.burn(part.length / ELEMENTS_PER_STEP);
  });

  precede<Typed>(typedMethods, 'set', (array, [source, offset]) => {
    const start = Math.trunc(Number(offset)) || 0;
    const end = start + ((source as Typed | undefined)?.length ?? 0);
    if (start < 0 || end > array.length) return;
    if (guest.watching && isTyped(source)) copyRange(array, start, source, 0, end - start, hooks.site);
    else if (guest.watching) touchRange(array, start, end, WRITE, hooks.site);
    guest.burn((end - start) / ELEMENTS_PER_STEP);
  });

  precede<Typed>(typedMethods, 'copyWithin', (array, [target, start, end]) => {
    const { length } = array;
    const [to, from] = [clamp(target, length, 0), clamp(start, length, 0)];
    const count = Math.max(0, Math.min(clamp(end, length, length) - from, length - to));
    copyRange(array, to, array, from, count, hooks.site);
    guest.burn(count / ELEMENTS_PER_STEP);
  });

  // A search may stop early, so Array's version of it reads through a guard.
  for (const name of ['at', 'includes', 'indexOf', 'lastIndexOf']) {
    const [original, general] = [typedMethods[name], (Array.prototype as unknown as Methods)[name]];
    typedMethods[name] = function (this: Typed, ...args: unknown[]): unknown {
      if (name !== 'at') guest.burn(this.length / ELEMENTS_PER_STEP);
      const array = guest.watching ? hooks.guard(this, hooks.site) : this;
      return apply(array === this ? original : general, array, args);
    };
  }

  // These hand each element to a function, which may itself start or end a watch.
  const visitors = 'every filter find findIndex findLast findLastIndex forEach map reduce reduceRight some';
  for (const name of visitors.split(' ')) {
    const original = typedMethods[name];
    const folds = name.startsWith('reduce');
    typedMethods[name] = function (this: Typed, ...args: unknown[]): unknown {
      const { site } = hooks;
      const visit = args[0];
      if (typeof visit !== 'function') return apply(original, this, args);
      if (folds && args.length < 2) touchKey(this, name === 'reduce' ? 0 : this.length - 1, READ, site);
      const read = (index: unknown): void => touchKey(this, index, READ, site);
      args[0] = function (this: unknown, a: unknown, b: unknown, c: unknown, d: unknown): unknown {
        if (guest.watching) read(folds ? c : b);
        return apply(visit, this, folds ? [a, b, c, d] : [a, b, c]);
      };
      return apply(original, this, args);
    };
  }

  function* iterate(array: Typed, site: number, withIndex: boolean): Generator<unknown> {
    for (let index = 0; index < array.length; index++) {
      if (guest.watching) touchRange(array, index, index + 1, READ, site);
      if (index % 256 === 255) guest.burn(4096);
      yield withIndex ? [index, array[index]] : array[index];
    }
  }
  typedMethods.values = typedMethods[Symbol.iterator] = function (this: Typed): unknown {
    return iterate(this, hooks.site, false);
  };
  typedMethods.entries = function (this: Typed): unknown {
    return iterate(this, hooks.site, true);
  };

  const toJSON = function (this: Typed): Typed {
    readAll(this);
    return this;
  };
  Object.defineProperty(typedMethods, 'toJSON', { value: toJSON, writable: true });

  for (const name of Object.getOwnPropertyNames(DataView.prototype)) {
    const [, verb, bits] = /^(get|set)\D+(\d+)$/.exec(name) ?? [];
    if (!verb) continue;
    const size = Number(bits) / 8;
    precede<DataView>(DataView.prototype, name, (view, args) => {
      if (!guest.watching) return;
      const offset = Math.trunc(Number(args[0])) || 0;
      if (offset < 0 || offset + size > view.byteLength) return;
      touch(view, offset, size, verb === 'get' ? READ : WRITE, hooks.site);
    });
  }

  follow<View>(ArrayBuffer.prototype, 'slice', (part, buffer, [start]) => {
    const [from, size] = [clamp(start, buffer.byteLength, 0), part.byteLength];
    if (guest.watching) {
      touch(buffer, from, size, COPY, hooks.site);
      guest.carry(part, 0, buffer, from, size);
    }
    guest.burn(size / 4 / ELEMENTS_PER_STEP);
  });
  // The runtime holds on to an array's bytes, so they must not move.
  for (const name of ['resize', 'transfer', 'transferToFixedLength']) {
    precede(ArrayBuffer.prototype, name, () => {
      throw new TypeError(`ArrayBuffer's ${name}() is not supported: host memory cannot move`);
    });
  }

  const globals = globalThis as unknown as Record<string, Uint8ArrayConstructor>;
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!/\d(Clamped)?Array$/.test(name)) continue;
    const Original = globals[name];
    const Wrapped: Uint8ArrayConstructor = new Proxy(Original, {
      construct(_, args: unknown[], target) {
        const array = construct(Original, args, target === Wrapped ? Original : target) as Typed;
        if (guest.watching && isTyped(args[0])) copyRange(array, 0, args[0], 0, array.length, hooks.site);
        if (args[0] !== array.buffer) guest.burn(array.length / ELEMENTS_PER_STEP);
        return array;
      },
    });
    globals[name] = (Original.prototype as { constructor: unknown }).constructor = Wrapped;
  }

  for (const name of ['values', 'entries']) precede(Object, name, (_, args) => readAll(args[0]));
  precede(Object, 'assign', (_, [target, ...sources]) => {
    for (const source of sources) readAll(source);
    if (!guest.watching || !isTyped(target)) return;
    for (const source of sources)
      for (const key in source as object) touchKey(target, key, WRITE, hooks.site);
  });
  precede(Reflect, 'apply', (_, args) => readAll(args[2]));
  precede(Reflect, 'construct', (_, args) => readAll(args[1]));
  for (const [owner, name, kind] of [
    [Reflect, 'get', READ],
    [Reflect, 'set', WRITE],
    [Reflect, 'getOwnPropertyDescriptor', READ],
    [Object, 'getOwnPropertyDescriptor', READ],
  ] as const) {
    precede(owner, name, (_, [array, key]) => isTyped(array) && touchKey(array, key, kind, hooks.site));
  }

  // Array's methods accept a typed array through `call` and `apply`.
  const arrayMethods = new Set(
    Object.values(Object.getOwnPropertyDescriptors(Array.prototype)).map((d) => d.value),
  );
  const receiver = (method: Method, self: unknown): unknown =>
    guest.watching && arrayMethods.has(method) ? hooks.guard(self, hooks.site) : self;
  const functionMethods = Function.prototype as unknown as Methods;
  functionMethods.call = function (this: Method, self: unknown, ...args: unknown[]): unknown {
    return apply(this, receiver(this, self), args);
  };
  functionMethods.apply = function (this: Method, self: unknown, args?: unknown[]): unknown {
    readAll(args);
    return apply(this, receiver(this, self), args ?? []);
  };
}
