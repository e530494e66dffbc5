// Calls: inlined, or for the larger functions of the library, made to a routine.

import type { Location } from '../../trace/location.ts';
import type { Expression, FunctionDefinition, Statement } from '../tree.ts';
import { isNumeric } from '../types.ts';
import { Context, type Frame, type Shared } from './context.ts';
import { evaluate } from './expressions.ts';
import { alignArguments } from './guards.ts';
import { notePixel } from './image-writes.ts';
import { isArithmetic } from './intrinsics.ts';
import { newBlock, register, type Routine } from './ir.ts';
import { or, ZERO } from './operations.ts';
import { bindingOf, loadFrom, newBinding, storeTo, targetOf, undefine } from './places.ts';
import { lowerStatement } from './statements.ts';
import { defined, derived, registersFor, type Value } from './values.ts';

export class Lowering extends Context {
  evaluate(expression: Expression, used = true): Value {
    return evaluate(this, expression, used);
  }

  invoke(callee: FunctionDefinition, args: Value[], location: Location): Value {
    if (callee.origin === 'library' && !this.frame.library) {
      alignArguments(this, callee, args, location);
      notePixel(this, callee, args, location);
    }
    if (!isRoutine(callee, this.shared)) return this.inline(callee, args, location);
    const routine = routineFor(callee, this.shared);
    const results = routine.results.map((type) => register(type));
    const taint = this.snapshot(derived(ZERO, ...args.flat()).taint, 'taint');
    this.emit({ kind: 'call', routine, args: args.flat().map((lane) => lane.value), results });
    return results.map((value) => ({ value, taint }));
  }

  inline(callee: FunctionDefinition, args: Value[], location: Location): Value {
    const caller: Frame | undefined = this.frame;
    const { returns: type, name } = callee;
    const result = newBinding(this, `the result of ${name}`, type);
    const { privateTop, current } = this;
    const library =
      callee.origin === 'library'
        ? { call: caller?.library?.call ?? location, taint: register('i32', 'taint') }
        : null;
    const frame: Frame = {
      variables: new Map(),
      labels: new Map(),
      prelude: newBlock(),
      jumps: false,
      result,
      exit: newBlock(),
      breakTo: null,
      continueTo: null,
      library,
    };
    this.frame = frame;
    // Every variable gets its room first: one that is declared after a call must not share the callee's.
    for (const variable of [...callee.parameters, ...callee.variables]) {
      if (variable.space === 'private') bindingOf(this, variable);
    }
    this.lifetimes.within('function', frame.variables.values(), () => {
      callee.parameters.forEach((parameter, i) => {
        const target = targetOf(bindingOf(this, parameter), parameter.type, location);
        if (target.kind === 'registers') this.assign(target.lanes, args[i]);
        else storeTo(this, target, args[i]);
      });
      if (library) this.set(library.taint, ZERO);
      this.enter(frame.prelude);
      this.enter(newBlock());
      for (const statement of callee.body) lowerStatement(this, statement);
    });
    if (type.kind !== 'void') {
      const variable = { name: `${name}()`, type, space: 'private', align: 1, addressTaken: false } as const;
      undefine(this, result, { ...variable, location: callee.location });
    }
    this.enter(frame.exit);
    Object.assign(this, { frame: caller ?? frame, privateTop, current });
    const value = loadFrom(this, targetOf(result, type, location));
    if (!library || !isNumeric(type)) return value;
    return value.map((lane) => ({ value: lane.value, taint: or(lane.taint, library.taint) }));
  }
}

const MOST_INLINED_STATEMENTS = 3;

/** A function of vectors that only hands each lane on is inlined, which keeps the lanes' taints apart. */
function isRoutine(callee: FunctionDefinition, shared: Shared): boolean {
  if (callee.origin !== 'library' || !isNumeric(callee.returns)) return false;
  const isSmall = callee.body.length <= MOST_INLINED_STATEMENTS && callee.body.every(isSimple);
  const callsRoutine = (): boolean => [...callee.callees].some((inner) => isRoutine(inner, shared));
  if (isSmall && (callee.returns.kind === 'vector' || !callsRoutine())) return false;
  const { intrinsics } = shared.program.functions.get(callee)!;
  return callee.parameters.every(({ type }) => isNumeric(type)) && [...intrinsics].every(isArithmetic);
}

function isSimple(statement: Statement): boolean {
  if (statement.kind === 'block')
    return statement.body.length <= MOST_INLINED_STATEMENTS && statement.body.every(isSimple);
  return statement.kind === 'return' || statement.kind === 'declare' || statement.kind === 'expression';
}

function routineFor(callee: FunctionDefinition, shared: Shared): Routine {
  let routine = shared.routines.get(callee);
  if (routine) return routine;
  const context = new Lowering(shared, false);
  const parameters = callee.parameters.map(({ type }) => registersFor(type).map((lane) => lane.value));
  const args = parameters.map((lanes) => lanes.map(defined));
  const results = context.inline(callee, args, callee.location).map((lane) => lane.value);
  context.end({ kind: 'return', args: results, targets: [] });
  routine = { parameters: parameters.flat(), results: results.map(({ type }) => type), entry: context.entry };
  shared.routines.set(callee, routine);
  return routine;
}
