// Decides which of a function's variables anything else can reach. Accesses to the others need no check,
// and the optimizer is free to keep them in registers.

import { LOCAL_NAME, type Instruction, type InstructionOf, type IrFunction } from './ir.ts';

/** clang's own variables. A user's name has no dot or dash, and no two underscores in front. */
const TEMPORARY =
  /^%(ref\.tmp|agg\.tmp|byval-temp|indirect-arg-temp|\.atomictmp|atomic-temp|cmpxchg\.bool|cleanup\.dest|__(begin|end|range)\d)/;
/** A variable of this size could overflow the stack, so it is accounted for even if it stays private. */
const LARGE_BYTES = 256;

export function lifetimeMarker(
  instruction: Instruction,
): { edge: string; variable: string; bytes: number } | undefined {
  if (instruction.op !== 'call') return undefined;
  const edge = /^@llvm\.lifetime\.(start|end)/.exec(instruction.callee)?.[1];
  const [size, variable] = instruction.args;
  return edge ? { edge, variable: variable.value, bytes: Number(size.value) } : undefined;
}

export function isTemporary(variable: string): boolean {
  return TEMPORARY.test(variable);
}

export class Frame {
  readonly definitions = new Map<string, Instruction>();
  /** The variables whose address is given away, and the user's own among them. */
  readonly givenAway = new Set<string>();
  readonly exposed = new Set<string>();
  /** For variables with a scope of their own: the marker at their declaration. */
  readonly declarations = new Map<string, Instruction>();

  hasLargeVariable = false;

  constructor(readonly code: IrFunction) {
    for (const instruction of code.body) {
      if (instruction.result) this.definitions.set(instruction.result, instruction);
    }
    for (const instruction of code.body) {
      const marker = lifetimeMarker(instruction);
      const isLarge = marker !== undefined && marker.bytes >= LARGE_BYTES;
      if (marker?.edge === 'start') this.declarations.set(marker.variable, instruction);
      this.hasLargeVariable ||= isLarge;
      for (const value of isLarge ? [marker.variable] : valuesGivenAway(instruction)) {
        const variable = this.variableAt(value)?.result;
        if (variable) this.givenAway.add(variable);
        if (variable && !isTemporary(variable)) this.exposed.add(variable);
      }
    }
  }

  /** What a pointer is an offset from. */
  baseOf(pointer: string): string {
    let definition = this.definitions.get(pointer);
    while (definition?.op === 'element') {
      pointer = definition.pointer;
      definition = this.definitions.get(pointer);
    }
    return pointer;
  }

  /** The variable of this frame that a pointer plainly points into. */
  variableAt(pointer: string): InstructionOf<'alloca'> | undefined {
    const base = this.definitions.get(this.baseOf(pointer));
    return base?.op === 'alloca' ? base : undefined;
  }
}

function valuesGivenAway(instruction: Instruction): string[] {
  switch (instruction.op) {
    case 'store':
      return [instruction.value];
    case 'alloca':
      return instruction.count ? [instruction.result!] : [];
    case 'call': {
      const { callee, args } = instruction;
      return lifetimeMarker(instruction) || callee.startsWith('@llvm.mem')
        ? []
        : args.map(({ value }) => value);
    }
    case 'other':
    case 'return':
      return instruction.text.match(LOCAL_NAME) ?? [];
    default:
      return [];
  }
}
