// Turns the runtime's results into what a script receives. Plain numbers cross as they are, and the rest as JSON.

import type { Info } from '../../spec/api/info.ts';
import type { Mapping, Parameter, Result } from '../../spec/api/parameters.ts';
import { isHandleType } from '../../spec/api/types.ts';
import { unreachable } from '../../spec/unreachable.ts';
import type { Reply, Special } from './guest/protocol.ts';
import type { ScriptMemory } from './memory.ts';

export function replyFor(
  result: Result,
  value: unknown,
  parameters: readonly Parameter[],
  memory: ScriptMemory,
): Reply {
  switch (result.kind) {
    case 'status':
    case 'void':
      return undefined;
    case 'event':
    case 'handle':
      return value as number;
    case 'info': {
      const info = infoValue(value as Info);
      return typeof info === 'number' ? info : JSON.stringify(info);
    }
    case 'numbers': {
      const numbers = Object.values(value as Record<string, number>);
      return numbers.length === 1 ? numbers[0] : JSON.stringify(value);
    }
    case 'list':
      return JSON.stringify((value as unknown[]).map((item) => typed(result.type, item)));
    case 'pointer': {
      const { address, size } = value as { address: number; size: number };
      return JSON.stringify(memory.handOver(address, size));
    }
    case 'mapping': {
      const { address, size, event, ...pitches } = value as Mapping;
      const isImage = parameters.some(({ kind }) => kind === 'number-out');
      const properties = { event: typed('cl_event', event), ...(isImage && pitches) };
      return JSON.stringify(memory.handOver(address, size, properties));
    }
    default:
      return unreachable(result);
  }
}

export function callbackArguments(
  parameters: readonly Parameter[],
  args: unknown[],
  memory: ScriptMemory,
): string {
  const values = parameters.map((parameter, index) => {
    if (parameter.kind === 'handle') return typed(parameter.type, args[index]);
    if (parameter.kind !== 'list') return args[index];
    return (args[index] as number[]).map((address) => memory.handOver(address, memory.extent(address)));
  });
  return JSON.stringify(values);
}

/** A handle as the object that stands for it. Any other value is itself. */
export function typed(type: string, value: unknown): unknown {
  return isHandleType(type) ? ({ $: 'handle', type, handle: value as number } satisfies Special) : value;
}

function infoValue(info: Info): unknown {
  if (info.kind === 'scalar') return typed(info.type, info.value);
  if (info.kind === 'array') return info.value.map((item) => typed(info.type, item));
  if (info.kind !== 'binaries') return info.value;
  return info.value.map((bytes): Special => ({ $: 'bytes', bytes: [...bytes] }));
}
