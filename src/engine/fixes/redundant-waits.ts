// Finds the waits that a correct program can do without, by searching it again without them.
//
// Each is tried with all the earlier spare ones gone too, so following every note at once is safe.

import { bisectRight } from 'd3-array';
import { identityOf } from '../../analysis/finding-list.ts';
import { ProgramCache } from '../../runtime/api/index.ts';
import type { HostProgram } from '../../runtime/host.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { API, type ApiName } from '../../spec/api/index.ts';
import type { Finding } from '../../trace/finding.ts';
import { place } from '../../trace/location.ts';
import { completionOf } from '../../trace/moments.ts';
import { orderOf } from '../../trace/order.ts';
import { stringAt } from '../../trace/query/names.ts';
import { formatTime } from '../../trace/query/units.ts';
import type { RunResult } from '../../trace/result.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { simulate, type SimulateOptions } from '../simulate.ts';
import { behaviourOf, plain } from '../verify/trials.ts';
import type { Behaviour, Search, Verification } from '../verify/verification.ts';
import { DEFAULT_BUDGET, verify } from '../verify/verify.ts';
import type { Advice } from './advice.ts';
import { findHostCall } from './host-call.ts';
import { sourcesOf } from './proposal.ts';
import { flagIndexOf, withoutWaits, type ClockReadings, type Wait } from './without-waits.ts';

/** About a second's worth, in the units of `Simulated.work`. */
const BUDGET = DEFAULT_BUDGET / 5;
const MAX_WAITS = 32;
/** Times are quoted for the default driver, so that a note reads the same whichever is chosen. */
const REPLAY = plain('lazy');

interface Trial {
  result: RunResult;
  readings: ClockReadings;
}

export function* redundantWaits(
  program: HostProgram,
  scenario: Scenario,
  verification: Verification,
  { onProgress }: SimulateOptions,
): Search<Pick<Advice, 'notes' | 'isComplete'>> {
  const settings = { ...scenario.settings, ...REPLAY };
  const options = { cache: new ProgramCache(), onProgress };
  const notes: Finding[] = [];
  let work = 0;
  // A wait costs a search and up to two runs.
  const canAfford = (): boolean => work + 3 * verification.work <= BUDGET;
  if (!canAfford()) return { notes, isComplete: false };

  function* run(waits: Wait[], told?: ClockReadings): Search<Trial> {
    const changed = withoutWaits(program, waits, told);
    const simulated = simulate(changed, settings, options);
    work += simulated.work;
    yield 1;
    return { result: simulated.result, readings: changed.readings };
  }
  const original = yield* run([]);
  function* search(waits: Wait[]): Search<Verification> {
    const changed = withoutWaits(program, waits, original.readings);
    const found = yield* verify(changed, settings, { ...options, witnesses: false, budget: BUDGET - work });
    work += found.work;
    return found;
  }

  const waits = waitsOf(original.result.trace, scenario);
  const known = verification.readsClock && waits.length > 0 ? yield* search([]) : verification;
  const outputs = new Set(known.behaviours.map(describe));
  const identities = new Set([...known.findings, ...original.result.findings].map(identityOf));
  const isAsBefore = (findings: Finding[], behaviours: Behaviour[]): boolean =>
    findings.every((finding) => identities.has(identityOf(finding))) &&
    behaviours.every((behaviour) => outputs.has(describe(behaviour)));
  const unawaited = countUnawaited(original.result.trace);
  const looksSafe = ({ result }: Trial): boolean =>
    isAsBefore(result.findings, [behaviourOf(result, REPLAY)]) && countUnawaited(result.trace) <= unawaited;

  const spare: Wait[] = [];
  const timed: Wait[] = [];
  for (const [index, wait] of waits.entries()) {
    if (index === MAX_WAITS || !canAfford()) return { notes, isComplete: false };
    const trial = yield* run([...spare, wait], original.readings);
    if (!looksSafe(trial)) continue;
    const { verdict, findings, behaviours } = yield* search([...spare, ...timed, wait]);
    if (verdict !== 'correct' || !isAsBefore(findings, behaviours)) continue;
    const alone = spare.length > 0 ? yield* run([wait], original.readings) : trial;
    if (!looksSafe(alone)) continue;

    const isTimed = readsClockEarly(original, trial);
    (isTimed ? timed : spare).push(wait);
    notes.push(noteOn(wait, original.result.trace.hostEnd - alone.result.trace.hostEnd, isTimed));
  }
  return { notes, isComplete: true };
}

/** Those that the user can see and change. Calls come before flags: of a pair, it is the call that is called spare. */
function waitsOf(trace: Trace, { files }: Scenario): Wait[] {
  const sources = sourcesOf(files);
  const calls = new Map<string, Wait>();
  const waiting = new Set(trace.waits.call);
  for (let row = 0; row < trace.calls.length; row++) {
    const name = stringAt(trace, trace.calls.name[row]) as ApiName;
    const site = trace.sites[trace.calls.site[row]];
    const isWait =
      name === 'clFinish' ||
      name === 'clWaitForEvents' ||
      (waiting.has(row) && name in API && flagIndexOf(name) >= 0);
    if (isWait && site) calls.set(`${name} ${place(site)}`, { name, file: site.file, line: site.line });
  }
  const isFlag = ({ name }: Wait): boolean => flagIndexOf(name) >= 0;
  return [...calls.values()]
    .sort((a, b) => Number(isFlag(a)) - Number(isFlag(b)))
    .slice(0, MAX_WAITS + 1)
    .filter((wait) => {
      const call = findHostCall(sources(wait.file), wait.line, wait.name);
      return call && (!isFlag(wait) || call.saysBlocking);
    });
}

function describe({ outcome, exitCode, stdout }: Behaviour): string {
  return `${outcome} ${exitCode} ${stdout}`;
}

/** A program must not be advised to exit with more work in flight, even if nothing looks at the results. */
function countUnawaited(trace: Trace): number {
  const order = orderOf(trace);
  return trace.commands.queue.filter(
    (queue, row) => queue !== NONE && order.firstCallAfter(completionOf(row)) === NONE,
  ).length;
}

/** Whether some reading of the host's clock has fewer commands complete behind it. A lone reading times nothing. */
function readsClockEarly(original: Trial, changed: Trial): boolean {
  const [before, after] = [original, changed].map(({ result, readings }) => {
    const completions = result.trace.commands.completed.toSorted();
    return readings.host.map((time) => bisectRight(completions, time));
  });
  return before.length > 1 && after.some((count, i) => count < before[i]);
}

function noteOn({ name, file, line }: Wait, cost: number, isTimed: boolean): Finding {
  const isFlag = flagIndexOf(name) >= 0;
  const claim = isFlag
    ? `correctness does not need this ${name} to block`
    : `correctness does not need this ${name}`;
  const price = cost > 0 ? `It costs ${formatTime(cost)} of simulated time` : 'It costs no simulated time';
  const removal = isFlag ? 'make it non-blocking' : 'remove it';
  return {
    kind: 'redundant-sync',
    severity: 'note',
    blame: 'program',
    message: `${claim}${isTimed ? ', but a host timer relies on it' : ''}. ${price} on the lazy driver`,
    fix: isTimed ? `keep it while you time the work, or else ${removal}` : removal,
    locations: [{ file, line }],
    count: 1,
    commands: [],
  };
}
