// The rules that judge a memory object whole, whichever bytes are touched: SHARE-2, SUB-2 and MAP-5.

import { max } from 'd3-array';
import type { Allocation } from '../machine/machine.ts';
import { completionOf, startOf } from '../trace/moments.ts';
import { place } from '../trace/location.ts';
import { commandLocation, deviceOf } from '../trace/query/commands.ts';
import { kindOf } from '../trace/query/names.ts';
import { NONE } from '../trace/table.ts';
import { forEachConflict, type Ordering, type Span } from './conflicts.ts';
import type { Judgement } from './judgement.ts';
import type { MappedSpell } from './mapped-spells.ts';
import type { Promises } from './promises.ts';
import { whyUnordered } from './race-messages.ts';
import type { Races } from './races.ts';
import type { Use } from './uses.ts';
import { commandAt, otherCommand } from './wording.ts';

/** An object is held from the start of `first` until `last` is complete: by one command, or by a mapping. */
interface Hold extends Span {
  allocation: Allocation;
  first: number;
  last: number;
  isMapping: boolean;
  writes: boolean;
  uses: Use[];
}

/** Told of two holds that overlap. Returns whether that is an error. */
type Visitor = (a: Hold, b: Hold) => boolean;

/** With more mappings of one memory than this, it would cost too much to compare them with each other. */
const FEW_MAPPINGS = 64;

export class WholeObjects {
  private readonly reported = new Set<number>();
  private readonly ordering: Ordering<Hold>;

  constructor(
    private readonly judgement: Judgement,
    private readonly races: Races,
  ) {
    const { strict, withPolls: lenient = strict } = judgement.readings;
    this.ordering = {
      supersedes: (a, b) => before(strict, a, b),
      endOf: ({ last }) => (last === NONE ? NONE : completionOf(last)),
      join: (a, b) => lenient.order.join(a, b),
      precedes: (moment, { first }) => lenient.order.precedes(moment, startOf(first)),
    };
  }

  check(storage: Allocation, uses: readonly Use[], spells: readonly MappedSpell[]): void {
    const { trace } = this.judgement;
    const { queue } = trace.commands;
    const holds = this.commandHolds(uses);
    const oneInOrderQueue = holds.every(
      ({ first }) => queue[first] === queue[holds[0].first] && !trace.queues[queue[first]].outOfOrder,
    );
    const tolerated = !oneInOrderQueue && this.checkShared(storage, holds);
    if (spells.length > 0) this.checkMapped(holds, spells, tolerated || spells.length > FEW_MAPPINGS);
  }

  /** Returns whether commands may overlap with no error. One such command can then hide the other from a third. */
  private checkShared(storage: Allocation, holds: readonly Hold[]): boolean {
    const { trace } = this.judgement;
    const report: Visitor = (a, b) => {
      this.reportShared(a, b);
      return this.isError(a, b);
    };
    const isWhole = this.judgement.isMemoryObject(storage);
    if (isWhole) {
      let tolerated = false;
      this.forEachOverlap(holds, (a, b) => {
        tolerated ||= !this.isError(a, b);
        return report(a, b);
      });
      if (!tolerated) return false;
      this.forEachOverlap(
        holds.filter(({ first }) => kindOf(trace, first) === 'kernel'),
        report,
      );
    }
    // Two objects that share bytes differ in some bit of their numbers, so a pass for each bit parts them all.
    const numbers = numberedApart(isWhole ? holds : []);
    const highest = max(numbers.values()) ?? 0;
    for (let bit = 1; bit <= highest; bit *= 2)
      this.forEachOverlapAcross(holds, ({ allocation }) => (numbers.get(allocation)! & bit) !== 0, report);
    // This binds SVM too, which only the kernels of one device may share (SVM-1).
    for (const device of [...new Set(holds.map(({ first }) => deviceOf(trace, first)))].slice(1))
      this.forEachOverlapAcross(holds, ({ first }) => deviceOf(trace, first) === device, report);
    return true;
  }

  private checkMapped(holds: readonly Hold[], spells: readonly MappedSpell[], mayHide: boolean): void {
    const { trace } = this.judgement;
    const { started } = trace.commands;
    const mappings = spells.map(({ allocation, writes, map, unmap }): Hold => ({
      allocation,
      ranges: extentOf(allocation),
      // As `write`, a mapping would hide the earlier ones that are still open.
      mode: writes ? 'atomic' : 'read',
      first: map,
      last: unmap,
      isMapping: true,
      uses: [],
      writes,
    }));
    const others = holds.filter(({ first }) => !['map', 'unmap'].includes(kindOf(trace, first)));
    const inOrder = [...others, ...mappings].sort(
      (a, b) => started[a.first] - started[b.first] || a.first - b.first,
    );
    const report: Visitor = (a, b) => {
      if (a.isMapping === b.isMapping) return false;
      this.reportMapped(a.isMapping ? a : b, a.isMapping ? b : a);
      return true;
    };
    if (mayHide) this.forEachOverlapAcross(inOrder, ({ isMapping }) => isMapping, report);
    else this.forEachOverlap(inOrder, report);
  }

  /** One hold for each host command and object, covering the command's descendants. */
  private commandHolds(uses: readonly Use[]): Hold[] {
    const { roots } = this.judgement;
    const latest = new Map<Allocation, Hold>();
    const holds: Hold[] = [];
    for (const use of uses) {
      if (use.by === 'host') continue;
      const root = roots[use.command];
      const allocation = use.allocation!;
      let hold = latest.get(allocation);
      if (hold?.first !== root) {
        hold = {
          allocation,
          ranges: extentOf(allocation),
          mode: 'read',
          first: root,
          last: root,
          isMapping: false,
          uses: [],
          writes: false,
        };
        latest.set(allocation, hold);
        holds.push(hold);
      }
      hold.uses.push(use);
      hold.writes ||= use.writes;
      if (use.writes) hold.mode = 'write';
    }
    return holds;
  }

  private forEachOverlap(holds: readonly Hold[], visit: Visitor): void {
    const { strict, withPolls } = this.judgement.readings;

    const ordered = (promises: Promises | undefined, a: Hold, b: Hold): boolean =>
      promises !== undefined && (before(promises, a, b) || before(promises, b, a));
    forEachConflict(
      holds,
      this.ordering,
      (a, b) => a.first !== b.first && !ordered(strict, a, b) && !ordered(withPolls, a, b) && visit(a, b),
    );
  }

  /** Visits the overlaps between two sides, whatever overlaps there are within each. It can cost more than the above. */
  private forEachOverlapAcross(
    holds: readonly Hold[],
    isLeft: (hold: Hold) => boolean,
    visit: Visitor,
  ): void {
    for (const left of [true, false]) {
      // The writers of one side meet the other. Neither of these modes hides an earlier hold, as `write` would.
      const sides = holds
        .filter((hold) => (isLeft(hold) === left ? hold.writes : left || !hold.writes))
        .map((hold): Hold => ({ ...hold, mode: isLeft(hold) === left ? 'atomic' : 'read' }));
      this.forEachOverlap(sides, (a, b) => a.mode !== b.mode && visit(a, b));
    }
  }

  /** AMB-10, for commands whose bytes differ. */
  private isError(a: Hold, b: Hold): boolean {
    const { trace } = this.judgement;
    const twoKernels = kindOf(trace, a.first) === 'kernel' && kindOf(trace, b.first) === 'kernel';
    return (
      twoKernels || a.allocation !== b.allocation || deviceOf(trace, a.first) !== deviceOf(trace, b.first)
    );
  }

  private reportShared(x: Hold, y: Hold): void {
    const { trace, findings } = this.judgement;
    const [a, b] = x.first < y.first ? [x, y] : [y, x];
    const isError = this.isError(a, b);
    const key =
      (trace.commands.site[a.first] * trace.sites.length + trace.commands.site[b.first]) * 2 +
      Number(isError);
    if (this.races.race(a.first, b.first) || this.reported.has(key)) return;
    this.reported.add(key);
    // A third command on the same bytes may have kept the two from being compared.
    this.races.check([...x.uses, ...y.uses]);
    if (this.races.race(a.first, b.first)) return;

    const sameObject = a.allocation === b.allocation;
    const names = sameObject
      ? `'${a.allocation.owner.name}'`
      : `'${b.allocation.owner.name}' and '${a.allocation.owner.name}', which overlap,`;
    const { why, fix } = whyUnordered(trace, a.first, b.first);
    const ownPart = this.judgement.isMemoryObject(a.allocation)
      ? 'part with clCreateSubBuffer'
      : 'allocation';
    findings.add({
      kind: isError ? (sameObject ? 'shared-buffer' : 'command-race') : 'portability',
      severity: isError ? 'error' : 'note',
      rule: sameObject ? (isError ? 'SHARE-2' : 'AMB-10') : 'SUB-2',
      message: `${commandAt(trace, b.first)} and ${otherCommand(trace, a.first, b.first)} can use ${names} at the same time, and ${a.writes && b.writes ? 'both write' : 'one writes'}: ${why}. Their bytes differ, but a driver may move a memory object whole and lose one's update`,
      fix: `give each its own ${ownPart}, or ${fix}`,
      locations: [commandLocation(trace, b.first), commandLocation(trace, a.first)],
      commands: [b.first, a.first],
      label: isError ? a.allocation.owner.name : undefined,
    });
  }

  private reportMapped(mapping: Hold, user: Hold): void {
    const { trace, findings } = this.judgement;
    if (user.first < mapping.first && this.races.race(user.first, mapping.first)) return;
    const { name } = mapping.allocation.owner;
    this.races.contested.add(user.allocation.owner.name);
    const mapLine = commandLocation(trace, mapping.first);
    const unmapLines = mapping.last === NONE ? [] : [commandLocation(trace, mapping.last)];
    let fix = `unmap '${name}' before enqueuing it`;
    if (user.first < mapping.first) fix = 'make the map wait for it';
    else if (mapping.last !== NONE && mapping.last < user.first)
      fix = `make it wait for the unmap at ${place(unmapLines[0])}`;
    findings.add({
      kind: 'mapped-access',
      rule: 'MAP-5',
      message: `${commandAt(trace, user.first)} can ${user.writes ? 'write' : 'read'} '${user.allocation.owner.name}' while ${user.allocation === mapping.allocation ? 'it' : `'${name}'`} is mapped for ${mapping.writes ? 'writing' : 'reading'} (${place(mapLine)}), and one mapped byte makes the whole object the host's`,
      fix,
      locations: [commandLocation(trace, user.first), mapLine, ...unmapLines],
      commands: [user.first, mapping.first, mapping.last].filter((command) => command !== NONE),
      label: `${name}, mapped`,
    });
  }
}

function before(promises: Promises, a: Hold, b: Hold): boolean {
  return a.last !== NONE && promises.completesBefore(a.last, b.first);
}

/** Small numbers for the objects, which differ wherever two overlap. */
function numberedApart(holds: readonly Hold[]): Map<Allocation, number> {
  const objects = [...new Set(holds.map(({ allocation }) => allocation))].sort((a, b) => a.origin - b.origin);
  const numbers = new Map<Allocation, number>();
  let [next, end] = [0, 0];
  for (const object of objects) {
    if (object.origin >= end) next = 0;
    numbers.set(object, next++);
    end = Math.max(end, object.origin + object.size);
  }
  return numbers;
}

function extentOf({ origin, size }: Allocation): number[] {
  return [origin, origin + size];
}
