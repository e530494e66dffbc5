// Writes the code of one WebAssembly function: expressions, locals and nested scopes.

import type { KernelTables } from '../kernel.ts';
import { CONTROL, VIEW } from '../layout.ts';
import { type Expr, INPUT, LIFETIME, type Register, register, type ValueType } from '../lower/ir.ts';
import { apply, constant, keyOf, known, not, or, select, ZERO } from '../lower/operations.ts';
import { checkSize } from '../lower/too-large.ts';
import { Bytes, type FunctionBody, OP } from './wasm.ts';

/** A `block` or `loop` to branch to, by how many scopes lie round it. */
export type Label = number;

/** A little less than every engine accepts in one function (WebAssembly JavaScript Interface, "Limits"). */
const MOST_LOCALS = 49_000;
const MOST_BYTES = 7_500_000;

export class Code {
  out = new Bytes();
  private readonly prologue = new Bytes();
  private readonly hoisted = new Map<string, number>();
  private readonly locals: ValueType[] = [];
  private readonly indices = new Map<Register, number>();
  private readonly spare: Record<ValueType, number[]> = { i32: [], i64: [], f32: [], f64: [] };
  private readonly unlikely: number[] = [];
  private depth = 0;

  /** With `hoists`, what is the same for a whole group is computed once, before all other code. */
  constructor(
    readonly tables: KernelTables,
    private readonly parameters: Register[],
    private hoists: boolean,
  ) {
    for (const parameter of parameters) this.indexOf(parameter);
  }

  checkSize(): void {
    checkSize(this.tables, this.locals.length, MOST_LOCALS);
    checkSize(this.tables, this.prologue.data.length + this.out.data.length, MOST_BYTES);
  }

  alias(register: Register, other: Register): void {
    this.indices.set(register, this.indexOf(other));
  }

  private indexOf(register: Register): number {
    let index = this.indices.get(register);
    if (index === undefined) this.indices.set(register, (index = this.locals.push(register.type) - 1));
    return index;
  }

  /** Gives a register a local that others may have used before, and may again after `release`. */
  borrow(register: Register): Register {
    const index = this.indices.has(register) ? undefined : this.spare[register.type].pop();
    if (index !== undefined) this.indices.set(register, index);
    return register;
  }

  release(register: Register): void {
    this.spare[register.type].push(this.indexOf(register));
    this.indices.delete(register);
  }

  /** Holds a value in a local for as long as `use` runs. */
  holding(value: Expr, use: (held: Expr) => void): void {
    if (value.size === 1 || value.lifetime <= LIFETIME.group) return use(value);
    this.variable(value, use);
  }

  variable(initial: Expr, use: (variable: Register) => void): void {
    const variable = this.borrow(register(initial.type));
    this.set(variable, initial);
    use(variable);
    this.release(variable);
  }

  push(expr: Expr): void {
    const { out } = this;
    if (expr.kind === 'constant') {
      out.constant(expr.type, expr.value);
    } else if (expr === INPUT.workspace) {
      out.indexed(OP.globalGet, 0);
    } else if (expr.kind === 'register') {
      out.indexed(OP.localGet, this.indexOf(expr));
    } else if (this.hoists && expr.lifetime === LIFETIME.group && expr.kind !== 'object') {
      out.indexed(OP.localGet, this.hoist(expr));
    } else if (expr.kind === 'object') {
      // Only the machine takes views, and seldom, so they are not worth a local.
      this.push(INPUT.launch);
      out.constant('i32', this.tables.views + expr.object.index * VIEW.size).instruction('i32.add');
    } else if (expr.kind === 'load') {
      this.push(expr.args[0]);
      out.memoryAccess(expr.name, expr.offset);
    } else if (expr.name === 'spread') {
      this.holding(expr.args[0], (taint) => this.push(or(taint, apply('sub', ZERO, taint))));
    } else if (expr.name === 'canonical') {
      this.holding(expr.args[0], (value) =>
        this.push(select(apply('eq', value, value), value, constant(value.type, NaN))),
      );
    } else {
      for (const arg of expr.args) this.push(arg);
      out.instruction(expr.name);
    }
  }

  private hoist(expr: Expr): number {
    const key = keyOf(expr);
    let index = this.hoisted.get(key);
    if (index !== undefined) return index;
    const body = this.out;
    Object.assign(this, { out: this.prologue, hoists: false });
    this.push(expr);
    this.hoisted.set(key, (index = this.locals.push(expr.type) - 1));
    this.out.indexed(OP.localSet, index);
    Object.assign(this, { out: body, hoists: true });
    return index;
  }

  /** Takes the value on top of the stack. */
  pop(target: Register): void {
    this.out.indexed(OP.localSet, this.indexOf(target));
  }

  set(target: Register, value: Expr): void {
    this.push(value);
    this.pop(target);
  }

  store(name: string, address: Expr, offset: number, value: Expr): void {
    this.push(address);
    this.push(value);
    this.out.memoryAccess(name, offset);
  }

  /** Leaves values among CONTROL's operands, for the machine. */
  stage(values: readonly Expr[]): void {
    values.forEach((value, i) => this.store(`${value.type}.store`, ZERO, CONTROL.operands + 8 * i, value));
  }

  call(index: number, args: readonly Expr[]): void {
    for (const arg of args) this.push(arg);
    this.out.indexed(OP.call, index);
  }

  /** The machine must know which work-item is asking. */
  callMachine(index: number, args: readonly Expr[]): void {
    this.store('i32.store', ZERO, CONTROL.item, INPUT.item);
    this.call(index, args);
  }

  open(opcode: number): Label {
    this.out.data.push(opcode, OP.noResult);
    return this.depth++;
  }

  close(): void {
    this.out.data.push(OP.end);
    this.depth--;
  }

  /** A branch to the label leaves the block. */
  block(body: (label: Label) => void): void {
    body(this.open(OP.block));
    this.close();
  }

  /** A branch to the label repeats the loop. */
  loop(body: (label: Label) => void): void {
    body(this.open(OP.loop));
    this.close();
  }

  when(condition: Expr, body: () => void, seldom = false): void {
    if (known(condition) === 0) return;
    if (known(condition) !== null) return body();
    this.pushCondition(condition, seldom);
    this.open(OP.if);
    body();
    this.close();
  }

  branch(label: Label): void {
    this.out.indexed(OP.br, this.depth - 1 - label);
  }

  branchIf(condition: Expr, label: Label, seldom = false): void {
    if (known(condition) === 0) return;
    this.pushCondition(condition, seldom);
    this.out.indexed(OP.brIf, this.depth - 1 - label);
  }

  /** The last label is the default. */
  branchTable(index: Expr, labels: Label[]): void {
    this.push(index);
    this.out.indexed(OP.brTable, labels.length - 1);
    for (const label of labels) this.out.unsigned(this.depth - 1 - label);
  }

  /** Branches to `failure` unless one of the conditions holds. They are tried in order. */
  requireAny(conditions: Expr[], failure: Label): void {
    this.block((passed) => {
      for (const condition of conditions.slice(0, -1)) this.branchIf(condition, passed);
      this.branchIf(not(conditions.at(-1)!), failure, true);
    });
  }

  private pushCondition(condition: Expr, seldom: boolean): void {
    this.push(condition);
    if (seldom) this.unlikely.push(this.out.data.length);
  }

  finish(results: ValueType[]): FunctionBody {
    this.checkSize();
    const count = this.parameters.length;
    const bytes = new Bytes().locals(this.locals.slice(count)).raw(this.prologue.data);
    const unlikely = this.unlikely.map((offset) => offset + bytes.data.length);
    bytes.raw(this.out.data).raw([OP.end]);
    return { parameters: this.locals.slice(0, count), results, bytes, unlikely };
  }
}
