// Tries proposals on a faulty program, and keeps those that a rebuild and a new search bear out.

import { identityOf } from '../../analysis/finding-list.ts';
import { ProgramCache } from '../../runtime/api/index.ts';
import type { HostProgram } from '../../runtime/host.ts';
import { findHost } from '../../scenario/host-files.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { isFault, type Finding } from '../../trace/finding.ts';
import { simulate, type SimulateOptions } from '../simulate.ts';
import { check } from '../verify/check.ts';
import type { Search, Verification, VerifiedFinding } from '../verify/verification.ts';
import { DEFAULT_BUDGET } from '../verify/verify.ts';
import { withChanges, type Advice, type Repair } from './advice.ts';
import { hostProposals } from './host-proposals.ts';
import { kernelProposals } from './kernel-proposals.ts';
import { Patch } from './patch.ts';
import { sourcesOf, type Proposal, type Sources } from './proposal.ts';
import type { Workshop } from './workshop.ts';

/** No attempt starts once the earlier ones have cost this much, in the units of `Simulated.work`. */
const BUDGET = DEFAULT_BUDGET / 2;
/** What building an edited file counts as. That allows 4 builds of a C host, or 1 of a C++ one. */
const BUILD_WORK = { other: BUDGET / 32, c: BUDGET / 4, cpp: BUDGET };
const MENDED_IN_THE_HOST: readonly Finding['kind'][] = [
  'command-race',
  'shared-buffer',
  'host-race',
  'mapped-access',
  'use-after-release',
  'missing-flush',
];

export async function findRepairs(
  program: HostProgram,
  scenario: Scenario,
  { findings }: Verification,
  workshop: Workshop,
): Promise<Pick<Advice, 'repairs' | 'isComplete'>> {
  const errors = findings.filter(isFault);
  const sources = sourcesOf(scenario.files);
  const options = { cache: new ProgramCache(), onProgress: workshop.onProgress };
  const repairs: Record<string, Repair> = {};
  let work = 0;

  function* proposalsFor(error: VerifiedFinding): Search<Proposal[]> {
    if (!MENDED_IN_THE_HOST.includes(error.kind)) return kernelProposals(error, sources);
    const run = simulate(program, { ...scenario.settings, schedule: undefined, ...error.foundIn }, options);
    work += run.work;
    yield 1;
    const found = run.result.findings.find((finding) => identityOf(finding) === identityOf(error));
    return found ? hostProposals(found, run.result.trace, sources) : [];
  }

  for (const error of errors) {
    if (identityOf(error) in repairs) continue;
    if (work >= BUDGET) return { repairs, isComplete: false };
    for (const [index, proposal] of (await workshop.finish(proposalsFor(error))).entries()) {
      if (index > 0 && work >= BUDGET) return { repairs, isComplete: false };
      const attempt = await tryProposal(proposal, error, errors, { scenario, sources, workshop, options });
      work += attempt.work + buildWork(scenario, proposal);
      if (!attempt.mended.includes(error)) continue;
      for (const mended of attempt.mended) {
        // An error that only some schedule shows may be missed by a search that stops at another.
        if (mended === error || attempt.repair.verdict === 'correct' || isSameRun(mended, error))
          repairs[identityOf(mended)] ??= attempt.repair;
      }
      break;
    }
  }
  return { repairs, isComplete: true };
}

interface Bench {
  scenario: Scenario;
  sources: Sources;
  workshop: Workshop;
  options: SimulateOptions;
}

/** `mended` is empty if the edit does not build, or brings an error of its own. */
async function tryProposal(
  { title, edits }: Proposal,
  target: VerifiedFinding,
  errors: VerifiedFinding[],
  { scenario, sources, workshop, options }: Bench,
): Promise<{ repair: Repair; mended: VerifiedFinding[]; work: number }> {
  const patch = new Patch(edits, sources);
  const { changes, location } = patch;
  const prepared = await workshop.prepare({
    files: withChanges(scenario.files, changes),
    // The search begins with the very run that showed the error.
    settings: { ...scenario.settings, ...patch.moveReplay(target.foundIn) },
  });
  // Cached kernel builds hold the lines of the text before the edit.
  const search = check(prepared, { ...options, cache: new ProgramCache(), witnesses: false });
  const { verdict, own, findings, work } = await workshop.finish(search);

  const moved = errors.map((error) =>
    identityOf({ ...error, locations: error.locations.map((at) => patch.moveLine(at)) }),
  );
  const remaining = findings.filter(isFault).map(identityOf);
  const isSound = own.outcome !== 'over-limit' && remaining.every((identity) => moved.includes(identity));
  const mended = isSound ? errors.filter((_, i) => !remaining.includes(moved[i])) : [];
  return { repair: { title, location, changes, verdict }, mended, work };
}

function isSameRun(a: VerifiedFinding, b: VerifiedFinding): boolean {
  return JSON.stringify(a.foundIn) === JSON.stringify(b.foundIn);
}

function buildWork(scenario: Scenario, { edits }: Proposal): number {
  const { kind, main } = findHost(scenario);
  if (kind === 'script' || edits.every(({ file }) => file.endsWith('.cl'))) return BUILD_WORK.other;
  return main.endsWith('.c') ? BUILD_WORK.c : BUILD_WORK.cpp;
}
