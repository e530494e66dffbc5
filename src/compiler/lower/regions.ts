// Finds which objects each access may reach, and from that how much checking each needs.
//
// Views that ever meet in a register are taken to be interchangeable (Steensgaard's analysis). Every call has been
// inlined, so in most kernels each buffer stays in a region of its own.

import { ENUMERATORS, FENCE_FLAGS } from '../../spec/builtins/constants.ts';
import { addTo } from '../../trace/multimap.ts';
import {
  type AccessSite,
  FENCE_FLAG_BITS,
  type KernelTables,
  type MemoryObject,
  type Region,
  type Variant,
} from '../kernel.ts';
import { MARK, VIEW } from '../layout.ts';
import { type AddressSpace, isGlobal } from '../types.ts';
import { newRegion } from './context.ts';
import type { Block, Expr, Register, Statement } from './ir.ts';
import { known } from './operations.ts';
import { copyIn } from './pointer-flow.ts';
import { keepToOwnElements } from './own-elements.ts';
import { lastingValues } from './simplify.ts';

type Member = Register | MemoryObject | 'foreign';

class Partition {
  private readonly parents = new Map<Member, Member>();

  find(member: Member): Member {
    let root = member;
    for (let parent = this.parents.get(root); parent; parent = this.parents.get(root)) root = parent;
    if (root !== member) this.parents.set(member, root);
    return root;
  }

  join(a: Member | null, b: Member | null): void {
    if (a && b && this.find(a) !== this.find(b)) this.parents.set(this.find(a), this.find(b));
  }
}

function memberOf(view: Expr): Member | null {
  return view.kind === 'object' ? view.object : view.kind === 'register' ? view : null;
}

function partition(statements: Statement[], objects: MemoryObject[], aliased: boolean): Partition {
  const sets = new Partition();
  const escaped: (Member | null)[] = [];
  const found: { view: Register; space: AddressSpace }[] = [];
  for (const statement of statements) {
    const [result] = statement.results;
    for (const [from, to] of copyIn(statement)) sets.join(to, memberOf(from));
    if (statement.kind !== 'service') continue;
    if (statement.service.kind === 'stray-pointer') escaped.push(memberOf(statement.args[1]));
    if (statement.service.kind === 'find-pointer')
      found.push({ view: result, space: statement.service.space });
  }
  const escapedSets = new Set(escaped.map((member) => member && sets.find(member)));
  const findable = objects.filter((object) => isGlobal(object.space) || escapedSets.has(sets.find(object)));
  for (const { view, space } of found) {
    if (space !== 'private' && space !== 'local') sets.join(view, 'foreign');
    for (const object of findable) {
      if (space === 'generic' || space === object.space || (isGlobal(space) && isGlobal(object.space))) {
        sets.join(view, object);
      }
    }
  }
  const buffers = objects.filter((object) => isGlobal(object.space));
  if (aliased) for (const buffer of buffers) sets.join(buffer, buffers[0]);
  return sets;
}

function kindOf({ space, variable }: MemoryObject): Region['kind'] {
  if (space === 'constant') return variable ? 'table' : 'global';
  return space;
}

function merged(a: Region['kind'], b: Region['kind']): Region['kind'] {
  if (a === b) return a;
  return [a, b].every((kind) => kind === 'global' || kind === 'table') ? 'global' : 'mixed';
}

/** Gives every object and access its region. */
export function findRegions(
  blocks: Block[],
  tables: KernelTables,
  { aliased, oneDimensional, stepAtomics }: Variant,
): void {
  const statements = blocks.flatMap((block) => block.statements);
  const sets = partition(statements, tables.objects, aliased);
  const regions = new Map<Member, Region>();
  const place = (member: Member, kind: Region['kind']): Region => {
    const region = regions.get(sets.find(member)) ?? newRegion(kind);
    region.kind = merged(region.kind, kind);
    regions.set(sets.find(member), region);
    return region;
  };
  for (const object of tables.objects) object.region = place(object, kindOf(object));
  tables.foreign = place('foreign', 'global');

  const narrowScopes = new Set<Region>();
  const uses = new Map<Region, (Statement & { kind: 'locate' | 'reach' })[]>();
  for (const statement of statements) {
    if (statement.kind === 'service' && statement.service.kind === 'find-pointer') {
      const region = regions.get(sets.find(statement.results[0]));
      if (region) region.findable = true;
    }
    if (statement.kind !== 'locate' && statement.kind !== 'reach') continue;
    const { site, args } = statement;
    const member = memberOf(args[0]);
    site.region = (member && regions.get(sets.find(member))) ?? newRegion('mixed');
    site.region.accesses.push(site);
    addTo(uses, site.region, statement);
    if (!isAtomic(site) || coversAll(args[2], site.region.kind)) continue;
    narrowScopes.add(site.region);
    site.scope = known(args[2]) === null ? 'unknown' : 'narrow';
    if (known(args[2]) !== ENUMERATORS.memory_scope_work_group) site.region.exact = true;
  }

  for (const region of regions.values()) describe(region);
  if (oneDimensional) {
    const lasting = lastingValues(blocks);
    for (const [region, accesses] of uses) {
      if (region.kind === 'global' && !region.atomics && keepToOwnElements(accesses, lasting))
        region.cells = 'none';
    }
  }
  const orderable = [...regions.values()].filter(
    (region) => region.cells !== 'none' && (narrowScopes.has(region) || !region.accesses.every(isAtomic)),
  );
  tables.handoff = handoffOf(statements);
  // What a stepped atomic load may return depends on what happens before it.
  tables.ordering = orderable.length || stepAtomics ? orderingOf(blocks, statements, tables.objects) : null;
  if (tables.ordering) for (const region of orderable) region.exact = true;
  if (!tables.ordering && !blocks.some(ordersGlobalMemory) && !statements.some(enqueues)) {
    for (const region of regions.values())
      if (region.kind === 'global' && region.cells === 'stamps' && !region.atomics) region.cells = 'owners';
  }
  for (const { size, known, region, space } of tables.objects) {
    if (size === null || space === 'global') continue;
    const granules = size >> (space === 'private' ? 0 : region.shift);
    known.set(VIEW.readable, granules).set(VIEW.writable, space === 'constant' ? 0 : granules);
  }
}

function ordersGlobalMemory({ exit }: Block): boolean {
  if (exit.kind !== 'stop') return false;
  if (exit.stop.kind !== 'barrier') return exit.stop.kind === 'async-copy';
  return ((known(exit.args[0]) ?? -1) & FENCE_FLAG_BITS & ~FENCE_FLAGS.CLK_LOCAL_MEM_FENCE) !== 0;
}

/** Such a kernel's marks are cleared for each group, so they cannot also serve to find races. */
const enqueues = (statement: Statement): boolean =>
  statement.kind === 'service' && statement.service.kind.startsWith('enqueue');

export const isAtomic = ({ kind }: AccessSite): boolean => kind === 'atomic-read' || kind === 'atomic-write';

/** ATOM-6: whether an atomic of this scope includes every work-item that can reach the region. */
export function coversAll(scope: Expr, kind: Region['kind']): boolean {
  const {
    memory_scope_work_group: group,
    memory_scope_device: device,
    memory_scope_all_devices: all,
  } = ENUMERATORS;
  const value = known(scope);
  return value === device || value === all || (value === group && kind === 'local');
}

function describe(region: Region): void {
  const { kind, accesses } = region;
  const granule = accesses.reduce((least, { size, align }) => Math.min(least, size & -size, align), 128);
  region.shift = kind === 'private' || kind === 'table' ? 0 : Math.log2(granule);
  const marks = new Map<number, number>();
  for (const site of accesses) {
    if (!marks.has(site.line)) marks.set(site.line, 1 + (marks.size % MARK.lines));
    site.mark = marks.get(site.line)!;
  }
  region.written = accesses.some((site) => site.kind === 'write' || site.kind === 'atomic-write');
  region.atomics = accesses.some(isAtomic);
  if (kind !== 'private' && kind !== 'table' && (region.written || region.atomics)) region.cells = 'stamps';
}

function orderingOf(
  blocks: Block[],
  statements: Statement[],
  objects: MemoryObject[],
): KernelTables['ordering'] {
  const [atomics, fences] = [callsOf(statements, 'atomic'), callsOf(statements, 'fence')];
  const byAtomics = handoffOf(statements) === 'takes';
  const bySubGroups = blocks.some(
    ({ exit }) => exit.kind === 'stop' && exit.stop.kind === 'barrier' && exit.stop.subGroup,
  );
  if (!byAtomics && !bySubGroups) return null;
  return {
    local: objects.some(({ space, region }) => space === 'local' && region.cells !== 'none'),
    atomics: byAtomics,
    fences: fences.length > 0,
    narrowScopes: [...atomics, ...fences].some(({ args }) => !coversAll(args[3], 'global')),
  };
}

function callsOf(statements: Statement[], kind: 'atomic' | 'fence'): Statement[] {
  return statements.filter((statement) => statement.kind === 'service' && statement.service.kind === kind);
}

function handoffOf(statements: Statement[]): KernelTables['handoff'] {
  const atomics = callsOf(statements, 'atomic');
  const isRelaxed = ({ args }: Statement): boolean => known(args[2]) === ENUMERATORS.memory_order_relaxed;
  if (atomics.length === 0 || (atomics.every(isRelaxed) && callsOf(statements, 'fence').length === 0))
    return undefined;
  // A work-item that never looks at what an atomic read cannot know that it came second, so it has no edge to rely on.
  const isSeen = (statement: Statement): boolean =>
    statement.kind === 'service' && statement.service.kind === 'atomic' && statement.service.seen;
  return atomics.some(isSeen) ? 'takes' : 'gives';
}
