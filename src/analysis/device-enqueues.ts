// Refused device enqueues (DEV-11, DEV-15, AMB-17). The host never hears of one, so only the kernel can make up for it.

import type { LaunchReport } from '../machine/machine.ts';
import type { Command } from '../runtime/command.ts';
import type { DeviceEnqueueOutcome } from '../runtime/listener.ts';
import { DEVICE_ENQUEUE } from '../spec/builtins/constants.ts';
import { place, type Location } from '../trace/location.ts';
import { commandLocation } from '../trace/query/commands.ts';
import { formatCount } from '../trace/query/units.ts';
import type { Judgement } from './judgement.ts';
import { commandAt } from './wording.ts';

const CAUSES: Record<number, { why: string; fix: string; rule: string }> = {
  [DEVICE_ENQUEUE.CLK_DEVICE_QUEUE_FULL]: {
    rule: 'DEV-15',
    why: 'the device queue was full',
    fix: 'enqueue one child over the whole range instead of one for each work-item, and test the result with != CLK_SUCCESS',
  },
  [DEVICE_ENQUEUE.CLK_EVENT_ALLOCATION_FAILURE]: {
    rule: 'DEV-14',
    why: 'the device had no event left',
    fix: 'call release_event once an event has been used, and test the result with != CLK_SUCCESS',
  },
  [DEVICE_ENQUEUE.CLK_INVALID_QUEUE]: {
    rule: 'DEV-3',
    why: 'there is no such device queue',
    fix: 'on the host, create a queue with CL_QUEUE_ON_DEVICE and CL_QUEUE_ON_DEVICE_DEFAULT before the launch',
  },
  [DEVICE_ENQUEUE.CLK_INVALID_NDRANGE]: {
    rule: 'DEV-19',
    why: 'the range is not valid',
    fix: 'check the sizes: with three arguments, ndrange_1D takes the offset first',
  },
  [DEVICE_ENQUEUE.CLK_INVALID_ARG_SIZE]: {
    rule: 'DEV-18',
    why: 'a size of local memory is 0',
    fix: 'give each local pointer of the block at least one byte',
  },
  [DEVICE_ENQUEUE.CLK_OUT_OF_RESOURCES]: {
    rule: 'DEV-18',
    why: 'the block needs more local memory than the device has',
    fix: 'keep the sizes within CL_DEVICE_LOCAL_MEM_SIZE',
  },
  [DEVICE_ENQUEUE.CLK_INVALID_EVENT_WAIT_LIST]: {
    rule: 'DEV-13',
    why: 'the wait list is not valid',
    fix: 'list only events that a successful enqueue returned',
  },
};

/** The enqueues of one line. */
interface Tally {
  location: Location;
  parent: number;
  resultUsed: boolean;
  accepted: number;
  refused: number;
  /** Of the refused, those that the kernel did nothing about. */
  lost: number;
  code: number;
}

export class DeviceEnqueues {
  private readonly tallies = new Map<Location, Tally>();
  /** By running parent, then by work-item: refusals that no later enqueue has made good. */
  private readonly open = new Map<Command, Map<number, { tally: Tally; group: number }>>();

  record({ parent, request: { caller, resultUsed }, result }: DeviceEnqueueOutcome): void {
    const { location, item, group } = caller;
    let tally = this.tallies.get(location);
    if (!tally) {
      tally = { location, parent: parent.row, resultUsed, accepted: 0, refused: 0, lost: 0, code: 0 };
      this.tallies.set(location, tally);
    }
    if (typeof result !== 'number') {
      tally.accepted++;
      this.open.get(parent)?.delete(item);
      return;
    }
    if (tally.refused++ === 0) Object.assign(tally, { code: result, parent: parent.row });
    if (!resultUsed) tally.lost++;
    else if (!this.open.get(parent)?.set(item, { tally, group }))
      this.open.set(parent, new Map([[item, { tally, group }]]));
  }

  /** A group that looked at a refusal and then wrote nothing has neither done the work nor told the host. */
  kernelRan(parent: Command, { touches }: LaunchReport): void {
    const refusals = this.open.get(parent);
    if (!refusals) return;
    this.open.delete(parent);
    const writers = new Set(touches.filter(({ kind }) => kind.endsWith('write')).map(({ group }) => group));
    for (const { tally, group } of refusals.values()) if (!writers.has(group)) tally.lost++;
  }

  judge({ trace, findings, leaveUncovered }: Judgement): void {
    for (const { location, parent, resultUsed, accepted, refused, lost, code } of this.tallies.values()) {
      const common = { locations: [location, commandLocation(trace, parent)], commands: [parent] };
      if (refused === 0) {
        if (resultUsed) continue;
        const message =
          'the result of this enqueue is ignored. It fits this device, but no number of device enqueues is sure to succeed';
        findings.add({
          ...common,
          kind: 'portability',
          severity: 'note',
          rule: 'AMB-17',
          message,
          fix: 'test the result with != CLK_SUCCESS',
        });
        continue;
      }
      const { rule, why, fix } = CAUSES[code];
      const overflow =
        code === DEVICE_ENQUEUE.CLK_DEVICE_QUEUE_FULL || code === DEVICE_ENQUEUE.CLK_EVENT_ALLOCATION_FAILURE;
      const count = formatCount(lost || refused);
      const summary = `${count} of the enqueues by ${commandAt(trace, parent)} failed because ${why} (${formatCount(accepted)} succeeded)`;
      if (overflow && accepted > 0)
        leaveUncovered(`which enqueues at ${place(location)} are refused (OPEN-20)`);
      findings.add({
        ...common,
        rule,
        fix,
        count: lost || refused,
        kind: !lost ? 'portability' : overflow ? 'device-queue-overflow' : 'api-error',
        severity: lost ? 'error' : 'note',
        message: lost
          ? `enqueue failures ignored: ${summary}. Their work never runs, the parent completes normally, and the host sees only success`
          : `${summary}. The kernel looks at the result`,
      });
    }
  }
}
