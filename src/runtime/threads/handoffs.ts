// Atomics, mutexes and volatile flags between the main thread and callbacks (CB-3).

import { NONE } from '../../trace/table.ts';
import type { HostSynchronization } from '../host.ts';
import type { Simulation } from '../simulation.ts';
import type { Calls } from './calls.ts';

interface Releases {
  /** Each thread's latest release, as a row of the trace's calls. */
  byThread: Map<number, number>;
  /** The releases that each thread has already been ordered after. */
  seen: Map<number, Set<number>>;
}

export class Handoffs {
  /** Callbacks that have taken part, whose moment the program can therefore notice. */
  readonly participants = new Set<number>();
  private readonly byAddress = new Map<number, Releases>();

  constructor(
    private readonly simulation: Simulation,
    private readonly calls: Calls,
  ) {}

  synchronize(operation: HostSynchronization, address: number, site: number): void {
    const { calls } = this;
    const { handoffs } = this.simulation.trace;
    const thread = calls.position.callback;
    if (thread !== NONE) this.participants.add(thread);
    let releases = this.byAddress.get(address);
    if (!releases) this.byAddress.set(address, (releases = { byThread: new Map(), seen: new Map() }));
    let seen = releases.seen.get(thread);
    if (!seen) releases.seen.set(thread, (seen = new Set()));

    const acquires = operation !== 'release' && operation !== 'volatile-write';
    const publishes = operation !== 'acquire' && operation !== 'volatile-read';
    const fresh = [...releases.byThread].filter(
      ([other, call]) => acquires && other !== thread && !seen.has(call),
    );
    if (!publishes && fresh.length === 0) return;

    const call = calls.begin(operation, site);
    calls.end(call, 0);
    for (const [, release] of fresh) {
      seen.add(release);
      const row = handoffs.add();
      handoffs.columns.release[row] = release;
      handoffs.columns.acquire[row] = call;
    }
    // Whoever acquires this release is ordered after those that it has acquired.
    if (operation === 'acq-rel') releases.byThread.clear();
    if (publishes) releases.byThread.set(thread, call);
  }
}
