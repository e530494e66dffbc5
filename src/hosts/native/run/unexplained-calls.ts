// A library function of unknown effect may touch anything from its pointer to the end of that array.

import { FIRST_ADDRESS } from '../abi.ts';
import type { NativeMemory } from './memory.ts';
import type { Process } from './process.ts';
import type { Watcher } from './watcher.ts';

export class UnexplainedCalls {
  private readonly reported = new Set<number>();

  constructor(
    private readonly process: Process,
    private readonly watcher: Watcher,
    private readonly memory: NativeMemory,
  ) {}

  /** `name` is the mark of the function, and `mark` that of the call. */
  pass(address: number, name: number, mark: number): void {
    if (address < FIRST_ADDRESS || this.reported.has(name)) return;
    const { process, watcher } = this;
    const extent = this.memory.extent(address);
    const size = extent === Infinity ? 1 : extent;
    const isUndefined = watcher.follower.isOn && process.platform.definedness.isNear(address, size);
    if (!isUndefined && !watcher.isWanted(address, size)) return;
    this.reported.add(name);
    const { file, line } = process.locate(mark || process.currentMark);
    process.platform.leaveUncovered(
      `what ${process.name(name, -1)} does at ${file}:${line} with memory that a command or a callback may use`,
    );
  }
}
