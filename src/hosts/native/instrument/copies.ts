// Finds the copies that a function makes, and the private variables that undefined bytes could reach through them.

import { addTo } from '../../../trace/multimap.ts';
import type { Frame } from './frame.ts';
import {
  LOCAL_NAME,
  parseOperand,
  split,
  type Instruction,
  type InstructionOf,
  type IrFunction,
  type IrModule,
  type Operand,
} from './ir.ts';
import { MEMORY_COPY, passedByValue } from './library-calls.ts';

type Load = InstructionOf<'load'>;

export class Copies {
  /** Those that stay in registers. A make-believe address stands in for each. */
  readonly inRegisters = new Set<string>();
  /** Those whose address is given away, and whose accesses must therefore be checked like any other. */
  readonly inMemory = new Set<string>();
  /** Loads whose value is only stored again. */
  private readonly copied = new Map<string, Load>();

  constructor(
    frame: Frame,
    private readonly module: IrModule,
    isPrivate: (pointer: string) => boolean,
  ) {
    const { body } = frame.code;
    for (const load of body)
      if (load.op === 'load' && !load.volatile && !load.order) this.copied.set(load.result!, load);
    for (const instruction of body) this.dropUsed(instruction);

    const targetsOf = new Map<string | undefined, string[]>();
    for (const { to, from } of body.flatMap((instruction) => this.copiesBy(instruction))) {
      const target = frame.variableAt(to);
      if (!target || !isPrivate(to) || !holdsNumbers(target.type, module)) continue;
      const source = from !== undefined && isPrivate(from) ? frame.baseOf(from) : undefined;
      addTo(targetsOf, source, target.result!);
    }
    const reached = new Set(targetsOf.get(undefined));
    for (const variable of reached) {
      (frame.givenAway.has(variable) ? this.inMemory : this.inRegisters).add(variable);
      for (const target of targetsOf.get(variable) ?? []) reached.add(target);
    }
  }

  isOnlyCopied(load: Load): boolean {
    return this.copied.has(load.result!);
  }

  /** Where a store's number comes from, if it is a copy. */
  sourceOf({ value, type }: InstructionOf<'store'>): string | undefined {
    return type === 'ptr' ? undefined : this.copied.get(value)?.pointer;
  }

  /** The structs of numbers among arguments or parameters that are passed by value. */
  structsIn(operands: Operand[]): { pointer: string; type: string }[] {
    return passedByValue(operands).filter(({ type }) => holdsNumbers(type, this.module));
  }

  private dropUsed(instruction: Instruction): void {
    const isPlainStore = instruction.op === 'store' && !instruction.volatile && !instruction.order;
    for (const name of isPlainStore ? [instruction.pointer] : (instruction.text.match(LOCAL_NAME) ?? []))
      if (name !== instruction.result) this.copied.delete(name);
  }

  /** Without `from`, another function makes the copy. */
  private copiesBy(instruction: Instruction): { to: string; from?: string }[] {
    if (instruction.op === 'store') {
      const from = this.sourceOf(instruction);
      return from ? [{ to: instruction.pointer, from }] : [];
    }
    if (instruction.op !== 'call') return [];
    const [first, second] = instruction.args;
    if (MEMORY_COPY.test(instruction.callee) && second) return [{ to: first.value, from: second.value }];
    return first?.text.includes(' sret(') ? [{ to: first.value }] : [];
  }
}

export function parametersOf({ header, name }: IrFunction): Operand[] {
  const [signature] = split(header.slice(header.indexOf(`@${name}(`)), ' ');
  return split(signature.slice(name.length + 2, -1), ',').map(parseOperand);
}

/** Iterators and containers hold only pointers, which no device gives back. */
function holdsNumbers(type: string, module: IrModule): boolean {
  const named = type.match(LOCAL_NAME) ?? [];
  return (
    /\b(i\d+|half|float|double|fp128)\b/.test(type.replace(LOCAL_NAME, '')) ||
    named.some((name) => holdsNumbers(module.structs.get(name) ?? '', module))
  );
}
