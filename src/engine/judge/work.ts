// Whether an answer does the lesson's work, rather than skipping it or printing what it would give.

import { isBinary, textOf } from '../../scenario/content.ts';
import { plainText } from '../../scenario/lesson.ts';
import type { Goal, ScenarioFile } from '../../scenario/scenario.ts';
import { kindOf } from '../../trace/query/names.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { answerOf, differingLines, linesOf, quote } from './answers.ts';
import { Refusal } from './judgement.ts';
import { Endless, type Launch, type Observed, type Subject } from './subject.ts';

/** One of the lesson's fixed kernels, or all kernels together. */
interface Duty {
  kernel?: { name: string; file: string; text: string; workItems: number };
  /** The lines of output that change when it does nothing. */
  lines: number[];
}

export interface Work {
  duties: Duty[];
  /** The fixed files from which the solution calls OpenCL. */
  callers: string[];
}

/** `start` may do less of a kernel's work than the solution, and an answer may then do as little. */
export function workOf(
  solution: Subject,
  seen: Observed,
  start: Observed,
  fixed: readonly ScenarioFile[],
): Work {
  const texts = fixed
    .filter(({ content }) => !isBinary(content))
    .map(({ path, content }) => ({ file: path, text: plainText(textOf(content)) }));
  const kernels = [...new Map(seen.launches.map(({ kernel, source }) => [kernel, source]))].flatMap(
    ([name, source]): Duty['kernel'][] => {
      const defined = new RegExp(`\\b${name}\\s*\\(`);
      const home = texts.find(({ text }) => defined.test(text) && plainText(source ?? '').includes(text));
      if (!home) return [];
      const counts = [seen, start].map(({ launches }) =>
        workItemsOf(launchesOf(launches, { name, ...home })),
      );
      return [{ name, ...home, workItems: Math.min(...counts.filter(Boolean)) }];
    },
  );
  const callers = callersOf(seen.result.trace);
  return {
    duties: [...kernels, undefined].map((kernel) => ({ kernel, lines: linesFrom(solution, seen, kernel) })),
    callers: fixed.map(({ path }) => path).filter((path) => callers.has(path)),
  };
}

/** Throws Refusal. */
export function requireWork({ duties, callers }: Work, answer: Subject, seen: Observed): void {
  const called = callersOf(seen.result.trace);
  const unused = callers.find((path) => !called.has(path));
  if (unused) throw new Refusal('missing-work', `The program no longer runs the lesson's ${unused}.`);

  for (const { kernel } of duties) {
    const done = workItemsOf(launchesOf(seen.launches, kernel));
    if (!kernel || done >= kernel.workItems) continue;
    const extent =
      done === 0 ? 'never runs to its end' : `completes ${done} of its ${kernel.workItems} work-items`;
    throw new Refusal(
      'missing-work',
      `Kernel '${kernel.name}' of ${kernel.file} ${extent}. Keep all of the work.`,
    );
  }
  for (const { kernel, lines } of duties) {
    if (lines.length === 0) continue;
    const changed = new Set(linesFrom(answer, seen, kernel));
    const printed = linesOf(answerOf(seen.result));
    const line = lines.find((each) => each < printed.length && !changed.has(each));
    if (line === undefined) continue;
    const source = kernel ? `kernel '${kernel.name}' does` : 'the kernels do';
    throw new Refusal(
      'missing-work',
      `The program prints ${quote(printed[line])} even when ${source} nothing. The answer must come from the device.`,
    );
  }
}

/** Throws Refusal. */
export function requireCalls({ uses = [], avoids = [] }: Goal, trace: Trace): void {
  const names = Array.from(trace.calls.name, (name) => trace.strings[name]);
  const made = new Set(names);
  if (trace.commands.parent.some((parent) => parent !== NONE)) made.add('enqueue_kernel');
  const missing = uses.find((name) => !made.has(name));
  if (missing) throw new Refusal('missing-call', `This challenge is to be solved with ${missing}.`);
  if (uses.includes('clCreateUserEvent') && !awaitsUserEvent(trace))
    throw new Refusal('missing-call', 'This challenge needs a user event that something waits for.');
  const banned = avoids.find((name) => made.has(name));
  if (!banned) return;
  const location = trace.sites[trace.calls.site[names.indexOf(banned)]];
  throw new Refusal('banned-call', `This challenge is to be solved without ${banned}.`, { location });
}

function awaitsUserEvent(trace: Trace): boolean {
  const { dependencies, waits } = trace;
  return [dependencies.prerequisite, waits.command].some((rows) =>
    rows.some((row) => kindOf(trace, row) === 'user-event'),
  );
}

function launchesOf(launches: Launch[], kernel?: { name: string; text: string }): Launch[] {
  if (!kernel) return launches;
  const sources = [...new Set(launches.map(({ source }) => source))];
  const own = sources.filter((source) => source === undefined || plainText(source).includes(kernel.text));
  return launches.filter((launch) => launch.kernel === kernel.name && own.includes(launch.source));
}

function workItemsOf(launches: Launch[]): number {
  return launches.reduce((sum, { workItems }) => sum + workItems, 0);
}

function linesFrom(subject: Subject, seen: Observed, kernel: Duty['kernel']): number[] {
  const handles = new Set(launchesOf(seen.launches, kernel).map(({ handle }) => handle));
  try {
    return differingLines(answerOf(subject.observe(undefined, handles).result), answerOf(seen.result));
  } catch (error) {
    // A loop that repeats a kernel until it converges never ends once the kernel is empty.
    if (error instanceof Endless) return [...linesOf(answerOf(seen.result)).keys()];
    throw error;
  }
}

function callersOf({ calls, sites }: Trace): Set<string | undefined> {
  return new Set([...new Set(calls.site)].map((site) => sites[site]?.file));
}
