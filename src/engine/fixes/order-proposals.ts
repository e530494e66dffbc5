// Edits of a host that may supply a missing order or flush. Those that hold back the least come first.

import type { Location } from '../../trace/location.ts';
import { commandLocation } from '../../trace/query/commands.ts';
import { commandName, commandPhrase, kindOf } from '../../trace/query/names.ts';
import { NONE } from '../../trace/table.ts';
import type { HostCall } from './host-call.ts';
import type { HostText } from './host-text.ts';
import type { Proposal, Proposals } from './proposal.ts';
import { beside } from './spot.ts';

export function* flushing(host: HostText, command: number, waiting: Location | undefined): Proposals {
  const spots = host.spotsOf(command);
  for (const spot of spots) yield beside(spot, 'after', spot.queue.flush);
  for (const spot of spots) yield waiting && host.before(waiting, spot, spot.queue.flush);
}

export function* awaiting(host: HostText, command: number, use: Location): Proposals {
  const call = host.callOf(command);
  yield callbackOnCompletion(host, command);
  yield blocking(host, command);
  const kept = call?.event(eventName(host, command));
  if (call && kept && !kept.release && seesVariablesOf(call, use)) {
    const wait = host.before(use, call, call.waitFor(kept.event));
    yield wait && { ...wait, edits: [...kept.edits, ...wait.edits] };
  }
  const spots = host.spotsOf(command);
  for (const spot of spots) yield host.before(use, spot, spot.queue.finish);
  for (const spot of spots) yield beside(spot, 'after', spot.queue.finish);
}

export function* ordering(host: HostText, first: number, second: number): Proposals {
  const { queue } = host.trace.commands;
  const [earlier, later] = [host.spotsOf(first), host.spotsOf(second)];
  yield callbackOnCompletion(host, first);
  if (queue[first] === queue[second]) {
    yield markerToBarrier(host, first, second);
    yield waitList(host, first, second);
    for (const spot of later) yield beside(spot, 'before', spot.queue.barrier);
    for (const spot of earlier) yield beside(spot, 'after', spot.queue.barrier);
    return;
  }
  yield waitList(host, first, second);
  yield blocking(host, first);
  for (const spot of earlier) yield host.before(commandLocation(host.trace, second), spot, spot.queue.finish);
  for (const spot of earlier) yield beside(spot, 'after', spot.queue.finish);
}

function callbackOnCompletion(host: HostText, command: number): Proposal | undefined {
  const { callbacks } = host.trace;
  const early = callbacks.command.findIndex((each, row) => each === command && callbacks.status[row] > 0);
  const call = early === NONE ? undefined : host.call(callbacks.call[early]);
  const edits = call?.respelled(/^CL_(RUNNING|SUBMITTED)$/, 'CL_COMPLETE');
  return edits && { title: `Register the callback on line ${call!.line} for CL_COMPLETE`, edits };
}

function markerToBarrier(host: HostText, first: number, second: number): Proposal | undefined {
  const { queue } = host.trace.commands;
  let row = second - 1;
  while (row > first && (queue[row] !== queue[first] || kindOf(host.trace, row) !== 'marker')) row--;
  const marker = row > first ? host.callOf(row) : undefined;
  const edits = marker?.madeBarrier();
  return edits && { title: `Make the marker on line ${marker!.line} a barrier`, edits };
}

function waitList(host: HostText, first: number, second: number): Proposal | undefined {
  const { trace } = host;
  const { queue, promised, call } = trace.commands;
  const [earlier, later] = [host.callOf(first), host.callOf(second)];
  if (
    !earlier ||
    later?.dialect !== earlier.dialect ||
    !seesVariablesOf(earlier, commandLocation(trace, second))
  )
    return undefined;
  const kept = earlier.event(eventName(host, first));
  const listed = kept && later.waitingFor(kept.event);
  if (!kept || !listed) return undefined;

  let title = `Make ${commandPhrase(trace, second)} on line ${later.line} wait for the event of ${commandPhrase(trace, first)}`;
  const edits = [...kept.edits, ...listed];
  if (kept.release) {
    const lastUse = later.source.around(later.start).find(({ block }) => block === earlier.statement.block);
    edits.push(...later.source.beside(lastUse!, 'after', kept.release));
  }
  // FLUSH-5.
  if (queue[first] !== queue[second] && (promised[first] === NONE || promised[first] > call[second])) {
    if (!earlier.spot) return undefined;
    edits.push(...beside(earlier.spot, 'after', earlier.spot.queue.flush).edits);
    title += ', and flush its queue';
  }
  return { title, edits };
}

function blocking(host: HostText, command: number): Proposal | undefined {
  const call = host.callOf(command);
  const edits = call?.madeBlocking();
  return (
    edits && { title: `Make ${commandPhrase(host.trace, command)} on line ${call!.line} blocking`, edits }
  );
}

function seesVariablesOf({ source, statement }: HostCall, { file, line }: Location): boolean {
  const offset = source.offsetOf(line);
  return file === source.file && statement.end <= offset && offset < (statement.block?.end ?? 0);
}

function eventName({ trace, sources }: HostText, command: number): string {
  const kind = kindOf(trace, command);
  const name = kind === 'kernel' ? commandName(trace, command) : kind;
  return `${name.replace(/\W/g, '')}${sources(commandLocation(trace, command).file).isScript ? 'Done' : '_done'}`;
}
