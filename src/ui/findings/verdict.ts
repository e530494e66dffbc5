// The one sentence that sums up a run. A single run never earns the word "correct".

import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import type { Outcome, RunResult } from '../../trace/result.ts';

export interface Verdict {
  tone: 'ok' | 'error' | 'note' | 'neutral';
  headline: string;
  detail: string;
  location?: Location;
}

const ENDINGS: Record<Exclude<Outcome, 'exited'>, string> = {
  hung: 'The program never finishes',
  crashed: 'The program crashed',
  'build-failed': 'The program does not build',
  'over-limit': 'The run passed a limit',
};

export function verdictOf({ outcome, exitCode, reason, findings }: RunResult): Verdict {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const programError = errors.find(({ blame }) => blame === 'program');
  const driverError = errors.find(({ blame }) => blame === 'driver');
  const about = ({
    message,
    locations,
  }: Pick<Finding, 'message' | 'locations'>): Omit<Verdict, 'tone' | 'headline'> => ({
    // A long message gives its reasons after a colon or a full stop. The list of findings has room for those.
    detail: /^.{60,}?(?=[:.] )/.exec(message)?.[0] ?? message,
    location: locations[0],
  });

  if (driverError && !programError && (outcome === 'exited' || outcome === 'hung')) {
    const headline =
      outcome === 'hung' ? 'The driver is at fault, and hangs the program' : 'The driver is at fault';
    return { tone: 'note', headline, ...about(driverError) };
  }
  if (outcome !== 'exited') {
    const cause = (outcome === 'build-failed' && programError) || reason || programError;
    return { tone: 'error', headline: ENDINGS[outcome], ...(cause ? about(cause) : { detail: '' }) };
  }
  if (programError) return { tone: 'error', headline: 'The program is faulty', ...about(programError) };
  return {
    tone: exitCode === 0 ? 'ok' : 'note',
    headline: 'No error found in this run',
    detail:
      exitCode === 0 ? 'it broke none of OpenCL’s rules.' : `but the program exited with code ${exitCode}.`,
  };
}
