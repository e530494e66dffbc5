// The inline check of a memory access. It settles the common case and keeps the shadow up to date; on anything else,
// be it a fault or only a page that is not there yet, it calls the machine, which decides everything afresh.

import type { AccessSite } from '../kernel.ts';
import { CELL, CONTROL, GROUP, LAUNCH, MARK, OWNER, PAGE, STAMP, TAG, VIEW } from '../layout.ts';
import { type Expr, INPUT, type Register, register, type Statement } from '../lower/ir.ts';
import {
  add,
  and,
  apply,
  field,
  int,
  known,
  load,
  long,
  not,
  or,
  select,
  ZERO,
} from '../lower/operations.ts';
import { coversAll, isAtomic } from '../lower/regions.ts';
import { TRUST } from '../patterns.ts';
import type { Code, Label } from './code.ts';
import type { Trust } from './trust.ts';

/** The running work-item's stamp, without a mark or a tag, and its OWNER word. */
export const OWN_STAMP: Register = register('i64', 'input');
export const OWN_OWNER: Register = register('i32', 'input');

const stampField = (offset: number): Expr => field(INPUT.group, offset, 'i64.load');
const FIRST_STAMP = stampField(GROUP.firstStamp);
const HIGH_FLAGS = BigInt((STAMP.manyGroups | STAMP.partlyUndefined) >>> 0) << 32n;
const MANY_GROUPS = BigInt(STAMP.manyGroups) << 32n;
/** The bits of the low word that say who made an access. */
const WHO = 2n ** 32n - BigInt(STAMP.shared);

const MACHINE_ACCESS = 0;

/** An engine needs gigabytes to optimize a function with many more, so the rest are left to the machine. */
const MOST_INLINED = 1500;

export class Checks {
  private inlined = 0;

  /** With `timeMoves`, the stamps of one work-item differ in their times. */
  constructor(
    private readonly code: Code,
    private readonly trust: Trust,
    private readonly timeMoves: boolean,
  ) {}

  locate({ site, args, results: [address, taint] }: Statement & { kind: 'locate' }): void {
    const { code } = this;

    const [view, offset, operand = ZERO, ...others] = args;
    const { region } = site;
    const trust = this.trust.of(region);
    if (trust & TRUST.placed) return code.set(address, realAddress(site, view, offset));
    const index = code.tables.accesses.push(site) - 1;
    const taints = site.kind === 'read' && !(trust & TRUST.defined);
    const inline =
      region.kind !== 'mixed' &&
      (!isAtomic(site) || (region.cells === 'stamps' && coversAll(operand, region.kind)));
    code.block((done) => {
      if (
        inline &&
        (region.kind === 'private' || region.kind === 'table' || ++this.inlined <= MOST_INLINED)
      ) {
        code.block((slow) => {
          if (site.kind === 'write') code.branchIf(operand, slow, true);
          this.check(site, index, view, offset, address, slow);
          if (taints) code.set(taint, ZERO);
          code.branch(done);
        });
      }
      if (known(operand) !== 0 || site.kind !== 'write') code.stage(others);
      code.callMachine(MACHINE_ACCESS, [int(index), view, offset, operand]);
      code.pop(address);
      if (taints) code.set(taint, load('i32.load', ZERO, CONTROL.readTaint));
    });
  }

  private check(
    site: AccessSite,
    index: number,
    view: Expr,
    offset: Expr,
    address: Register,
    slow: Label,
  ): void {
    const { code } = this;
    const { kind, shift } = site.region;
    const count = site.size >> shift;
    const writes = site.kind === 'write' || site.kind === 'atomic-write';
    const limit = field(view, writes ? VIEW.writable : VIEW.readable);
    const starts = count > 1 ? select(apply('lt_u', limit, count), ZERO, add(limit, 1 - count)) : limit;
    // Rotating makes a misaligned offset huge, so one comparison tests both the bounds and the alignment.
    code.holding(apply('rotr', offset, shift), (first) => {
      code.branchIf(apply('ge_u', first, starts), slow, true);
      if (kind === 'local')
        this.eachGranule(first, count, (granule) => this.local(site, index, view, granule, slow));
      if (kind === 'global')
        this.eachGranule(first, count, (granule) => this.global(site, index, view, granule, slow));
    });
    code.set(address, realAddress(site, view, offset));
    if (kind === 'private') this.private(site, address, slow);
  }

  private eachGranule(first: Expr, count: number, check: (granule: Expr) => void): void {
    const { code } = this;
    if (count === 1) return check(first);
    code.variable(first, (granule) =>
      code.loop((again) => {
        check(granule);
        code.set(granule, add(granule, 1));
        code.branchIf(apply('ne', granule, add(first, count)), again);
      }),
    );
  }

  private private({ size, kind }: AccessSite, address: Expr, slow: Label): void {
    const { code } = this;
    const [type, bits] = size >= 8 ? ['i64', ''] : ['i32', size === 4 ? '' : size * 8];
    for (let offset = code.tables.privateBytes; offset < code.tables.privateBytes + size; offset += 8) {
      if (kind === 'write') code.store(`${type}.store${bits}`, address, offset, size >= 8 ? long(0) : ZERO);
      else
        code.branchIf(
          apply('ne', load(`${type}.load${bits && `${bits}_u`}`, address, offset), 0),
          slow,
          true,
        );
    }
  }

  private local(site: AccessSite, index: number, view: Expr, granule: Expr, slow: Label): void {
    const { code } = this;
    const fence = stampField(GROUP.localFence);
    const isEarlier = (stamp: Expr): Expr => apply('lt_u', stamp, fence);
    const isOwn = (stamp: Expr): Expr => not(and(apply('xor', stamp, OWN_STAMP), long(WHO | HIGH_FLAGS)));
    const cells = add(INPUT.group, field(view, VIEW.shadow));
    code.variable(add(cells, apply('mul', granule, CELL.size)), (cell) => {
      code.variable(load('i64.load', cell, CELL.writer), (writer) => {
        // A granule that nobody has written is undefined, which only a write may ignore.
        const isWritten = apply('lt_u', add(writer, -1), add(fence, -1));
        code.requireAny([site.kind === 'write' ? isEarlier(writer) : isWritten, isOwn(writer)], slow);
      });
      code.variable(load('i64.load', cell, CELL.sharer), (sharer) => {
        if (site.kind === 'write') {
          code.requireAny([isEarlier(sharer), isOwn(sharer)], slow);
          return code.store('i64.store', cell, CELL.writer, stampFor(site));
        }
        code.block((done) => {
          code.when(not(isEarlier(sharer)), () => {
            this.requireSameTag(site, sharer, slow);
            code.when(not(isOwn(sharer)), () =>
              this.share(site, index, cell, sharer, long(STAMP.shared), slow, done),
            );
          });
          code.store('i64.store', cell, CELL.sharer, stampFor(site));
        });
      });
    });
  }

  private global(site: AccessSite, index: number, view: Expr, granule: Expr, slow: Label): void {
    const { code } = this;
    if (this.trust.of(site.region) & TRUST.flat)
      return code.store('i32.store8', add(field(view, VIEW.shadow), granule), 0, int(site.mark));
    const entry = add(field(view, VIEW.shadow), apply('shl', apply('shr_u', granule, PAGE.shift), 2));
    const within = and(granule, PAGE.granules - 1);
    code.variable(load('i32.load', entry), (page) => {
      code.branchIf(not(page), slow, true);
      code.variable(add(page, within), (marks) => {
        if (site.kind !== 'write' && !(this.trust.of(site.region) & TRUST.defined)) {
          code.branchIf(
            apply('ge_u', load('i32.load8_u', marks, PAGE.planes.write), MARK.undefined),
            slow,
            true,
          );
        }
        const mark = (): void => code.store('i32.store8', marks, PAGE.planes[site.kind], int(site.mark));
        const cells = this.trust.cellsOf(site.region);
        if (cells === 'owners') {
          const cell = add(page, apply('mul', within, OWNER.size));
          return code.variable(cell, (held) => this.owner(site, held, marks, mark, slow));
        }
        if (cells === 'stamps') {
          const cell = add(add(page, apply('mul', within, CELL.size)), PAGE.cells);
          code.variable(cell, (held) => this.globalCell(site, index, held, slow));
        }
        mark();
      });
    });
  }

  private owner(site: AccessSite, cell: Expr, marks: Expr, mark: () => void, slow: Label): void {
    const { code } = this;
    code.variable(load('i32.load', cell, PAGE.owners), (owner) => {
      const isOwn = apply('lt_u', apply('xor', owner, OWN_OWNER), OWNER.phases);
      const claim = (): void => code.store('i32.store', cell, PAGE.owners, OWN_OWNER);
      code.block((done) => {
        if (site.kind === 'write') {
          code.requireAny([not(owner), isOwn], slow);
          claim();
        } else {
          code.block((own) => {
            code.when(not(owner), () => {
              claim();
              code.branch(own);
            });
            code.branchIf(isOwn, own);
            code.branchIf(load('i32.load8_u', marks, PAGE.planes.write), slow, true);
            code.store('i32.store8', marks, PAGE.otherReaders, int(site.mark));
            code.store('i32.store', cell, PAGE.owners, or(owner, OWNER.shared));
            code.branch(done);
          });
        }
        mark();
      });
    });
  }

  private globalCell(site: AccessSite, index: number, cell: Expr, slow: Label): void {
    const { code } = this;
    const isBefore = (stamp: Expr, span: Expr): Expr => apply('lt_u', apply('sub', stamp, FIRST_STAMP), span);
    const inGroup = (stamp: Expr): Expr => isBefore(stamp, stampField(GROUP.stampSpan));
    const ordered = (stamp: Expr): Expr[] => {
      const difference = apply('xor', stamp, OWN_STAMP);
      if (!this.timeMoves) return [apply('lt_u', difference, STAMP.shared)];
      const fenced = apply('sub', stampField(GROUP.globalFence), FIRST_STAMP);
      return [isBefore(stamp, fenced), and(inGroup(stamp), not(and(difference, long(WHO))))];
    };
    code.variable(load('i64.load', cell, CELL.writer), (writer) =>
      code.requireAny([not(writer), ...ordered(writer)], slow),
    );
    code.variable(load('i64.load', cell, CELL.sharer), (sharer) => {
      if (site.kind === 'write') {
        code.requireAny([not(sharer), ...ordered(sharer)], slow);
        return code.store('i64.store', cell, CELL.writer, stampFor(site));
      }
      code.block((done) => {
        code.block((replace) => {
          code.branchIf(not(sharer), replace);
          this.requireSameTag(site, sharer, slow);
          for (const condition of ordered(sharer)) code.branchIf(condition, replace);
          const flag = select(inGroup(sharer), long(STAMP.shared), long(MANY_GROUPS));
          this.share(site, index, cell, sharer, flag, slow, done);
        });
        code.store('i64.store', cell, CELL.sharer, stampFor(site));
      });
    });
  }

  private requireSameTag({ tag, region }: AccessSite, sharer: Expr, slow: Label): void {
    if (region.accesses.every((other) => other.kind === 'write' || other.tag === tag)) return;
    this.code.branchIf(apply('ne', and(sharer, STAMP.tagMask), tag << STAMP.tagShift), slow, true);
  }

  /** Another work-item has made the same kind of access, and nothing orders the two. */
  private share(
    site: AccessSite,
    index: number,
    cell: Expr,
    sharer: Expr,
    flag: Expr,
    slow: Label,
    done: Label,
  ): void {
    const { code } = this;
    if (site.region.exact) return code.branch(slow);
    if (site.tag === TAG.ordered)
      code.store('i32.store', INPUT.launch, LAUNCH.orderSensitive, int(index + 1));
    code.branchIf(apply('ne', and(sharer, flag), 0), done);
    const unmarked = and(sharer, ~(STAMP.markMask << STAMP.otherMarkShift));
    code.store('i64.store', cell, CELL.sharer, or(or(unmarked, flag), site.mark << STAMP.otherMarkShift));
    code.branch(done);
  }
}

export function realAddress({ region: { kind } }: AccessSite, view: Expr, offset: Expr): Expr {
  const base = kind === 'private' ? INPUT.record : kind === 'local' ? INPUT.group : ZERO;
  return add(add(base, field(view, VIEW.data)), offset);
}

function stampFor({ mark, tag }: AccessSite): Expr {
  return or(OWN_STAMP, mark | (tag << STAMP.tagShift));
}
