// What things are called wherever a person reads about them: the user's own names first.

import type { Location } from '../location.ts';
import { NONE } from '../table.ts';
import { COMMAND_KINDS, type CommandKind, type Trace } from '../trace.ts';
import type { Subject } from './keys.ts';

export function kindOf(trace: Trace, command: number): CommandKind {
  return COMMAND_KINDS[trace.commands.kind[command]];
}

/** The text of a `name` or `detail` cell; empty for NONE. */
export function stringAt(trace: Trace, index: number): string {
  return index === NONE ? '' : trace.strings[index];
}

export function objectName(trace: Trace, object: number): string {
  return object === NONE ? '' : stringAt(trace, trace.objects.name[object]);
}

export function queueName(trace: Trace, queue: number): string {
  return objectName(trace, trace.queues[queue].object) || `queue ${queue + 1}`;
}

/** Short, for a bar or a list: "blur", "read pixels", "barrier", "gate". */
export function commandName(trace: Trace, command: number): string {
  const { kernel, object, name } = trace.commands;
  const kind = kindOf(trace, command);
  if (kind === 'kernel') return stringAt(trace, kernel[command]) || kind;
  if (kind === 'user-event') return stringAt(trace, name[command]) || 'user event';
  return `${kind} ${objectName(trace, object[command])}`.trimEnd();
}

/** For the middle of a sentence: "kernel 'blur'", "the read of 'pixels'", "the barrier". */
export function commandPhrase(trace: Trace, command: number): string {
  const { object, name, parent } = trace.commands;
  const kind = kindOf(trace, command);
  if (kind === 'kernel') {
    return `${parent[command] === NONE ? 'kernel' : 'child kernel'} '${commandName(trace, command)}'`;
  }
  const target = objectName(trace, object[command]);
  if (target) return `the ${kind} ${kind === 'write' || kind === 'copy' ? 'to' : 'of'} '${target}'`;
  const noun = kind === 'user-event' ? 'user event' : kind;
  return name[command] === NONE ? `the ${noun}` : `${noun} '${stringAt(trace, name[command])}'`;
}

export function subjectName(trace: Trace, { table, row }: Subject): string {
  if (table === 'commands') return commandName(trace, row);
  if (table === 'calls') return stringAt(trace, trace.calls.name[row]);
  const command = trace.callbacks.command[row];
  return command === NONE ? 'destructor callback' : `callback of ${commandName(trace, command)}`;
}

export function subjectLocation(trace: Trace, { table, row }: Subject): Location | undefined {
  return trace.sites[trace[table].site[row]];
}
