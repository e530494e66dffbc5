// Notes on work that a program leaves behind at a normal exit.

import { commandLocation, isHostCommand } from '../trace/query/commands.ts';
import { kindOf } from '../trace/query/names.ts';
import { NEVER, NONE } from '../trace/table.ts';
import { beforeCallbacks } from './flushes.ts';
import type { Judgement } from './judgement.ts';
import { callLocation, commandAt, queueOf } from './wording.ts';

export function noteUnfinished(judgement: Judgement): void {
  if (judgement.findings.has('missing-flush')) return;
  const { trace } = judgement;
  const unflushed = trace.commands.promised.findLastIndex(
    (call, row) => call === NONE && isHostCommand(trace, row),
  );
  if (unflushed === NONE) noteDeletedContext(judgement);
  else noteNeverFlushed(judgement, unflushed);
}

function noteNeverFlushed({ trace, findings }: Judgement, command: number): void {
  const fate = trace.commands.started[command] === NEVER ? 'never runs' : 'need not run';
  findings.add({
    kind: 'portability',
    severity: 'note',
    rule: 'STATE-4',
    message: `the program ends without flushing ${queueOf(trace, command)}, so ${commandAt(trace, command)} ${fate}`,
    fix: `call clFinish on ${queueOf(trace, command)} before the end`,
    locations: [commandLocation(trace, command)],
    commands: [command],
  });
}

/** LIFE-4. Only a kernel can still have something to show, by printing: a last unmap is common and harmless. */
function noteDeletedContext({ trace, readings, findings }: Judgement): void {
  const name = trace.strings.indexOf('clReleaseContext');
  const release = name < 0 ? NONE : trace.calls.name.lastIndexOf(name);
  if (release === NONE) return;
  const calledBack = beforeCallbacks(trace);
  const promises = readings.withPolls ?? readings.strict;
  const kernel = trace.commands.call.findLastIndex(
    (call, row) =>
      call < release &&
      isHostCommand(trace, row) &&
      kindOf(trace, row) === 'kernel' &&
      !calledBack[row] &&
      !promises.isAwaited(row),
  );
  if (kernel === NONE) return;
  findings.add({
    kind: 'portability',
    severity: 'note',
    rule: 'LIFE-4',
    message: `the program releases its context and never waits for ${commandAt(trace, kernel)}, which a driver may then cut short`,
    fix: `call clFinish on ${queueOf(trace, kernel)} before the releases`,
    locations: [callLocation(trace, release), commandLocation(trace, kernel)],
    commands: [kernel],
  });
}
