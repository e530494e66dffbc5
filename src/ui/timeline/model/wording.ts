// The words on the bars. A label comes in several lengths, longest first, so that it is shortened and never clipped.

import { commandName, kindOf, queueName, stringAt } from '../../../trace/query/names.ts';
import { formatCount } from '../../../trace/query/units.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import type { Trace } from '../../../trace/trace.ts';

const SYNCHRONIZING = /^cl(Enqueue|Flush|Finish|WaitForEvents|SetUserEventStatus|GetEventInfo)/;

/** Creating, querying and releasing: calls that order nothing. Whatever is no OpenCL call, such as a sleep, does matter. */
export function isSetUp(trace: Trace, call: number): boolean {
  const name = stringAt(trace, trace.calls.name[call]);
  return /^cl[A-Z]/.test(name) && !SYNCHRONIZING.test(name) && trace.calls.blocked[call] === NEVER;
}

const CHORES = [
  ['set-up', /^cl(Create|Build|Compile|Link|Set|SVMAlloc|GetPlatformIDs|GetDeviceIDs)/],
  ['clean-up', /^cl(Release|SVMFree)/],
] as const;

/** One word for neighbouring calls that order nothing. */
export function choreOf(trace: Trace, calls: readonly number[]): string {
  const names = calls.map((call) => stringAt(trace, trace.calls.name[call]));
  return CHORES.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0] ?? 'queries';
}

export function commandLabels(trace: Trace, command: number): string[] {
  const name = commandName(trace, command);
  return trace.commands.object[command] === NONE ? [name] : [name, kindOf(trace, command)];
}

export function callLabels(trace: Trace, call: number): string[] {
  const { blocked, repeats } = trace.calls;
  const name = stringAt(trace, trace.calls.name[call]);
  const short = name.replace(/^cl(Enqueue)?(?=[A-Z])/, '');
  if (blocked[call] !== NEVER) {
    const what = awaitedName(trace, call);
    const waits = what ? `waits for ${what}` : 'waits';
    return [`${name} ${waits}`, `${short} ${waits}`, waits, name, short, 'waits'];
  }
  if (repeats[call] > 1) {
    const times = `×${formatCount(repeats[call])}`;
    return [`${name} ${times}`, `poll ${times}`];
  }
  return name.startsWith('clEnqueue') ? [name, short, 'enqueue', 'enq.'] : [name, SHORT_NAMES[name] ?? short];
}

const SHORT_NAMES: Record<string, string> = {
  clFlush: 'flush',
  clFinish: 'finish',
  clWaitForEvents: 'wait',
  clSetUserEventStatus: 'set',
  clGetEventInfo: 'poll',
};

export function awaitedName(trace: Trace, call: number): string {
  const { waitedCommand, waitedQueue } = trace.calls;
  if (waitedQueue[call] !== NONE) return queueName(trace, waitedQueue[call]);
  return waitedCommand[call] === NONE ? '' : commandName(trace, waitedCommand[call]);
}

/** For a row of the groups, which may stand for several. */
export function groupLabel({ groups: { count, group } }: Trace, row: number): string {
  return count[row] > 1 ? `${formatCount(count[row])} groups` : `group ${group[row]}`;
}
