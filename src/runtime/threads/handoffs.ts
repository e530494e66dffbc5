// Atomics and mutexes between the main thread and callbacks (CB-3): a release happens before the acquire that reads it.

import type { HostSynchronization } from '../host.ts';
import type { Simulation } from '../simulation.ts';
import type { Calls } from './calls.ts';

interface Flag {
  /** Each thread's latest release, as a row of the trace's calls. */
  releases: Map<number, number>;
  /** By thread, the releases that it has already been ordered after. */
  seen: Map<number, Set<number>>;
}

export class Handoffs {
  private readonly flags = new Map<number, Flag>();

  constructor(
    private readonly simulation: Simulation,
    private readonly calls: Calls,
  ) {}

  synchronize(operation: HostSynchronization, address: number, site: number): void {
    const { calls, simulation } = this;

    if (operation === 'volatile-read' || operation === 'volatile-write') {
      // RACE-2: volatile is no exemption.
      const kind = operation === 'volatile-read' ? 'read' : 'write';
      return simulation.listener.hostAccess(kind, address, 1, site, calls.position);
    }
    simulation.listener.hostAtomic(
      operation !== 'acquire' && operation !== 'relaxed',
      address,
      site,
      calls.position,
    );
    if (operation === 'relaxed' || operation === 'signal' || operation === 'wait') return;
    const thread = calls.position.callback;
    let flag = this.flags.get(address);
    if (!flag) this.flags.set(address, (flag = { releases: new Map(), seen: new Map() }));
    let seen = flag.seen.get(thread);
    if (!seen) flag.seen.set(thread, (seen = new Set()));

    // A thread that ignores what it counted from cannot know that it came second, so it acquires nothing.
    const onlyAcquires = operation === 'acquire' || operation === 'lock' || operation === 'try-lock';
    if (onlyAcquires || operation === 'acq-rel') this.acquire(flag, seen, site);
    if (onlyAcquires) return;
    // Whoever acquires this release is ordered after those that this thread has acquired.
    for (const [other, release] of flag.releases) if (seen.has(release)) flag.releases.delete(other);
    flag.releases.set(thread, this.mark('store to a shared flag', site));
  }

  private acquire({ releases }: Flag, seen: Set<number>, site: number): void {
    const { handoffs } = this.simulation.trace;
    const thread = this.calls.position.callback;
    let call: number | undefined;
    for (const [other, release] of releases) {
      if (other === thread || seen.has(release)) continue;
      seen.add(release);
      call ??= this.mark('load of a shared flag', site);
      const row = handoffs.add();
      handoffs.columns.release[row] = release;
      handoffs.columns.acquire[row] = call;
    }
  }

  /** A row of the trace's calls that stands for the operation. */
  private mark(name: string, site: number): number {
    const call = this.calls.begin(name, site);
    this.calls.end(call, 0);
    return call;
  }
}
