// console.log and its kin, formatted much as Node does, but with each value on one line.

import type { Guest } from './protocol.ts';

export function installConsole(guest: Guest): void {
  const { host, hooks } = guest;
  const { stringify } = JSON;
  const MAX_ITEMS = 1000;
  const MAX_DEPTH = 4;

  function items(count: number, show: (index: number) => string): string {
    const shown: string[] = [];
    for (let i = 0; i < Math.min(count, MAX_ITEMS); i++) shown.push(show(i));
    if (count > MAX_ITEMS) shown.push(`… ${count - MAX_ITEMS} more`);
    guest.burn(100 * shown.length);
    return shown.join(', ');
  }

  function inspect(value: unknown, parents: unknown[] = []): string {
    if (typeof value === 'string') return `'${stringify(value).slice(1, -1).replaceAll('\\"', '"')}'`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'function') return `[function ${value.name || '(anonymous)'}]`;
    if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
    if (parents.includes(value)) return '[circular]';
    if (value instanceof Error) return `${value.name}: ${value.message}`;
    if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
    if (value instanceof RegExp || '$handle' in value) return String(value);

    const className = (value.constructor as (() => void) | undefined)?.name ?? 'Object';
    const inner = (item: unknown): string => inspect(item, [...parents, value]);
    if (value instanceof ArrayBuffer || value instanceof DataView) return `${className}(${value.byteLength})`;
    if (ArrayBuffer.isView(value)) {
      const array = value as Uint8Array;
      const size = Math.min(array.length, MAX_ITEMS) * array.BYTES_PER_ELEMENT;
      if (guest.watching) guest.touch(array, 0, size, guest.setup.watch.reads, hooks.site);
      return `${className}(${array.length}) [${items(array.length, (i) => inspect(array[i]))}]`;
    }
    if (parents.length >= MAX_DEPTH) return `[${className}]`;
    if (Array.isArray(value)) return `[${items(value.length, (i) => inner(value[i]))}]`;
    if (value instanceof Set || value instanceof Map) {
      const entries = [...value.entries()];
      const key = (i: number): string => (value instanceof Map ? `${inner(entries[i][0])} => ` : '');
      return `${className}(${value.size}) {${items(value.size, (i) => key(i) + inner(entries[i][1]))}}`;
    }
    const entries = Object.entries(value);
    const fields = items(entries.length, (i) => {
      const [key, field] = entries[i];
      return `${/^[\w$]+$/.test(key) ? key : inspect(key)}: ${inner(field)}`;
    });
    return (className === 'Object' ? '' : `${className} `) + (fields ? `{ ${fields} }` : '{}');
  }

  const plain = (value: unknown): string => (typeof value === 'string' ? value : inspect(value));

  function format(args: unknown[]): string {
    const first = args[0];
    if (args.length === 1) return plain(first);
    if (typeof first !== 'string' || !first.includes('%')) return args.map(plain).join(' ');
    let next = 1;
    const head = first.replace(/%[sdifoO%]/g, (directive) => {
      if (directive === '%%') return '%';
      if (next >= args.length) return directive;
      const value = args[next++];
      if (directive === '%s') return plain(value);
      if (typeof value === 'bigint' || /o/i.test(directive)) return inspect(value);
      return inspect(directive === '%i' ? Math.trunc(Number(value)) : Number(value));
    });
    return [head, ...args.slice(next).map(plain)].join(' ');
  }

  const log = (...args: unknown[]): void => host.print(0, stringify(`${format(args)}\n`));
  const error = (...args: unknown[]): void => host.print(1, stringify(`${format(args)}\n`));
  const assert = (holds: unknown, ...args: unknown[]): void => {
    if (!holds) error(args.length > 0 ? `Assertion failed: ${format(args)}` : 'Assertion failed');
  };

  guest.inspect = inspect;
  Object.assign(globalThis, { console: { log, info: log, debug: log, error, warn: error, assert } });
}
