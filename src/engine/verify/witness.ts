// Looks for a legal run in which a fault really does harm, and shrinks its schedule.
//
// Nobody tells us the right output. The reference is the run that a program's author imagines: each command
// complete before the next line, and each child after its parent.

import { identityOf } from '../../analysis/finding-list.ts';
import { IN_PLACE, PACES } from '../../runtime/choices.ts';
import type { FindingKind } from '../../trace/finding.ts';
import { place } from '../../trace/location.ts';
import { commandKey } from '../../trace/query/keys.ts';
import { NONE } from '../../trace/table.ts';
import type { Simulated } from '../simulate.ts';
import { behaviourOf, plain, scheduled, type Trials } from './trials.ts';
import type { Behaviour, Replay, Search, VerifiedFinding, Witness } from './verification.ts';

const LATE = PACES.indexOf('late');
const AT_ONCE = PACES.indexOf('at-once');
const SHUFFLES = 24;

/** The other kinds show in any run that reports them. */
const DEPENDS_ON_LUCK: ReadonlySet<FindingKind> = new Set([
  'command-race',
  'shared-buffer',
  'host-race',
  'mapped-access',
  'work-item-race',
  'child-race',
  'missing-flush',
  'forward-progress',
] as const);

const EFFECTS: Partial<Record<FindingKind, string>> = {
  'barrier-divergence': 'the work-items part ways at $',
  deadlock: 'the program can get stuck at $',
  'device-queue-overflow': 'the enqueue at $ is refused, and its work never runs',
  'out-of-bounds': '$ reaches outside its object',
  'uninitialized-read': '$ uses an undefined value',
  'use-after-release': '$ uses what has been released',
  'api-error': 'the call at $ breaks its rule',
  'build-error': 'the build fails at $',
  'host-crash': 'the program crashes at $',
  'driver-violation': 'the driver breaks its promise at $',
};

interface Reference {
  behaviour: Behaviour;
  lines: string[];
  /** Lines that print a time, and so differ between any two schedules. */
  timed: Set<number>;
}

export class Witnesses {
  /** By whether the driver uses the host's memory in place. */
  private readonly references = new Map<boolean, Reference>();

  constructor(
    private readonly trials: Trials,
    private readonly mayGoOn: () => boolean,
  ) {}

  *find(finding: VerifiedFinding): Search<Witness | undefined> {
    if (!DEPENDS_ON_LUCK.has(finding.kind)) return { replay: finding.foundIn, effect: effectOf(finding) };
    if (!this.mayGoOn()) return undefined;
    const inPlace = hiddenInPlace(finding);
    if (!this.references.has(inPlace)) this.references.set(inPlace, yield* this.runReference(inPlace));
    const found = yield* this.trials.run(finding.foundIn);
    for (const replay of candidates(finding, found)) {
      const run = replay === finding.foundIn ? found : yield* this.trials.run(replay);
      const effect = this.harm(finding, run, replay);
      if (effect) return yield* this.shrink(finding, { replay, effect }, run);
      if (!this.mayGoOn()) break;
    }
    return undefined;
  }

  private *runReference(inPlace: boolean): Search<Reference> {
    const inOrder = (pace: number): Replay =>
      scheduled('eager', { 'pace *': pace, 'pace children': LATE, ...(inPlace && { [IN_PLACE]: 1 }) });
    const replay = inOrder(AT_ONCE);
    const run = yield* this.trials.run(replay);
    const behaviour = behaviourOf(run.result, replay);
    const lines = behaviour.stdout.split('\n');
    if (!run.readsClock) return { behaviour, lines, timed: new Set() };
    const slow = yield* this.trials.run(inOrder(PACES.indexOf('at-once-but-slow')));
    const slowLines = behaviourOf(slow.result, replay).stdout.split('\n');
    return { behaviour, lines, timed: new Set([...lines.keys()].filter((i) => lines[i] !== slowLines[i])) };
  }

  /** What goes wrong in a run that reports the finding, if anything does. */
  private harm(finding: VerifiedFinding, { result }: Simulated, replay: Replay): string | undefined {
    const isIt = (other: VerifiedFinding | (typeof result.findings)[0]): boolean =>
      identityOf(other) === identityOf(finding);
    const hangs = finding.kind === 'missing-flush' || finding.kind === 'forward-progress';
    if (hangs) {
      const shows = result.outcome === 'hung' && result.findings.some(({ kind }) => kind === finding.kind);
      return shows ? 'the program hangs' : undefined;
    }
    if (!result.findings.some(isIt)) return undefined;

    const { behaviour, lines, timed } = this.references.get(hiddenInPlace(finding))!;
    const { outcome, exitCode, stdout } = behaviourOf(result, replay);
    if (outcome === 'crashed' && behaviour.outcome !== 'crashed') return 'the program crashes';
    if (outcome !== 'exited' || behaviour.outcome !== 'exited') return undefined;
    if (exitCode !== 0 && behaviour.exitCode === 0) return `the program exits with status ${exitCode}`;
    const printed = stdout.split('\n');
    const line = [...(printed.length > lines.length ? printed : lines).keys()].find(
      (i) => printed[i] !== lines[i] && !timed.has(i),
    );
    if (line === undefined) return undefined;
    return `the program prints ${quote(printed[line])} where another legal run prints ${quote(lines[line])}`;
  }

  /** Drops as many choices as it can, half at a time and then ever fewer (delta debugging). */
  private *shrink(finding: VerifiedFinding, witness: Witness, { choices }: Simulated): Search<Witness> {
    const { driver, schedule } = witness.replay;
    if (driver !== 'shuffle' && !schedule) return witness;
    const replayOf = (entries: [string, number][]): Replay =>
      scheduled(driver === 'shuffle' ? 'lazy' : driver, Object.fromEntries(entries), schedule?.stepped);
    let kept = driver === 'shuffle' ? [...new Map(choices.taken)] : Object.entries(schedule!.choices);
    for (let size = Math.ceil(kept.length / 2); size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
      for (let from = 0; from < kept.length && this.mayGoOn();) {
        const fewer = kept.toSpliced(from, size);
        const replay = replayOf(fewer);
        const effect = this.harm(finding, yield* this.trials.run(replay), replay);
        if (effect) [kept, witness] = [fewer, { replay, effect }];
        else from += size;
      }
    }
    return witness;
  }
}

function hiddenInPlace({ kind, rule }: VerifiedFinding): boolean {
  return kind === 'mapped-access' || rule === 'HPTR-2';
}

function effectOf({ kind, locations: [location] }: VerifiedFinding): string {
  return (EFFECTS[kind] ?? 'the run goes wrong at $').replace('$', () =>
    location ? place(location) : 'some line',
  );
}

/** The simplest first. */
function* candidates(finding: VerifiedFinding, { result }: Simulated): Generator<Replay> {
  const { foundIn } = finding;
  yield foundIn;
  yield plain(foundIn.driver === 'lazy' ? 'eager' : 'lazy');

  const { trace } = result;
  const rows =
    result.findings.find((other) => identityOf(other) === identityOf(finding))?.commands.slice(0, 2) ?? [];
  const keys = rows.filter((row) => trace.commands.queue[row] !== NONE).map((row) => commandKey(trace, row));
  const vary = (choices: Record<string, number>): Replay =>
    scheduled('eager', { ...foundIn.schedule?.choices, ...choices }, foundIn.schedule?.stepped);
  for (const key of keys) {
    const others = keys.filter((other) => other !== key).map((other) => [`pace ${other}`, AT_ONCE]);
    const overtaken = { [`pace ${key}`]: LATE, ...Object.fromEntries(others) };
    yield vary(finding.kind === 'shared-buffer' ? { ...overtaken, [`own-copy ${key}`]: 1 } : overtaken);
    yield vary({ [`pace ${key}`]: AT_ONCE });
    yield vary({ [`group-order ${key}`]: 1, [`residency ${key}`]: 1 });
    yield vary({ [`item-order ${key}`]: 1 });
  }
  if (finding.kind === 'child-race') yield vary({ 'pace children': AT_ONCE, 'residency *': 1 });
  yield scheduled('lazy', {}, true);
  for (let seed = 1; seed <= SHUFFLES; seed++) yield plain('shuffle', seed);
}

function quote(line: string | undefined): string {
  if (!line) return 'nothing';
  return `"${line.length > 60 ? `${line.slice(0, 60)}…` : line}"`;
}
