// Writes the code that lets undefined bytes be followed through a function's copies (see run/follower.ts).

import { ACCESS_KINDS, PASSED_STRUCTS, type AccessKind } from '../abi.ts';
import { Copies, parametersOf } from './copies.ts';
import type { Frame } from './frame.ts';
import { sizeOf, type InstructionOf, type IrModule, type Operand } from './ir.ts';

export interface Writer {
  emit(instruction: string): void;
  /** Returns the name of the result. */
  value(operation: string): string;
  site(): string;
}

/** A source whose bytes are all defined, outside any frame. */
const DEFINED = 'null';

export class Carrier {
  private readonly copies: Copies;
  /** Each variable's place in the make-believe frame, and where that ends. */
  private readonly offsets = new Map<string, string>();
  private end = 'null';
  /** What has an address, but no scope whose end is reported. */
  private readonly temporaries: { pointer: string; type: string }[] = [];

  constructor(
    private readonly frame: Frame,
    module: IrModule,
    private readonly isOwn: (pointer: string) => boolean,
    private readonly out: Writer,
  ) {
    this.copies = new Copies(frame, module, isOwn);
  }

  needsChecks(pointer: string): boolean {
    return this.copies.inMemory.has(this.frame.baseOf(pointer));
  }

  enter(): void {
    const { copies, frame, out } = this;
    if (copies.inRegisters.size > 0) {
      out.emit('%sp.frame = alloca i32');
      out.emit('store i32 0, ptr %sp.frame');
    }
    for (const variable of copies.inRegisters) {
      this.offsets.set(variable, this.end);
      this.end = out.value(`getelementptr ${frame.variableAt(variable)!.type}, ptr ${this.end}, i32 1`);
    }
    const parameters = copies.structsIn(parametersOf(frame.code)).slice(0, PASSED_STRUCTS);
    parameters.forEach(({ pointer, type }, slot) =>
      this.carry(pointer, out.value(`load ptr, ptr ${passed(slot)}`), sizeOf(type)),
    );
    this.temporaries.push(
      ...parameters,
      ...[...copies.inMemory].map((pointer) => ({ pointer, type: frame.variableAt(pointer)!.type })),
    );
  }

  leave(): void {
    for (const { pointer, type } of this.temporaries) this.carry(pointer, DEFINED, sizeOf(type));
    if (this.offsets.size > 0) this.tell('null', this.out.value(`ptrtoint ptr ${this.end} to i32`), 'free');
  }

  /** Returns what half of a copy the access is, if any. */
  access(access: InstructionOf<'load' | 'store' | 'update'>): 'copy' | 'paste' | undefined {
    const { pointer, type } = access;
    if (access.op === 'load' && this.copies.isOnlyCopied(access)) return 'copy';
    const source = access.op === 'store' && this.copies.sourceOf(access);
    if (source && this.copy(pointer, source, sizeOf(type))) return 'paste';
    this.variable(pointer, sizeOf(type), access.op === 'load' ? 'read' : 'write');
    return undefined;
  }

  /** Returns false if no undefined byte can be copied here. */
  copy(to: string, from: string, size: string): boolean {
    if (!this.isFollowed(to) || !this.isFollowed(from)) return false;
    const { out } = this;
    const [target, source] = [this.offsetOf(to), this.offsetOf(from)];
    if (!target && !source) this.carry(to, from, size);
    else {
      const frame = this.carry(target ?? to, source ?? from, size, out.value('load i32, ptr %sp.frame'));
      out.emit(`store i32 ${frame}, ptr %sp.frame`);
    }
    return true;
  }

  /** Does nothing unless the pointer leads into a variable that is followed in registers. */
  variable(pointer: string, size: string, kind: 'read' | 'write'): void {
    const offset = this.offsetOf(pointer);
    if (offset) this.tell(offset, size, kind);
  }

  pass(args: Operand[]): void {
    this.copies
      .structsIn(args)
      .slice(0, PASSED_STRUCTS)
      .forEach(({ pointer }, slot) =>
        this.out.emit(`store ptr ${this.isFollowed(pointer) ? pointer : DEFINED}, ptr ${passed(slot)}`),
      );
  }

  private isFollowed(pointer: string): boolean {
    return !this.isOwn(pointer) || this.needsChecks(pointer) || this.offsets.has(this.frame.baseOf(pointer));
  }

  private offsetOf(pointer: string): string | undefined {
    const definition = this.frame.definitions.get(pointer);
    if (definition?.op !== 'element') return this.offsets.get(pointer);
    const base = this.offsetOf(definition.pointer);
    const indices = definition.indices.map(({ text }) => text).join(', ');
    return base && this.out.value(`getelementptr ${definition.type}, ptr ${base}, ${indices}`);
  }

  private carry(to: string, from: string, size: string, frame: string = '0'): string {
    return this.out.value(`call i32 @sp.carry(ptr ${to}, ptr ${from}, i32 ${size}, i32 ${frame})`);
  }

  private tell(offset: string, size: string, kind: AccessKind): void {
    const { out } = this;
    out.emit(
      `call void @sp.variable(ptr ${offset}, i32 ${size}, i32 ${ACCESS_KINDS.indexOf(kind)}, i32 ${out.site()}, ptr %sp.frame)`,
    );
  }
}

function passed(slot: number): string {
  return `getelementptr (ptr, ptr @__sp_passed, i32 ${slot})`;
}
