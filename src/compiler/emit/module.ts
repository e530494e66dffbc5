// Compiles an entry point to a WebAssembly module.
//
// Its one export, `run(launch, group, item, end, resume)`, runs the work-items from `item` up to `end`, each from the
// stop numbered `resume` to its next one. It returns early when the budget is spent, or when a work-item stops
// elsewhere than those before it. So a group whose work-items keep together costs one call per barrier.

import type { CompiledKernel, Variant } from '../kernel.ts';
import { CONTROL, GROUP, ITEM, LAUNCH, OWNER, RECORD, STAMP } from '../layout.ts';
import { INPUT, register, type Routine, type ValueType } from '../lower/ir.ts';
import { ONE_STEP } from '../lower/loops.ts';
import { type LoweredKernel, lowerKernel } from '../lower/lower.ts';
import { add, apply, field, load, long, op, or, ZERO } from '../lower/operations.ts';
import { LINEAR_LOCAL_ID } from '../lower/work-items.ts';
import type { EntryPoint, LinkedProgram } from '../program.ts';
import { Checks, OWN_OWNER, OWN_STAMP } from './checks.ts';
import { Code } from './code.ts';
import { FunctionEmitter } from './function.ts';
import { encodeModule, type FunctionBody, OP } from './wasm.ts';

const machineCall = (count: number) => ({
  parameters: Array<ValueType>(count).fill('i32'),
  results: ['i32' as const],
});

export function compileKernel(program: LinkedProgram, entry: EntryPoint, variant: Variant): CompiledKernel {
  const kernel = lowerKernel(program, entry, variant);
  const functions = [...kernel.routines.map((routine) => emitRoutine(routine, kernel)), emitRun(kernel)];
  const bytes = encodeModule({ access: machineCall(4), service: machineCall(5) }, functions);
  return { ...kernel.tables, module: new WebAssembly.Module(bytes) };
}

function emitRoutine(
  { parameters, entry, results }: Routine,
  { tables, routines }: LoweredKernel,
): FunctionBody {
  const code = new Code(tables, parameters, false);
  new FunctionEmitter(code, entry, routines, null).emit();
  return code.finish(results);
}

function emitRun({ tables, entry, natural, routines, meets }: LoweredKernel): FunctionBody {
  const { launch, group, item, resume, record, budget } = INPUT;
  const [end, stop, firstStop] = [register('i32'), register('i64'), register('i64')];
  const code = new Code(tables, [launch, group, item, end, resume], true);
  const checks = new Checks(code, meets || tables.ordering !== null);
  const stopIndex = new Map(tables.stops.map((each, i) => [each, i]));
  const NO_STOP = -1;

  code.push(load('i32.load', launch, LAUNCH.workspace));
  code.out.indexed(OP.globalSet, 0);
  code.set(budget, load('i64.load', ZERO, CONTROL.budget));
  code.set(firstStop, long(NO_STOP));
  code.block((leave) =>
    code.loop((nextItem) => {
      code.store('i32.store', ZERO, CONTROL.item, item);
      code.set(record, add(field(group, GROUP.records), apply('mul', LINEAR_LOCAL_ID, tables.recordStride)));
      const who = apply('shl', op('i64.extend_i32_u', add(LINEAR_LOCAL_ID, 1)), STAMP.itemShift);
      const groupStamp = field(group, GROUP.stamp, 'i64.load');
      code.set(OWN_STAMP, tables.ordering ? load('i64.load', record, RECORD.stamp) : or(groupStamp, who));
      code.set(OWN_OWNER, add(field(group, GROUP.owner), apply('mul', LINEAR_LOCAL_ID, OWNER.phases)));
      code.block((stopped) => {
        new FunctionEmitter(code, entry, routines, {
          checks,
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
      code.set(item, add(item, ITEM.size));
      code.branchIf(apply('lt_s', budget, 0), leave, true);
      code.branchIf(apply('ne', item, end), nextItem);
    }),
  );
  code.store('i64.store', ZERO, CONTROL.budget, budget);
  code.store('i64.store', ZERO, CONTROL.lastStop, stop);
  code.store('i64.store', ZERO, CONTROL.firstStop, firstStop);
  return code.finish([]);
}
