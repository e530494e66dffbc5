// Tries proposals on a faulty program, and keeps those that a rebuild and a new search bear out.
//
// An edit may bring out an error that its own had hidden, or end only one direction of a race in a loop. If no
// single edit will do, the search goes on from such a half-way program.

import { identityOf } from '../../analysis/finding-list.ts';
import { ProgramCache } from '../../runtime/api/index.ts';
import type { HostProgram } from '../../runtime/host.ts';
import { textOf } from '../../scenario/content.ts';
import { findHost } from '../../scenario/host-files.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { isFault, type Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import { simulate } from '../simulate.ts';
import { check } from '../verify/check.ts';
import type { Search, Verdict, Verification, VerifiedFinding } from '../verify/verification.ts';
import { DEFAULT_BUDGET } from '../verify/verify.ts';
import { withChanges, type Advice, type Repair } from './advice.ts';
import { atomicProposals } from './atomic-proposals.ts';
import { childProposals } from './child-proposals.ts';
import { hostProposals } from './host-proposals.ts';
import { HostText } from './host-text.ts';
import { kernelProposals } from './kernel-proposals.ts';
import { Patch } from './patch.ts';
import { sourcesOf, type Proposal, type Proposals, type Sources } from './proposal.ts';
import type { Workshop } from './workshop.ts';

/** No attempt starts once the earlier ones have cost this much, in the units of `Simulated.work`. */
const BUDGET = DEFAULT_BUDGET / 2;
/** What building an edited file counts as. That allows 8 builds of a C host, or 3 of a C++ one. */
const BUILD_WORK = { other: BUDGET / 32, c: BUDGET / 8, cpp: BUDGET / 3 };
const MAX_EDITS = 3;
/** Their edits depend on the commands of a run that shows them. */
const BETWEEN_COMMANDS: readonly Finding['kind'][] = [
  'command-race',
  'shared-buffer',
  'host-race',
  'mapped-access',
  'use-after-release',
  'missing-flush',
  'deadlock',
  'child-race',
];

/** The program after some edits. */
interface Version {
  scenario: Scenario;
  program: HostProgram;
  verdict: Verdict;
  errors: VerifiedFinding[];
  /** The errors of the unedited program, on the lines where they would be now. */
  original: Finding[];
  edits: { title: string; location: Location }[];
}

export async function findRepairs(
  program: HostProgram,
  scenario: Scenario,
  { verdict, findings }: Verification,
  workshop: Workshop,
): Promise<Pick<Advice, 'repairs' | 'isComplete'>> {
  const errors = findings.filter(isFault);
  const mender = new Mender(workshop);
  const repairs: Record<string, Repair> = {};
  for (const [index, error] of errors.entries()) {
    if (identityOf(error) in repairs) continue;
    const mended = await mender.mend(
      { scenario, program, verdict, errors, original: errors, edits: [] },
      error,
      index,
    );
    if (!mended) continue;
    const repair = repairBetween(scenario, mended);
    errors.forEach((other, i) => {
      // An error that only some schedule shows may be missed by a search that stops at another.
      const isSure = mended.verdict === 'correct' || isSameRun(other, error);
      // Another error may need only one of several edits.
      const isLeast = mended.edits.length === 1 || i <= index;
      if (isSure && isLeast && !find(mended.errors, mended.original[i]))
        repairs[identityOf(other)] ??= repair;
    });
  }
  return { repairs, isComplete: !mender.gaveUp };
}

class Mender {
  gaveUp = false;
  private work = 0;

  constructor(private readonly workshop: Workshop) {}

  /** Edits against `target`, until the original error at `goal` is gone and there is no new one. */
  async mend(version: Version, target: VerifiedFinding, goal: number): Promise<Version | undefined> {
    const sources = sourcesOf(version.scenario.files);
    const halfWays: [Version, VerifiedFinding][] = [];
    if (this.isSpent()) return undefined;
    const proposals = await this.workshop.finish(this.proposalsFor(version, target, sources));
    for (const proposal of proposals) {
      // A run that hangs costs much, and the first edit is likely to end that.
      if (proposal !== proposals[0] && this.isSpent()) return undefined;
      const patch = new Patch(proposal.edits, sources);
      const next = await this.apply(version, proposal, patch, target);
      if (!next) continue;
      const left =
        find(next.errors, next.original[goal]) ?? next.errors.find((error) => !find(next.original, error));
      if (!left) return next;
      const same = find(next.errors, patch.moveFinding(target));
      if (!same || same.count < target.count) halfWays.push([next, left]);
    }
    for (const [next, left] of version.edits.length + 1 < MAX_EDITS ? halfWays : []) {
      const mended = await this.mend(next, left, goal);
      if (mended) return mended;
    }
    return undefined;
  }

  private isSpent(): boolean {
    return (this.gaveUp = this.work >= BUDGET);
  }

  private *proposalsFor(
    { program, scenario }: Version,
    error: VerifiedFinding,
    sources: Sources,
  ): Search<Proposal[]> {
    if (error.kind === 'work-item-race') return distinct(kernelProposals(error, sources));
    if (!BETWEEN_COMMANDS.includes(error.kind)) return [];
    const { onProgress } = this.workshop;
    const { result, work } = simulate(
      program,
      { ...scenario.settings, schedule: undefined, ...error.foundIn },
      { onProgress },
    );
    this.work += work;
    yield 1;
    const found = find(result.findings, error);
    if (!found) return [];
    const byAtomics = found.rule === 'ATOM-5' ? atomicProposals(found.locations, sources) : [];
    const byOrder =
      found.kind === 'child-race'
        ? childProposals(found, result.trace, sources)
        : hostProposals(found, new HostText(result.trace, sources));
    return distinct(byAtomics, byOrder);
  }

  /** Undefined if the edited program does not build, or passes a limit. */
  private async apply(
    version: Version,
    { title, edits }: Proposal,
    patch: Patch,
    target: VerifiedFinding,
  ): Promise<Version | undefined> {
    const { workshop } = this;
    const { files, settings } = version.scenario;
    const scenario = { files: withChanges(files, patch.changes), settings };
    // The search begins with the very run that showed the error.
    const prepared = await workshop.prepare({
      ...scenario,
      settings: { ...settings, ...patch.moveReplay(target.foundIn) },
    });
    // Cached kernel builds hold the lines of the text before the edit.
    const search = check(prepared, {
      onProgress: workshop.onProgress,
      cache: new ProgramCache(),
      witnesses: false,
    });
    const { verdict, own, findings, work } = await workshop.finish(search);
    this.work += work + buildWork(scenario, edits);
    if (!prepared.program || own.outcome === 'over-limit') return undefined;
    return {
      scenario,
      program: prepared.program,
      verdict,
      errors: findings.filter(isFault),
      original: version.original.map((error) => patch.moveFinding(error)),
      edits: [...version.edits, { title, location: patch.location }],
    };
  }
}

function repairBetween({ files }: Scenario, { scenario, verdict, edits }: Version): Repair {
  const changes = files.flatMap(({ path, content }, i) => {
    const edited = scenario.files[i].content;
    return edited === content ? [] : { file: path, before: textOf(content), after: textOf(edited) };
  });
  const titles = edits.map(({ title }, i) => (i === 0 ? title : title[0].toLowerCase() + title.slice(1)));
  return { title: titles.join('; then '), location: edits[0].location, changes, verdict };
}

function distinct(...lists: Proposals[]): Proposal[] {
  const proposals = lists.flatMap((list) => [...list]).filter((proposal) => proposal !== undefined);
  return [...new Map(proposals.map((proposal) => [JSON.stringify(proposal.edits), proposal])).values()];
}

function find<T extends Finding>(findings: T[], wanted: Finding): T | undefined {
  return findings.find((finding) => identityOf(finding) === identityOf(wanted));
}

function isSameRun(a: VerifiedFinding, b: VerifiedFinding): boolean {
  return JSON.stringify(a.foundIn) === JSON.stringify(b.foundIn);
}

function buildWork(scenario: Scenario, edits: Proposal['edits']): number {
  const { kind, main } = findHost(scenario);
  if (kind === 'script' || edits.every(({ file }) => file.endsWith('.cl'))) return BUILD_WORK.other;
  return main.endsWith('.c') ? BUILD_WORK.c : BUILD_WORK.cpp;
}
