// Races on the bytes really touched: between commands, between the host and commands, and within a family of kernels.

import type { Finding } from '../trace/finding.ts';
import { place } from '../trace/location.ts';
import { endOf, startOf } from '../trace/moments.ts';
import { commandLocation, deviceOf } from '../trace/query/commands.ts';
import { kindOf } from '../trace/query/names.ts';
import { NONE } from '../trace/table.ts';
import { ENQUEUE_FLAGS } from '../trace/trace.ts';
import { forEachConflict, type Ordering } from './conflicts.ts';
import type { Draft } from './finding-list.ts';
import type { Judgement } from './judgement.ts';
import { describeRace } from './race-messages.ts';
import type { RaceContext } from './race-wording.ts';
import type { CommandUse, Use } from './uses.ts';
import { commandAt } from './wording.ts';

/** Once searches have cost this much, a pair of lines that is known to race is counted no further. */
const COUNTING_EFFORT = 20_000_000;

export class Races {
  /** Pairs of host commands that race, so that no other checker reports them again. */
  private readonly racingPairs = new Set<number>();
  /** The objects that commands race on, by name. */
  readonly contested = new Set<string>();
  private readonly byLines = new Map<string, Finding>();
  private readonly ordering: Ordering<Use>;

  constructor(
    private readonly judgement: Judgement,
    private readonly context: RaceContext,
  ) {
    const { strict, withPolls: lenient = strict } = judgement.readings;
    this.ordering = {
      supersedes: (earlier, later) => (writes(later) || !writes(earlier)) && strict.before(earlier, later),
      endOf: (use) => lenient.lastMoment(use),
      join: (a, b) => lenient.order.join(a, b),
      precedes: (moment, use) => {
        const start = lenient.firstMoment(use);
        return start !== NONE && lenient.order.precedes(moment, start);
      },
    };
  }

  race(a: number, b: number): boolean {
    return this.racingPairs.has(this.pairId(a, b));
  }

  check(uses: readonly Use[]): void {
    forEachConflict(uses, this.ordering, (earlier, later) => this.checkPair(earlier, later));
  }

  /** Returns whether the two race. */
  checkPair(a: Use, b: Use): boolean {
    const { strict, withPolls, before2018 } = this.judgement.readings;
    if ((!writes(a) && !writes(b)) || isExempt(a, b) || isExempt(b, a)) return false;
    if (strict.effort > COUNTING_EFFORT && this.byLines.has(this.linesOf(a, b))) return true;
    if (strict.ordered(a, b)) {
      if (
        a.by === 'command' &&
        b.by === 'command' &&
        a.allocation &&
        before2018 &&
        !before2018.ordered(a, b)
      ) {
        this.report('AMB-1', a, b, () => this.restsOnBlockingWrite(a, b));
      } else if (a.by === 'host' && b.by === 'command' && this.changesPendingSource(a, b)) {
        this.report('AMB-6', a, b, () => this.lateStore(a, b));
      }
    } else if (a.by === 'command' && b.by === 'command' && this.mayOverlap(a, b)) {
      return false;
    } else if (withPolls?.ordered(a, b)) {
      this.report('AMB-5', a, b, () => this.restsOnPoll(a, b));
    } else {
      if (a.by === 'command' && b.by === 'command') this.racingPairs.add(this.pairId(a.command, b.command));
      if (a.allocation && b.allocation)
        this.contested.add(a.allocation.owner.name).add(b.allocation.owner.name);
      this.judgement.raced?.(a, b);
      this.report('', a, b, () => describeRace(this.context, a, b));
      return true;
    }
    return false;
  }

  /** Atomics within one family or on SVM are no race, and may order other uses. So may setting a device event. */
  private mayOverlap(a: CommandUse, b: CommandUse): boolean {
    const { roots, trace, leaveUncovered } = this.judgement;
    const sameFamily = roots[a.command] === roots[b.command];
    const sameDevice = deviceOf(trace, a.command) === deviceOf(trace, b.command);
    const perLocation = sameFamily || (!this.judgement.isMemoryObject(a.allocation) && sameDevice);
    if (a.mode === 'atomic' && b.mode === 'atomic' && perLocation) {
      if (a.commutes === 0 || a.commutes !== b.commutes)
        leaveUncovered(`the order of atomics between kernels at ${place(b.location!)} (OPEN-18)`);
      return true;
    }
    if (
      perLocation &&
      !a.narrowScope &&
      !b.narrowScope &&
      (this.mayHandOver(a, b) || this.mayHandOver(b, a))
    ) {
      leaveUncovered(
        `whether atomics order two kernels' uses of the same bytes at ${place(a.location!)} (OPEN-18)`,
      );
      return true;
    }
    if (!sameFamily) return false;
    if (this.precedesSetterFor(a, b) || this.precedesSetterFor(b, a)) return true;
    if (!this.setsEventFor(a, b) && !this.setsEventFor(b, a)) return false;
    leaveUncovered(
      `which of a kernel's accesses come before its set_user_event_status, at ${place(a.location!)}`,
    );
    return true;
  }

  /** Whether atomics could order `giver` before `taker`, or before the work-group of its parent that it waits for. */
  private mayHandOver(giver: CommandUse, taker: CommandUse): boolean {
    const { handoffs, trace } = this.judgement;
    const { parent, enqueueFlag } = trace.commands;
    if (!handoffs.has(giver.command)) return false;
    const follows =
      parent[taker.command] === giver.command &&
      ENQUEUE_FLAGS[enqueueFlag[taker.command]] === 'WAIT_WORK_GROUP';
    return handoffs.get(taker.command) === 'takes' || (follows && handoffs.get(giver.command) === 'takes');
  }

  private setsEventFor(setter: CommandUse, waiter: CommandUse): boolean {
    const { order } = this.judgement.readings.strict;
    return (this.judgement.deviceEventsSetBy.get(setter.command) ?? []).some(
      ({ event, group }) =>
        (setter.group < 0 || setter.group === group) &&
        order.precedes(startOf(event), startOf(waiter.command)),
    );
  }

  /** `earlier` is over before some kernel starts that sets an event for `waiter`. */
  private precedesSetterFor(earlier: CommandUse, waiter: CommandUse): boolean {
    const { order } = this.judgement.readings.strict;
    for (const [setter, sets] of this.judgement.deviceEventsSetBy) {
      const opens = sets.some(({ event }) => order.precedes(startOf(event), startOf(waiter.command)));
      if (opens && order.precedes(endOf(earlier.command), startOf(setter))) return true;
    }
    return false;
  }

  private changesPendingSource(host: Use & { by: 'host' }, use: CommandUse): boolean {
    const { trace } = this.judgement;
    const { call, callback } = host.position;
    return (
      !use.allocation &&
      callback === NONE &&
      call >= trace.commands.call[use.command] &&
      kindOf(trace, use.command) === 'write'
    );
  }

  private restsOnPoll(a: Use, b: Use): Draft {
    const race = describeRace(this.context, a, b);
    return {
      ...race,
      kind: 'poll-as-sync',
      severity: 'note',
      rule: 'POLL-1',
      message: `only a status query orders the uses of ${race.label} at ${race.locations.slice(0, 2).map(place).join(' and ')}. That usually works, and was legal in OpenCL 3.1.0, but seeing CL_COMPLETE is not a synchronization point`,
      fix: 'call clWaitForEvents after the polling loop: it returns at once',
      label: undefined,
    };
  }

  private restsOnBlockingWrite(a: CommandUse, b: CommandUse): Draft {
    const { trace } = this.judgement;
    return {
      kind: 'portability',
      severity: 'note',
      rule: 'AMB-1',
      message: `${commandAt(trace, b.command)} follows ${commandAt(trace, a.command)} only because a blocking write is complete when it returns, which OpenCL has promised only since 2018`,
      fix: "for older drivers, wait for the write's event or put it in the later wait list",
      locations: [commandLocation(trace, b.command), commandLocation(trace, a.command)],
      commands: [b.command, a.command],
    };
  }

  private lateStore(host: Use & { by: 'host' }, write: CommandUse): Draft {
    const { trace } = this.judgement;
    return {
      kind: 'portability',
      severity: 'note',
      rule: 'AMB-6',
      message: `the host changes the source of ${commandAt(trace, write.command)} after enqueuing it. The write cannot have started, but a driver may copy its source early`,
      fix: 'fill the array before enqueuing the write',
      locations: [trace.sites[host.site], commandLocation(trace, write.command)],
      commands: [write.command],
    };
  }

  /** Wording a finding costs far more than counting it. */
  private report(variety: string, a: Use, b: Use, describe: () => Draft): void {
    const key = variety + this.linesOf(a, b);
    const known = this.byLines.get(key);
    if (known) known.count++;
    else this.byLines.set(key, this.judgement.findings.add(describe()));
  }

  private linesOf(a: Use, b: Use): string {
    const { site } = this.judgement.trace.commands;
    const line = (use: Use): string =>
      use.by === 'host' ? `h${use.site}` : `${site[use.command]}.${use.location?.line}`;
    return `${line(a)} ${line(b)}`;
  }

  private pairId(a: number, b: number): number {
    const { roots } = this.judgement;
    return Math.min(roots[a], roots[b]) * roots.length + Math.max(roots[a], roots[b]);
  }
}

/** A thread's atomic on a transfer's bytes is reported as a plain access too. */
function isExempt(use: Use, other: Use): boolean {
  return use.by === 'host' && use.mode === 'atomic' && (other.by === 'command' || other.mode === 'atomic');
}

function writes(use: Use): boolean {
  return use.by === 'host' ? use.kind !== 'read' : use.writes;
}
