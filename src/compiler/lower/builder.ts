// Appends statements to a function, block by block.

import type { Service, Stop } from '../kernel.ts';
import {
  assignment,
  type Block,
  type Exit,
  type Expr,
  jumpTo,
  newBlock,
  type Register,
  register,
  type Statement,
} from './ir.ts';
import { add, apply, known, ONE, ZERO } from './operations.ts';
import type { Lane, Value } from './values.ts';

export abstract class Builder {
  readonly entry = newBlock();
  block = this.entry;

  /** Told of each statement and block. */
  protected abstract grow(): void;

  emit(statement: Statement): void {
    this.grow();
    this.block.statements.push(statement);
  }

  set(target: Register, value: Expr): void {
    this.emit(assignment(target, value));
  }

  /** The value as it is now, whatever is assigned later. */
  snapshot(value: Expr, role: Register['role'] = 'value'): Expr {
    if (value.kind === 'constant' || value.kind === 'object') return value;
    const copy = register(value.type, value.kind === 'register' && value.role === 'view' ? 'view' : role);
    this.set(copy, value);
    return copy;
  }

  /** The value in a form that costs nothing to use again. */
  share(value: Expr, role: Register['role'] = 'value'): Expr {
    return value.size === 1 ? value : this.snapshot(value, role);
  }

  shareLane({ value, taint }: Lane): Lane {
    return { value: this.share(value), taint: this.share(taint, 'taint') };
  }

  snapshotValue(lanes: Value): Value {
    return lanes.map(({ value, taint }) => ({
      value: this.snapshot(value),
      taint: this.snapshot(taint, 'taint'),
    }));
  }

  /** `lanes` must not read `targets`, unless there is only one. */
  assign(targets: readonly Lane<Register>[], lanes: Value): void {
    targets.forEach((target, i) => {
      // The taint goes first: that of a selection reads the values that its condition does.
      this.set(target.taint, lanes[i].taint);
      this.set(target.value, lanes[i].value);
    });
  }

  store(name: string, address: Expr, offset: number, value: Expr): void {
    this.emit({ kind: 'store', name, offset, args: [address, value], results: [] });
  }

  call(service: Service, args: Expr[], role: Register['role'] = 'value'): Register {
    const result = register('i32', role);
    this.emit({ kind: 'service', service, args: [ONE, ...args], results: [result] });
    return result;
  }

  callIf(condition: Expr, service: Service, args: Expr[]): void {
    if (known(condition) !== 0)
      this.emit({ kind: 'service', service, args: [condition, ...args], results: [] });
  }

  /** Ends the block, and goes on in `next`, which nothing reaches unless it is given. */
  end(exit: Exit, next = newBlock()): void {
    this.grow();
    this.block.exit = exit;
    this.block = next;
  }

  jump(target: Block, next?: Block): void {
    this.end(jumpTo(target), next);
  }

  /** Falls into a block. */
  enter(block: Block): void {
    this.jump(block, block);
  }

  branch(condition: Expr, yes: Block, no: Block, next: Block): void {
    this.end({ kind: 'branch', args: [condition], targets: [yes, no] }, next);
  }

  stop(stop: Stop, key: Expr = ZERO): void {
    const resume = newBlock();
    this.end({ kind: 'stop', stop, args: [key], targets: [resume] }, resume);
  }

  either(condition: Expr, consequent: () => void, alternative?: () => void): void {
    const [yes, no, after] = [newBlock(), newBlock(), newBlock()];
    this.branch(condition, yes, no, yes);
    consequent();
    this.jump(after, no);
    alternative?.();
    this.enter(after);
  }

  repeat(count: number, body: (index: Expr) => void): void {
    const index = register('i32');
    const [top, after] = [newBlock(), newBlock()];
    this.set(index, ZERO);
    this.enter(top);
    body(index);
    this.set(index, add(index, 1));
    this.branch(apply('lt_u', index, count), top, after, after);
  }
}
