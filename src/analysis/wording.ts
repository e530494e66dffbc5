// Phrases that several kinds of finding share.

import { place, type Location } from '../trace/location.ts';
import { commandLocation } from '../trace/query/commands.ts';
import { commandPhrase, queueName, stringAt } from '../trace/query/names.ts';
import type { Ranges } from '../trace/ranges.ts';
import type { Trace } from '../trace/trace.ts';

export function callLocation(trace: Trace, call: number): Location {
  return trace.sites[trace.calls.site[call]];
}

export function callName(trace: Trace, call: number): string {
  return stringAt(trace, trace.calls.name[call]);
}

/** "kernel 'blur' (host.c:12)" */
export function commandAt(trace: Trace, command: number): string {
  return `${commandPhrase(trace, command)} (${place(commandLocation(trace, command))})`;
}

/** As above, for a sentence that has just named `beside`. */
export function otherCommand(trace: Trace, command: number, beside: number): string {
  const name = commandAt(trace, command);
  return name === commandAt(trace, beside)
    ? `${command < beside ? 'an earlier' : 'a later'} one from the same line`
    : name;
}

export function queueOf(trace: Trace, command: number): string {
  return `'${queueName(trace, trace.commands.queue[command])}'`;
}

export function describeBytes(ranges: Ranges, origin: number): string {
  const [first, last] = [ranges[0] - origin, ranges[ranges.length - 1] - origin - 1];
  if (first === last) return `byte ${first}`;
  return ranges.length > 2 ? `some of bytes ${first} to ${last}` : `bytes ${first} to ${last}`;
}
