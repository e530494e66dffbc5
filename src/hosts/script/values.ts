// A script's values on the engine's side of the wire.

import { TAGS } from './guest/protocol.ts';

export type ScriptObject =
  | { kind: 'handle'; handle: number }
  | { kind: 'memory'; address: number; size: number }
  | { kind: 'list'; items: ScriptValue[] }
  | { kind: 'record'; fields: Map<string, ScriptValue> }
  | { kind: 'function'; index: number };

export type ScriptValue = undefined | null | number | bigint | boolean | string | ScriptObject;

export function isKind<Kind extends ScriptObject['kind']>(
  value: ScriptValue,
  kind: Kind,
): value is Extract<ScriptObject, { kind: Kind }> {
  return typeof value === 'object' && value?.kind === kind;
}

export function decodeArguments(data: DataView, wire: number, strings: readonly string[]): ScriptValue[] {
  let at = wire - 8;
  const next = (): number => data.getFloat64((at += 8), true);

  function list(): ScriptValue[] {
    const items: ScriptValue[] = [];
    for (let count = next(); count > 0; count--) items.push(value());
    return items;
  }

  function value(): ScriptValue {
    switch (next()) {
      case TAGS.number:
        return next();
      case TAGS.handle:
        return { kind: 'handle', handle: next() };
      case TAGS.null:
        return null;
      case TAGS.list:
        return { kind: 'list', items: list() };
      case TAGS.memory:
        return { kind: 'memory', address: next(), size: next() };
      case TAGS.boolean:
        return next() === 1;
      case TAGS.function:
        return { kind: 'function', index: next() };
      case TAGS.string:
        return strings[next()];
      case TAGS.bigint:
        return BigInt(strings[next()]);
      case TAGS.record: {
        const flat = list();
        const fields = new Map<string, ScriptValue>();
        for (let i = 0; i < flat.length; i += 2) fields.set(String(flat[i]), flat[i + 1]);
        return { kind: 'record', fields };
      }
      default:
        return undefined;
    }
  }

  return list();
}

const DESCRIPTIONS: Record<ScriptObject['kind'], string> = {
  handle: 'an OpenCL object',
  memory: 'a typed array',
  list: 'a plain array',
  record: 'a plain object',
  function: 'a function',
};

export function describeValue(value: ScriptValue): string {
  if (typeof value === 'string') return 'a string';
  return typeof value === 'object' && value !== null ? DESCRIPTIONS[value.kind] : String(value);
}
