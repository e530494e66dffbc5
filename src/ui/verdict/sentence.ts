// The one sentence that sums up a run and the search behind it. A single run never earns the word "correct".

import type { Verification } from '../../engine/client.ts';
import { CONFORMING_DRIVERS, type DriverName } from '../../scenario/scenario.ts';
import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import { counted } from '../../trace/query/units.ts';
import type { Outcome, RunResult } from '../../trace/result.ts';
import type { SearchState } from './search.ts';

export interface Sentence {
  tone: 'ok' | 'error' | 'note' | 'neutral';
  headline: string;
  detail: string;
  location?: Location;
  /** The search may yet change it. */
  isOpen?: boolean;
}

const ENDINGS: Record<Exclude<Outcome, 'exited'>, string> = {
  hung: 'The program never finishes',
  crashed: 'The program crashed',
  'build-failed': 'The program does not build',
  'over-limit': 'The run passed a limit',
};

export function sentenceOf(result: RunResult, driver: DriverName, search: SearchState): Sentence {
  const { outcome, exitCode, reason, findings } = result;
  const { verification, failure } = search;
  const [programError, driverError] = [errorOf(findings, 'program'), errorOf(findings, 'driver')];
  const isCorrect = verification?.verdict === 'correct';
  // What a program does once its driver has broken a promise is no evidence against it.
  const isExcused = isCorrect && !CONFORMING_DRIVERS.includes(driver) && outcome !== 'over-limit';
  const elsewhere = verification && errorOf(verification.findings, 'program');

  if (
    driverError &&
    !elsewhere &&
    (isExcused || (!programError && (outcome === 'exited' || outcome === 'hung')))
  ) {
    const blame =
      outcome === 'hung' ? 'The driver is at fault, and hangs the program' : 'The driver is at fault';
    const acquittal = outcome === 'hung' ? ', which is correct' : ', and the program is correct';
    return { tone: 'note', headline: blame + (isCorrect ? acquittal : ''), ...about(driverError) };
  }
  if (isExcused && (programError || outcome !== 'exited')) {
    const detail = `it fails here only because ${driver} does not conform to today’s specification.`;
    return { tone: 'note', headline: 'The program is correct', detail };
  }
  if (driverError && elsewhere)
    return { tone: 'error', headline: 'The program is faulty, and so is the driver', ...about(elsewhere) };
  if (outcome !== 'exited') {
    const cause = (outcome === 'build-failed' && programError) || reason || programError;
    return { tone: 'error', headline: ENDINGS[outcome], ...(cause ? about(cause) : { detail: '' }) };
  }
  if (programError) return { tone: 'error', headline: 'The program is faulty', ...about(programError) };
  if (elsewhere)
    return {
      tone: 'error',
      headline: 'The program is faulty, though this run was lucky',
      ...about(elsewhere),
    };

  const tone = exitCode === 0 ? 'ok' : 'note';
  const exit = exitCode === 0 ? '' : ` This run exited with code ${exitCode}.`;
  if (isCorrect) return { tone, headline: 'The program is correct', detail: coverage(verification) + exit };
  if (verification) {
    const detail = `the search did not cover ${verification.uncovered.join('; ')}.${exit}`;
    return {
      tone: 'note',
      headline: `No fault found in ${counted(verification.schedules, 'schedule')}`,
      detail,
    };
  }
  const headline = 'No error in this run';
  if (failure) return { tone: 'note', headline, detail: `the search for a verdict failed. ${failure}` };
  return { tone, headline, detail: `searching the other legal schedules…${exit}`, isOpen: true };
}

function errorOf(findings: readonly Finding[], wanted: Finding['blame']): Finding | undefined {
  return findings.find(({ severity, blame }) => severity === 'error' && blame === wanted);
}

function about({
  message,
  locations,
}: Pick<Finding, 'message' | 'locations'>): Pick<Sentence, 'detail' | 'location'> {
  // A long message gives its reasons after a colon or a full stop. The list of findings has room for those.
  return { detail: /^.{60,}?(?=[:.] )/.exec(message)?.[0] ?? message, location: locations[0] };
}

function coverage({ readsClock }: Verification): string {
  const given = readsClock
    ? 'this input, this device and the simulated times that it reads'
    : 'this input and device';
  return `no conforming driver can give it a race, a broken rule or a hang, for ${given}.`;
}
