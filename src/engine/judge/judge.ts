// Judges answers to one lesson's challenge.
//
// An answer is compared with what the solution does, never with its text, so any right answer passes. All settings
// are the lesson's: an answer brings its files, or for `break` its schedule.

import { textOf } from '../../scenario/content.ts';
import { findHost, mainCandidates } from '../../scenario/host-files.ts';
import { changedFiles, fixedFiles, overlay, ratioOf, solutionOf } from '../../scenario/lesson.ts';
import {
  ScenarioError,
  type Goal,
  type GoalInput,
  type Lesson,
  type Scenario,
  type ScenarioFile,
} from '../../scenario/scenario.ts';
import { isFault } from '../../trace/finding.ts';
import { formatTime } from '../../trace/query/units.ts';
import type { Workshop } from '../fixes/workshop.ts';
import type { Verification } from '../verify/verification.ts';
import { answerOf, departure, differingLines, type Answer } from './answers.ts';
import { Refusal, type Judgement } from './judgement.ts';
import { Endless, Subject, type Observed } from './subject.ts';
import { requireCalls, requireWork, workOf, type Work } from './work.ts';

/** One run of an answer may take this many times the work of the start or the solution, and at least this much. */
const LEASH = { times: 20, beats: 300 };

/** What the solution gives on one input. */
interface Expected {
  input: GoalInput;
  answer: Answer;
  /** Lines that differ between legal runs, such as times. They count only on the lesson's own driver. */
  varying: Set<number>;
}

interface Reference {
  /** The lesson's own input is first. */
  expected: Expected[];
  work: Work;
  time: number;
  maxBeats: number;
}

export class Judge {
  private constructor(
    private readonly lesson: Lesson,
    private readonly workshop: Workshop,
    private readonly reference: Reference,
  ) {}

  /** Throws ScenarioError if the lesson's own solution is not correct. */
  static async of(lesson: Lesson, workshop: Workshop): Promise<Judge> {
    const { files } = solutionOf(lesson);
    const inputs = lesson.goal.challenge === 'break' ? [] : (lesson.goal.inputs ?? []);
    const subjectOf = async (
      program: ScenarioFile[],
      input: GoalInput,
      maxBeats?: number,
    ): Promise<Subject> =>
      new Subject(await workshop.prepare(onInput(lesson, program, input)), workshop, maxBeats);
    const expected: Expected[] = [];
    for (const input of [{}, ...inputs]) {
      const verification = await (await subjectOf(files, input)).verify();
      const refusal = refusalOf(verification, input);
      if (refusal) throw new ScenarioError(`The lesson's own solution fails. ${refusal.message}`);
      const [answer, ...others] = verification.behaviours;
      expected.push({
        input,
        answer,
        varying: new Set(others.flatMap((other) => differingLines(other, answer))),
      });
    }
    const seen = (await subjectOf(files, {})).observe();
    const start = (await subjectOf(lesson.start.files, {})).observe();
    const maxBeats = Math.max(LEASH.beats, LEASH.times * Math.max(seen.beats, start.beats));
    return new Judge(lesson, workshop, {
      expected,
      work: workOf(await subjectOf(files, {}, maxBeats), seen, start, fixedFiles(lesson)),
      time: seen.result.trace.end,
      maxBeats,
    });
  }

  /** Whether some other input has another answer, so that a memorized one fails. */
  get variesInput(): boolean {
    const [own, ...others] = this.reference.expected;
    return others.some(({ answer }) => departure(answer, own.answer, own.varying));
  }

  /** For a judge that outlives the workshop it was made in. */
  in(workshop: Workshop): Judge {
    return new Judge(this.lesson, workshop, this.reference);
  }

  async judge(attempt: Scenario): Promise<Judgement> {
    const measured: Partial<Judgement> = {};
    try {
      const files = this.filesOf(attempt);
      const message = await (this.lesson.goal.challenge === 'break'
        ? this.judgeSchedule(attempt)
        : this.judgeProgram(files, measured));
      return { reason: 'passed', message, ...measured };
    } catch (error) {
      if (error instanceof Refusal)
        return { reason: error.reason, message: error.message, ...error.details, ...measured };
      if (error instanceof ScenarioError) return { reason: 'unreadable', message: error.message };
      if (!(error instanceof Endless)) throw error;
      const message = `The program was stopped after more than ${LEASH.times} times the solution's work. Look for a loop that never ends.`;
      return { reason: 'endless', message };
    }
  }

  /** An answer may leave out the files that it does not change. */
  private filesOf(attempt: Scenario): ScenarioFile[] {
    const files = withHostOf(this.lesson, attempt);
    const known = solutionOf(this.lesson).files;
    // Else the start would be judged in its place, and its author told of a fault that they may have mended.
    if (this.lesson.goal.challenge !== 'break' && !holdsAny(files, known)) {
      const paths = known.map(({ path }) => path).join(', ');
      throw new Refusal('unreadable', `The answer holds none of the lesson's files: ${paths}.`);
    }
    const fixed = fixedFiles(this.lesson);
    const changed = changedFiles(fixed, files).find(({ path }) => fixed.some((file) => file.path === path));
    if (changed) {
      const why =
        this.lesson.goal.challenge === 'break' ? 'Only the schedule may change' : 'The answer lies elsewhere';
      throw new Refusal(
        'changed-file',
        `${changed.path} must stay as the lesson gave it. ${why}: undo your edits there.`,
        {
          location: { file: changed.path, line: 1 },
        },
      );
    }
    return overlay(overlay(this.lesson.start.files, files), fixed);
  }

  private async subjectOf(files: ScenarioFile[], input: GoalInput): Promise<Subject> {
    const prepared = await this.workshop.prepare(onInput(this.lesson, files, input));
    return new Subject(prepared, this.workshop, this.reference.maxBeats);
  }

  private async judgeProgram(files: ScenarioFile[], measured: Partial<Judgement>): Promise<string> {
    const [own, ...others] = this.reference.expected;
    const subject = await this.subjectOf(files, own.input);
    const verification = await subject.verify();
    measured.verdict = verification.verdict;
    requireRight(verification, own);
    requireHeeded(this.lesson.goal, verification);

    const seen = subject.observe();
    measured.time = seen.result.trace.end;
    requireCalls(this.lesson.goal, seen.result.trace);
    requireWork(this.reference.work, subject, seen);
    const pace = this.judgeTime(seen, measured);
    for (const other of others)
      requireRight(await (await this.subjectOf(files, other.input)).verify(), other);
    return `The program is correct on every legal driver, and its output is right.${pace}`;
  }

  private judgeTime({ result }: Observed, measured: Partial<Judgement>): string {
    const ratio = ratioOf(this.lesson);
    if (ratio === undefined) return '';
    measured.allowedTime = Math.round(this.reference.time * ratio);
    const [time, allowed] = [result.trace.end, measured.allowedTime].map((each) => formatTime(each));
    if (result.trace.end <= measured.allowedTime) return ` It takes ${time}, within the goal of ${allowed}.`;
    throw new Refusal(
      'too-slow',
      `The program is correct, but takes ${time} of simulated time. The goal is ${allowed}.`,
    );
  }

  private async judgeSchedule({ settings: { schedule, driver } }: Scenario): Promise<string> {
    const [{ input, answer, varying }] = this.reference.expected;
    const { result } = (await this.subjectOf(this.lesson.start.files, input)).observe(schedule);
    if (result.drive?.decision) {
      throw new Refusal('not-broken', 'The run is not over. Make more moves, or let the driver finish it.');
    }
    const harm = result.findings.some(isFault) && departure(answerOf(result), answer, varying);
    if (harm) return `You broke it. On your schedule, which any driver may choose, the program ${harm}.`;
    const own = this.lesson.start.settings.driver;
    if (driver !== own && !schedule?.moves) {
      throw new Refusal(
        'not-broken',
        `Only your schedule counts, on the ${own} driver, and there the program gives the right answer. Go back to that driver.`,
      );
    }
    throw new Refusal(
      'not-broken',
      schedule
        ? 'On your schedule the program still gives the right answer. Undo some moves, and try another order.'
        : "On this driver the program gets lucky, and gives the right answer. Be the driver, and find an order in which it doesn't.",
    );
  }
}

function holdsAny(files: ScenarioFile[], given: ScenarioFile[]): boolean {
  return files.some((file) => given.some(({ path }) => path === file.path));
}

/** An answer's host may have a name of its own, such as its author's. */
function withHostOf(lesson: Lesson, { files, settings }: Scenario): ScenarioFile[] {
  const path = findHost(lesson.start).main;
  const candidates = mainCandidates(files);
  // A lone script that the lesson does not know is no module: nothing could import it.
  const scripts = changedFiles(lesson.start.files, files).filter((file) => /\.[tj]s$/.test(file.path));
  const lone =
    scripts.length === 1 && !holdsAny(scripts, solutionOf(lesson).files) ? scripts[0].path : undefined;
  const main = settings.main ?? (candidates.includes(path) ? path : (candidates[0] ?? lone));
  const host = files.find((file) => file.path === main);
  if (!host || main === path) return files;
  return overlay(
    files.filter((file) => file !== host),
    [{ path, content: host.content }],
  );
}

function onInput(lesson: Lesson, files: ScenarioFile[], { args, stdin, swap }: GoalInput): Scenario {
  const { start } = lesson;
  const settings = {
    ...start.settings,
    schedule: undefined,
    main: findHost(start).main,
    args: args ?? start.settings.args,
    stdin: stdin ?? start.settings.stdin,
  };
  if (!swap) return { files, settings };
  const file = fixedFiles(lesson).find(({ path }) => path === swap.file);
  if (!file || !textOf(file.content).includes(swap.from)) {
    throw new ScenarioError(
      `An input swaps "${swap.from}" in ${swap.file}, but no fixed file of that name holds it.`,
    );
  }
  const content = textOf(file.content).replaceAll(swap.from, () => swap.to);
  return { files: overlay(files, [{ path: file.path, content }]), settings };
}

function requireRight(verification: Verification, { input, answer, varying }: Expected): void {
  const refusal = refusalOf(verification, input);
  if (refusal) throw refusal;
  for (const [index, behaviour] of verification.behaviours.entries()) {
    const how = departure(behaviour, answer, index === 0 ? undefined : varying);
    if (!how) continue;
    throw new Refusal(
      'wrong-output',
      `${onWhich(input)} program ${how}${index === 0 ? '' : ', on some legal schedules'}.`,
    );
  }
}

function requireHeeded({ heeds = [] }: Goal, { findings }: Verification): void {
  const note = findings.find(({ rule }) => rule !== undefined && heeds.includes(rule));
  if (!note) return;
  const { kind, message, rule, locations } = note;
  throw new Refusal(kind, `The output is right, but ${message}.`, { rule, location: locations[0] });
}

function refusalOf(
  { verdict, findings, uncovered, own }: Verification,
  input: GoalInput,
): Refusal | undefined {
  const subject = `${onWhich(input)} program`;
  const fault = findings.find(isFault);
  if (fault) {
    const { kind, message, rule, locations } = fault;
    const state = kind === 'build-error' ? 'does not build' : 'has a fault';
    return new Refusal(kind, `${subject} ${state}: ${message}.`, { rule, location: locations[0] });
  }
  if (own.outcome === 'over-limit')
    return new Refusal('endless', `${subject} was stopped: ${own.reason!.message}.`);
  if (verdict === 'correct') return undefined;
  return new Refusal(
    'unproven',
    `${subject} cannot be proved correct: the search does not cover ${uncovered[0]}.`,
  );
}

/** The start of a sentence, up to "the". */
function onWhich({ args, stdin, swap }: GoalInput): string {
  const changes = [
    args && `the arguments "${args.join(' ')}"`,
    stdin !== undefined && 'other input',
    swap && `"${swap.to}" for "${swap.from}" in ${swap.file}`,
  ].filter(Boolean);
  return changes.length > 0 ? `With ${changes.join(' and ')}, the` : 'The';
}
