// Compiles an entry point to a WebAssembly module.
//
// Its one export, `run(launch, group, item, last, resume)`, runs the work-items from `item` to `last`, each from the
// stop numbered `resume` to its next one. It returns early when the budget is spent, or when a work-item stops
// elsewhere than those before it. So a group whose work-items keep together costs one call per barrier.

import type { CompiledKernel, KernelCode, Region, Variant } from '../kernel.ts';
import { CONTROL, GROUP, ITEM, LAUNCH, OWNER, RECORD, STAMP } from '../layout.ts';
import { reversePostorder } from '../lower/flow.ts';
import { INPUT, register, type Routine, type ValueType } from '../lower/ir.ts';
import { ONE_STEP } from '../lower/loops.ts';
import { type LoweredKernel, lowerKernel } from '../lower/lower.ts';
import { add, apply, field, load, long, op, or, ZERO } from '../lower/operations.ts';
import { LINEAR_LOCAL_ID } from '../lower/work-items.ts';
import type { EntryPoint, LinkedProgram } from '../program.ts';
import { Checks, OWN_OWNER, OWN_STAMP } from './checks.ts';
import { Code } from './code.ts';
import { FunctionEmitter } from './function.ts';
import { Trust } from './trust.ts';
import { encodeModule, type FunctionBody, OP, type Signature } from './wasm.ts';

const machineCall = (count: number): Signature => ({
  parameters: Array<ValueType>(count).fill('i32'),
  results: ['i32'],
});

/** Past this many for one variant, a launch gets the module that checks everything. */
const MOST_MODULES = 8;

export function compileKernel(program: LinkedProgram, entry: EntryPoint, variant: Variant): CompiledKernel {
  const kernel = lowerKernel(program, entry, variant);
  const routines = kernel.routines.map((routine) => emitRoutine(routine, kernel));
  const { buffers, alike } = kernel.tables.patterns;
  const regions = [...buffers.map(({ object }) => object.region), ...alike.map(({ region }) => region)];
  const emitted: { offered: readonly number[]; code: KernelCode }[] = [];
  const emit = (offered: readonly number[]): KernelCode => {
    const flags = new Map(regions.map((region, i) => [region, offered[i]]));
    const trust = new Trust(reversePostorder([kernel.entry]), flags, alike);
    const functions = [...routines, emitRun(kernel, trust)];
    const bytes = encodeModule({ access: machineCall(4), service: machineCall(5) }, functions);
    const code = { trust: [...flags.values()], module: new WebAssembly.Module(bytes) };
    emitted.push({ offered, code });
    return code;
  };
  const codeFor = (offered: readonly number[], exactly = false): KernelCode => {
    for (let i = 0; i < emitted.length; i++)
      if (areEqual(emitted[i].offered, offered)) return emitted[i].code;
    return exactly || emitted.length < MOST_MODULES
      ? emit(offered)
      : codeFor(
          offered.map(() => 0),
          true,
        );
  };
  return { ...kernel.tables, codeFor };
}

function areEqual(a: readonly number[], b: readonly number[]): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function emitRoutine(
  { parameters, entry, results }: Routine,
  { tables, routines }: LoweredKernel,
): FunctionBody {
  const code = new Code(tables, parameters, false);
  new FunctionEmitter(code, entry, routines, null).emit();
  return code.finish(results);
}

function emitRun({ tables, entry, natural, routines, meets }: LoweredKernel, trust: Trust): FunctionBody {
  const { launch, group, item, resume, record, budget } = INPUT;
  const [last, stop, firstStop] = [register('i32'), register('i64'), register('i64')];
  const code = new Code(tables, [launch, group, item, last, resume], true);
  const checks = new Checks(code, trust, meets || tables.ordering !== null);
  const stopIndex = new Map(tables.stops.map((each, i) => [each, i]));
  const NO_STOP = -1;
  const regions = [tables.foreign!, ...tables.objects.map(({ region }) => region)];
  const needs = (cells: Region['cells']): boolean =>
    regions.some((region) => trust.cellsOf(region) === cells);

  code.push(load('i32.load', launch, LAUNCH.workspace));
  code.out.indexed(OP.globalSet, 0);
  code.set(budget, load('i64.load', ZERO, CONTROL.budget));
  code.set(firstStop, long(NO_STOP));
  code.block((leave) =>
    code.loop((nextItem) => {
      code.set(record, add(field(group, GROUP.records), apply('mul', LINEAR_LOCAL_ID, tables.recordStride)));
      const who = apply('shl', op('i64.extend_i32_u', add(LINEAR_LOCAL_ID, 1)), STAMP.itemShift);
      const groupStamp = field(group, GROUP.stamp, 'i64.load');
      if (needs('stamps'))
        code.set(OWN_STAMP, tables.ordering ? load('i64.load', record, RECORD.stamp) : or(groupStamp, who));
      if (needs('owners'))
        code.set(OWN_OWNER, add(field(group, GROUP.owner), apply('mul', LINEAR_LOCAL_ID, OWNER.phases)));
      code.block((stopped) => {
        new FunctionEmitter(code, entry, routines, {
          checks,
          trust,
          natural,
          stop(exit) {
            const key = apply('shl', op('i64.extend_i32_u', exit.args[0]), 32);
            code.set(stop, or(key, stopIndex.get(exit.stop)!));
            if (exit.stop.kind === 'end') code.set(budget, add(budget, 1 - ONE_STEP));
            code.branch(stopped);
          },
        }).emit();
      });
      code.when(
        apply('ne', stop, firstStop),
        () => {
          code.branchIf(apply('ne', firstStop, NO_STOP), leave);
          code.set(firstStop, stop);
        },
        true,
      );
      code.branchIf(apply('lt_s', budget, 0), leave, true);
      code.branchIf(apply('eq', item, last), leave, true);
      code.set(item, add(item, ITEM.size));
      code.branch(nextItem);
    }),
  );
  code.store('i32.store', ZERO, CONTROL.item, item);
  code.store('i64.store', ZERO, CONTROL.budget, budget);
  code.store('i64.store', ZERO, CONTROL.lastStop, stop);
  code.store('i64.store', ZERO, CONTROL.firstStop, firstStop);
  return code.finish([]);
}
