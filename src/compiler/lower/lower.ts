// Lowers one entry point of a program, and runs the passes that make it ready to emit.

import type { KernelTables, ParameterSlot, Service, Variant } from '../kernel.ts';

import { LAUNCH, VIEW } from '../layout.ts';
import { NO_PATTERNS } from '../patterns.ts';
import type { EntryPoint, LinkedProgram } from '../program.ts';
import { lanesOf, VOID } from '../types.ts';
import { Lowering } from './calls.ts';
import type { Shared } from './context.ts';
import { findPatterns } from './find-patterns.ts';
import { reversePostorder } from './flow.ts';
import { dropPixelsUnlessReadBack } from './image-writes.ts';
import { type Block, INPUT, register, type Routine } from './ir.ts';
import { instrumentLoops, meets } from './loops.ts';
import { reset } from './memory.ts';
import { add, field, int, select, viewOf, ZERO } from './operations.ts';
import { parameterSlots } from './parameters.ts';
import { taintAsUnset } from './places.ts';
import { promotePrivateObjects } from './promote.ts';
import { findRegions } from './regions.ts';
import { rememberRepeatedCalls } from './repeated-calls.ts';
import { makeResumable } from './resume.ts';
import { simplify } from './simplify.ts';
import { planStepping } from './stepping.ts';
import { defined, type Lane, loadName, pointerAt, scalarOf, type Value } from './values.ts';

export interface LoweredKernel {
  tables: KernelTables;
  entry: Block;
  /** The blocks in the order that they had before work-items could resume in the middle. */
  natural: Block[];
  routines: Routine[];
  /** Work-items meet, so a group's time moves on while it runs. */
  meets: boolean;
}

/** The indices in `__image_info` of what a variant fixes. */
const FORMAT_FIELDS = [0, 1, 6];

export function lowerKernel(program: LinkedProgram, entry: EntryPoint, variant: Variant): LoweredKernel {
  const { location } = entry.function;
  const { slots, size } = parameterSlots(entry.function);
  const tables: KernelTables = {
    entry,
    parameters: slots,
    views: LAUNCH.size + size,
    objects: [],
    foreign: null,
    accesses: [],
    stops: [{ kind: 'end', location }],
    services: [],
    undefinedVariables: [],
    ordering: null,
    patterns: NO_PATTERNS,
    weakExchange: null,
    privateBytes: 0,
    recordBytes: 0,
    recordStride: 0,
    workspace: { size: 0, tables: [] },
  };
  const shared: Shared = { program, variant, tables, routines: new Map(), libraryTables: new Map() };
  const context = new Lowering(shared, true);
  const args = slots.map((slot, i) => withFlag(context, slot, argument(context, slot, variant.formats[i])));
  context.inline(entry.function, args, location);
  context.end({ kind: 'stop', stop: tables.stops[0], args: [ZERO], targets: [] });

  context.memberBounds.enforce();
  let blocks = simplify(context.entry, tables.undefinedVariables);
  context.lifetimes.reportKnown(blocks);
  if (promotePrivateObjects(blocks)) blocks = simplify(context.entry, tables.undefinedVariables);
  context.lifetimes.guard(blocks);
  dropPixelsUnlessReadBack(blocks);
  findRegions(blocks, tables, variant);
  const reportSteps = variant.stepAtomics ? planStepping(blocks, tables) : null;
  // Where atomics order work-items, or children start, memory may rightly change under a running launch.
  const isClosed =
    !tables.ordering && tables.handoff !== 'takes' && !program.functions.get(entry.function)!.enqueues;
  if (isClosed) tables.patterns = findPatterns(blocks, tables);
  instrumentLoops(blocks, tables);
  reportSteps?.();
  dropUnneededServices(blocks, tables);
  const routines = [...shared.routines.values()];
  for (const routine of routines) simplify(routine.entry);
  rememberRepeatedCalls(blocks, tables);
  const natural = reversePostorder([context.entry]);
  const start = makeResumable(natural, tables);
  // A work-item that waits may never make the accesses that follow.
  if (tables.stops.some(({ kind }) => kind === 'spin')) tables.patterns = NO_PATTERNS;
  return { tables, entry: start, natural, routines, meets: blocks.some(meets) };
}

/** What a block has captured may be undefined. A struct brings its undefined bits itself. */
function withFlag(context: Lowering, { flag, undefinedBits, variable }: ParameterSlot, value: Value): Value {
  const flagged = (lane: Lane, offset: number): Lane => {
    const taint = register('i32', 'taint');
    taintAsUnset(context, taint, variable);
    return {
      value: lane.value,
      taint: select(field(INPUT.launch, LAUNCH.size + offset, 'i32.load8_u'), taint, ZERO),
    };
  };
  const { type } = variable;
  if (undefinedBits !== null && type.kind === 'vector')
    return value.map((lane, i) => flagged(lane, undefinedBits + i * type.element.size));
  return flag === null ? value : value.with(-1, flagged(value.at(-1)!, flag));
}

function argument(context: Lowering, slot: ParameterSlot, format: readonly number[] | null): Value {
  const { name, type } = slot.variable;
  const offset = LAUNCH.size + slot.offset;
  if (type.kind === 'pointer' || type.kind === 'image') {
    const space =
      type.kind === 'pointer' && (type.space === 'local' || type.space === 'constant')
        ? type.space
        : 'global';
    const element = type.kind === 'pointer' ? type.target : VOID;
    const object = (slot.object = context.newObject(name, space, { kind: 'array', element, length: null }));
    format?.forEach((value, i) => object.known.set(VIEW.image + 4 * FORMAT_FIELDS[i], value));
    return pointerAt(viewOf(object), space === 'local' ? ZERO : field(INPUT.launch, offset));
  }
  if (type.kind === 'struct') {
    const copy = context.allocatePrivate(name, type);
    const bits =
      slot.undefinedBits === null ? undefined : add(INPUT.launch, LAUNCH.size + slot.undefinedBits);
    reset(context, copy, type.size, {
      from: add(INPUT.launch, offset),
      bits,
      undefines: bits && slot.variable,
    });
    return copy;
  }
  if (format) return [defined(int(format[0]))];
  const scalar = scalarOf(type);
  return Array.from({ length: lanesOf(type) }, (_, i) =>
    defined(field(INPUT.launch, offset + i * scalar.size, loadName(scalar))),
  );
}

/** The machine hears of atomics only if they can order something, or if something may wait for them. */
function dropUnneededServices(blocks: Block[], { ordering }: KernelTables): void {
  const isNeeded = (service: Service): boolean => {
    if (service.kind === 'atomic-change') return service.access.region.awaited;
    return ordering !== null || (service.kind !== 'atomic' && service.kind !== 'fence');
  };
  for (const block of blocks) {
    block.statements = block.statements.filter(
      (statement) => statement.kind !== 'service' || isNeeded(statement.service),
    );
  }
}
