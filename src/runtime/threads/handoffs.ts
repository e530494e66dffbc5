// Atomics, mutexes and volatile flags between the main thread and callbacks (CB-3).
//
// A volatile flag orders nothing in C, yet a loop that waits on one works on every driver. So such a loop counts
// as a handoff, with a note, while a read that does not wait is judged as the plain read that it is.

import { NONE } from '../../trace/table.ts';
import type { HostSynchronization } from '../host.ts';
import type { HostPosition } from '../listener.ts';
import type { Simulation } from '../simulation.ts';
import type { Calls } from './calls.ts';

interface Operation {
  site: number;
  position: HostPosition;
}

interface Flag {
  /** Each thread's latest release, as a row of the trace's calls. */
  releases: Map<number, number>;
  /** By thread, the releases that it has already been ordered after. */
  seen: Map<number, Set<number>>;
  /** By site, the volatile reads that have not seen another thread's write. */
  blindReads: Map<number, Operation>;
  volatileWrite?: Operation;
}

export class Handoffs {
  /** Callbacks that have taken part, whose moment the program can therefore notice. */
  readonly participants = new Set<number>();
  private readonly flags = new Map<number, Flag>();

  constructor(
    private readonly simulation: Simulation,
    private readonly calls: Calls,
  ) {}

  synchronize(operation: HostSynchronization, address: number, site: number): void {
    const { calls } = this;
    const { position } = calls;
    const thread = position.callback;
    if (thread !== NONE) this.participants.add(thread);
    if (operation === 'relaxed') return;
    let flag = this.flags.get(address);
    if (!flag)
      this.flags.set(address, (flag = { releases: new Map(), seen: new Map(), blindReads: new Map() }));
    let seen = flag.seen.get(thread);
    if (!seen) flag.seen.set(thread, (seen = new Set()));

    const acquires = operation !== 'release' && operation !== 'volatile-write';
    const publishes = operation !== 'acquire' && operation !== 'volatile-read';
    const fresh = [...flag.releases].filter(
      ([other, call]) => acquires && other !== thread && !seen.has(call),
    );
    if (operation === 'volatile-write') flag.volatileWrite = { site, position };
    if (operation === 'volatile-read') this.noteVolatileRead(flag, { site, position }, fresh.length > 0);
    if (!publishes && fresh.length === 0) return;

    const { handoffs } = this.simulation.trace;
    const call = calls.begin(publishes ? 'store to a shared flag' : 'load of a shared flag', site);
    calls.end(call, 0);
    for (const [, release] of fresh) {
      seen.add(release);
      const row = handoffs.add();
      handoffs.columns.release[row] = release;
      handoffs.columns.acquire[row] = call;
    }
    // Whoever acquires this release is ordered after those that it has acquired.
    if (operation === 'acq-rel') flag.releases.clear();
    if (publishes) flag.releases.set(thread, call);
  }

  /** At the end of a run. */
  finish(): void {
    const { listener } = this.simulation;
    for (const [address, { blindReads, volatileWrite }] of this.flags) {
      if (!volatileWrite || blindReads.size === 0) continue;
      for (const { site, position } of blindReads.values())
        listener.hostAccess('read', address, 1, site, position);
      listener.hostAccess('write', address, 1, volatileWrite.site, volatileWrite.position);
    }
  }

  private noteVolatileRead(flag: Flag, read: Operation, seesWrite: boolean): void {
    if (!seesWrite) {
      flag.blindReads.set(read.site, read);
      return;
    }
    flag.blindReads.clear();
    if (flag.volatileWrite) this.simulation.listener.volatileHandoff(flag.volatileWrite.site, read.site);
  }
}
