// OPEN-6, OPEN-7: mappings and host pointers are copies here, unless a schedule asks for a driver that uses them in place.
// Such a driver hides a missing map or unmap, so its run shows what the program's author expected.

import { isPending, type Command } from '../command.ts';
import { ClMemory } from '../objects/memory.ts';
import type { TracedClObject } from '../objects/object.ts';
import type { Runtime } from '../runtime.ts';
import { deviceSpan, moveBytes, type Region } from './regions.ts';

/** Enqueues a kernel that sees the host's bytes and, if it completes within the call, leaves its results there. */
export function launchInPlace(
  runtime: Runtime,
  uses: readonly TracedClObject[],
  enqueue: () => Command,
): Command {
  const views = uses.flatMap((used) => (used instanceof ClMemory ? viewsOf(used) : []));
  for (const { host, device } of views) moveBytes(runtime, host, device);
  const command = enqueue();
  if (!isPending(command)) for (const { host, device } of views) moveBytes(runtime, device, host);
  return command;
}

function viewsOf(memory: ClMemory): { host: Region; device: Region }[] {
  const { hostAddress, size, mappings } = memory;
  if (hostAddress !== undefined) {
    return [
      {
        host: { memory: null, ranges: [hostAddress, hostAddress + size] },
        device: deviceSpan(memory, 0, size),
      },
    ];
  }
  return [...mappings]
    .filter(({ mapping }) => !isPending(mapping.map))
    .map(({ hostRanges, deviceRanges }) => ({
      host: { memory: null, ranges: hostRanges },
      device: { memory, ranges: deviceRanges },
    }));
}
