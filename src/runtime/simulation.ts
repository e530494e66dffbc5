import type { DeviceMemory, WatchGroup } from '../machine/machine.ts';
import { HASH_START, hashText } from '../trace/hash.ts';
import { place } from '../trace/location.ts';
import { commandKey, siteKey } from '../trace/query/keys.ts';
import type { Recorder } from '../trace/recorder.ts';
import type { OutputChunk } from '../trace/result.ts';
import type { ChoiceKind, Choices } from './choices.ts';
import type { Clock } from './clock.ts';
import type { Command } from './command.ts';
import type { SubGroupSizes } from './device/sub-groups.ts';
import type { DeviceModel } from './devices.ts';
import type { Director } from './driven/director.ts';
import type { Driver } from './drivers/driver.ts';
import type { Listener } from './listener.ts';

/** What every part of one run shares. */
export interface Simulation {
  clock: Clock;
  trace: Recorder;
  choices: Choices;
  subGroups: SubGroupSizes;
  driver: Driver;
  devices: readonly DeviceModel[];
  memory: DeviceMemory;
  listener: Listener;
  watchGroup?: WatchGroup;
  /** Present for as long as a person's moves decide what happens. */
  director?: Director;
  print(stream: OutputChunk['stream'], text: string): void;
  /** Called often, with a rough measure of the work done since the last call. */
  heartbeat(work: number): void;
}

export function keyOf({ trace }: Simulation, command: Command): string {
  return (
    command.shortKey ?? commandKey({ sites: trace.sites, commands: trace.commands.columns }, command.row)
  );
}

/** From this depth on, naming each child in full would make a chain of them take quadratic time. */
const SHORT_KEY_DEPTH = 64;

export function shortKeyOf(simulation: Simulation, { parent, row, depth }: Command): string | undefined {
  if (depth < SHORT_KEY_DEPTH) return undefined;
  const { workItem, site, occurrence } = simulation.trace.commands.columns;
  const own = `${workItem[row]}@${siteKey(simulation.trace, site[row])}#${occurrence[row]}`;
  return `${hashText(HASH_START, keyOf(simulation, parent!)) >>> 0}:${depth}/${own}`;
}

export function chooseFor(
  simulation: Simulation,
  kind: ChoiceKind,
  command: Command,
  options: number,
): number {
  return simulation.choices.choose(kind, () => keyOf(simulation, command), options);
}

/** `file:line`, for the list of what a search left uncovered. */
export function lineOf({ trace }: Simulation, site: number): string {
  return place(trace.sites[site]);
}
