// Emits the blocks of a kernel or routine.

import { unreachable } from '../../spec/unreachable.ts';
import { RECORD, UNDEFINED_BYTE, VIEW } from '../layout.ts';
import { blocksByRegister, liveness, reversePostorder } from '../lower/flow.ts';
import {
  type Block,
  type Exit,
  type Expr,
  forEachRegister,
  INPUT,
  type Register,
  type Routine,
  type Statement,
} from '../lower/ir.ts';
import { add, apply, constant, field, int, load, long, ZERO } from '../lower/operations.ts';
import { type Checks, OWN_STAMP } from './checks.ts';
import type { Code } from './code.ts';
import { emitRemembered } from './memo.ts';
import { Structure } from './structure.ts';
import type { Trust } from './trust.ts';
import { MEMORY_COPY, MEMORY_FILL, OP } from './wasm.ts';

const MACHINE_SERVICE = 1;
const FIRST_ROUTINE = 2;
const SERVICE_ARGUMENTS = 4;
/** Up to this many bytes, plain stores beat the engine's call to fill memory. */
const LARGEST_UNROLLED = 128;

/** What a statement adds to simulated time, in operations. An assignment costs its operators. */
const COSTS = { locate: 4, call: 24, service: 8, store: 0, reset: 1, copy: 1, reach: 0 } as const;

/** What only a kernel has. */
export interface KernelParts {
  checks: Checks;
  trust: Trust;
  /** The blocks, with each loop's own header before the rest of it. */
  natural: Block[];
  stop(exit: Exit & { kind: 'stop' }): void;
}

export class FunctionEmitter {
  private readonly structure: Structure;
  /** All other registers borrow a local for part of one block. */
  private readonly crossing: Set<Register>;

  constructor(
    private readonly code: Code,
    private readonly entry: Block,
    private readonly routines: Routine[],
    private readonly kernel: KernelParts | null,
  ) {
    const blocks = reversePostorder([entry]);
    this.crossing = shareLocals(code, blocks);
    const ranked = new Set([...(kernel?.natural ?? []), ...blocks]);
    this.structure = new Structure(code, [...ranked], (block) => this.block(block));
  }

  emit(): void {
    this.structure.emit(this.entry);
    this.code.out.raw([OP.unreachable]);
  }

  private block(whole: Block): void {
    const { code } = this;
    const { statements, exit } = this.kernel?.trust.strip(whole) ?? whole;
    const lastUse = new Map<Register, Statement | Exit>();
    for (const user of [...statements, exit]) {
      const note = (used: Register): void => {
        if (used.role !== 'input' && !this.crossing.has(used)) lastUse.set(used, user);
      };
      for (const arg of user.args) forEachRegister(arg, note);
      if ('results' in user) user.results.forEach(note);
    }
    const releaseAfter = (user: Statement | Exit): void => {
      const release = (used: Register): void => {
        if (lastUse.get(used) === user && lastUse.delete(used)) code.release(used);
      };
      for (const arg of user.args) forEachRegister(arg, release);
      if ('results' in user) user.results.forEach(release);
    };
    const cost = costOfBlock(whole);
    if (this.kernel && cost) code.set(INPUT.budget, add(INPUT.budget, cost));
    for (const statement of statements) {
      for (const result of statement.results) if (lastUse.has(result)) code.borrow(result);
      this.statement(statement);
      releaseAfter(statement);
    }
    code.checkSize();
    this.exit(exit);
    releaseAfter(exit);
  }

  private statement(statement: Statement): void {
    const { code } = this;
    const { args, results } = statement;
    switch (statement.kind) {
      case 'set':
        return code.set(results[0], args[0]);
      case 'store':
        return code.store(statement.name, args[0], statement.offset, args[1]);
      case 'reset':
        return this.reset(statement);
      case 'copy':
        return this.copy(
          args[0],
          add(args[1], statement.undefinedBits ? code.tables.privateBytes : 0),
          statement.size,
        );
      case 'locate':
        return this.kernel!.checks.locate(statement);
      case 'reach':
        return;
      case 'service':
        return code.when(args[0], () => this.service(statement), true);
      case 'call':
        if (statement.memo === undefined) return this.call(statement);
        return emitRemembered(code, statement.memo, args, results[0], () => this.call(statement));
      default:
        return unreachable(statement);
    }
  }

  private call({ routine, args, results }: Statement & { kind: 'call' }): void {
    this.code.call(FIRST_ROUTINE + this.routines.indexOf(routine), args);
    for (const result of results.toReversed()) this.code.pop(result);
  }

  private reset({ args: [target, source, bits], size, undefines }: Statement & { kind: 'reset' }): void {
    const address = this.kernel ? add(INPUT.record, field(target, VIEW.data)) : target;
    if (source) this.copy(address, source, size);
    else this.fill(address, size, undefines ? UNDEFINED_BYTE : 0);
    const flags = add(address, this.code.tables.privateBytes);
    if (bits) this.copy(flags, bits, size);
    else if (this.kernel) this.fill(flags, size, undefines ? 0xff : 0);
  }

  private copy(to: Expr, from: Expr, size: number): void {
    for (const arg of [to, from, int(size)]) this.code.push(arg);
    this.code.out.raw(MEMORY_COPY);
  }

  private fill(address: Expr, size: number, byte: number): void {
    const { code } = this;
    if (size > LARGEST_UNROLLED) {
      for (const arg of [address, int(byte), int(size)]) code.push(arg);
      code.out.raw(MEMORY_FILL);
      return;
    }
    // A private object's room is a multiple of 8 bytes.
    const pattern = long(BigInt(byte) * 0x0101_0101_0101_0101n);
    code.holding(address, (start) => {
      for (let offset = 0; offset < size; offset += 8) code.store('i64.store', start, offset, pattern);
    });
  }

  private service({ service, args, results }: Statement & { kind: 'service' }): void {
    const { code } = this;
    const passed = args.slice(1);
    if (service.kind === 'undefined-bits') code.stage(passed.splice(0));
    const operands = Array.from({ length: SERVICE_ARGUMENTS }, (_, i) => passed[i] ?? ZERO);
    code.callMachine(MACHINE_SERVICE, [int(code.tables.services.push(service) - 1), ...operands]);
    if (results.length) code.pop(results[0]);
    else code.out.raw([OP.drop]);
    // A release moves the work-item's time on.
    if (service.kind === 'atomic' || service.kind === 'fence')
      code.set(OWN_STAMP, load('i64.load', INPUT.record, RECORD.stamp));
  }

  private exit(exit: Exit): void {
    const { code, structure } = this;
    const { args, targets } = exit;
    switch (exit.kind) {
      case 'jump':
        return structure.jump(targets[0]);
      case 'branch':
        structure.jumpIf(args[0], targets[0], exit.unlikely);
        return structure.jump(targets[1]);
      case 'switch':
        return this.switchOn(args[0], exit.values, targets);
      case 'stop':
        return this.kernel!.stop(exit);
      case 'return':
        for (const arg of args) code.push(arg);
        return void code.out.raw([OP.return]);
      default:
        return unreachable(exit);
    }
  }

  private switchOn(value: Expr, values: bigint[], targets: Block[]): void {
    const numbers = values.map(Number);
    const least = numbers.reduce((a, b) => Math.min(a, b), Infinity);
    const span = numbers.reduce((a, b) => Math.max(a, b), -Infinity) - least + 1;
    if (value.type === 'i32' && values.length > 3 && span <= 4 * values.length) {
      const table = Array.from({ length: span + 1 }, () => targets.at(-1)!);
      numbers.forEach((number, i) => (table[number - least] = targets[i]));
      return this.structure.jumpTable(add(value, -least), table);
    }
    values.forEach((wanted, i) =>
      this.structure.jumpIf(apply('eq', value, constant(value.type, wanted)), targets[i]),
    );
    this.structure.jump(targets.at(-1)!);
  }
}

/**
 * Gives one local to registers that are never in use in the same block, since an engine's time and memory grow with
 * locals times blocks. Yields the registers that carry a value from one block to another.
 */
function shareLocals(code: Code, blocks: Block[]): Set<Register> {
  const { liveIn, written } = liveness(blocks);
  const crossing = new Set(blocksByRegister(liveIn).keys());
  const locals: { first: Register; busy: Set<Block> }[] = [];
  for (const [each, used] of blocksByRegister(liveIn, written)) {
    // A routine's parameters have their locals already.
    if (!crossing.has(each) || liveIn.get(blocks[0])!.has(each)) continue;
    const free = locals.findLast(
      ({ first, busy }) => first.type === each.type && !used.some((block) => busy.has(block)),
    );
    if (!free) locals.push({ first: each, busy: new Set(used) });
    else for (const block of used) free.busy.add(block);
    if (free) code.alias(each, free.first);
  }
  return crossing;
}

function costOfBlock({ statements, exit }: Block): number {
  const cost = statements.reduce((sum, statement) => sum + costOf(statement), exit.kind === 'jump' ? 0 : 1);
  return cost > 1 ? cost : 0;
}

function costOf({ kind, args, results }: Statement): number {
  if (kind === 'service' && args[0].kind !== 'constant') return 0;
  if (kind !== 'set') return COSTS[kind];
  return results[0].role === 'value' ? args[0].size >> 1 : 0;
}
