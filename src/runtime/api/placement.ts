// Where a kernel's memory lives, on drivers that only a schedule can ask for. Usually a buffer has one copy for all
// devices, and mappings and host pointers are copies of that.

import { isPending, State, type Command, type CommandRequest, type Queue } from '../command.ts';
import { ClMemory } from '../objects/memory.ts';
import type { TracedClObject } from '../objects/object.ts';
import type { Runtime } from '../runtime.ts';
import { deviceSpan, moveBytes, type Region } from './regions.ts';

/** OPEN-8: the command works on copies taken when it became ready, which then replace its buffers whole. */
export function giveOwnCopies({ machine }: Runtime, uses: readonly TracedClObject[], command: Command): void {
  const buffers = uses
    .filter((used) => used instanceof ClMemory)
    .filter(({ settings }) => settings.kind !== 'svm');
  let copies: Uint8Array[] = [];
  const follow = (): void => {
    if (command.state === State.ready)
      copies = buffers.map(({ allocation, size }) => machine.memory.read(allocation, 0, size).slice());
    if (command.state === State.running)
      copies.forEach((bytes, i) => machine.memory.write(buffers[i].allocation, 0, bytes));
  };
  follow();
  command.observe(follow);
}

/**
 * OPEN-6, OPEN-7: enqueues a kernel that sees the host's bytes and, if it completes within the call, leaves its results
 * there. That hides a missing map or unmap, and so shows what the program's author expected.
 */
export function launchInPlace(
  runtime: Runtime,
  uses: readonly TracedClObject[],
  queue: Queue,
  request: CommandRequest,
): Command {
  const views = uses.flatMap((used) => (used instanceof ClMemory ? viewsOf(used) : []));
  for (const { host, device } of views) moveBytes(runtime, host, device);
  const command = runtime.enqueue(queue, request);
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
  return [...mappings.all]
    .filter(({ mapping }) => !isPending(mapping.map))
    .map(({ hostRanges, range }) => ({
      host: { memory: null, ranges: hostRanges },
      device: { memory, ranges: range },
    }));
}
