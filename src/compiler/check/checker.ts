// What every part of the checker shares: the scopes, the function being checked, and what the unit has declared.

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import type { Scalar } from '../arithmetic.ts';
import type { Builtin } from '../builtins/resolve.ts';
import { attempt, lineOf, type Diagnostics } from '../diagnostics.ts';
import type { BuildOptions } from '../options.ts';
import type {
  BlockLiteralSyntax,
  DeclaredSyntax,
  ExpressionSyntax,
  InitializerSyntax,
} from '../parse/syntax.ts';
import { predefinedTypes } from '../predefined-types.ts';
import type { KernelInfo } from '../program.ts';
import { needsOpenCl2 } from '../refusals.ts';
import { locate, type Token } from '../token.ts';
import type { BlockValue, Expression, FunctionDefinition, Initializer, Place, Variable } from '../tree.ts';
import { alignOf, VOID, type AddressSpace, type FunctionType, type Member, type Type } from '../types.ts';

/** A type as a declaration has it. For an array, the qualifiers are its elements'. */
export interface Qualified {
  type: Type;
  const: boolean;
  volatile: boolean;
  restrict: boolean;
  space: AddressSpace | null;
  /** From an `aligned` attribute on a typedef. */
  align: number | null;
  /** `size_t` or kin, under any typedef. */
  addressSized: boolean;
}

export function unqualified(type: Type): Qualified {
  return {
    type,
    const: false,
    volatile: false,
    restrict: false,
    space: null,
    align: null,
    addressSized: false,
  };
}

export interface Lvalue {
  kind: 'lvalue';
  type: Type;
  place: Place;
  const: boolean;
  volatile: boolean;
  /** Why it cannot be assigned, where "it is const" would not explain it. */
  frozen: string | null;
}

export interface Block extends BlockValue {
  kind: 'block';
  type: FunctionType;
}

/** What an expression stands for, before anything is loaded. */
export type Operand = Expression | Lvalue | Block;

/** The lanes of a number, or an address. An integer cast to a pointer is a number. */
export type StaticValue = Scalar[] | { target: Variable; addend: number };

export interface DeclaredFunction {
  at: Token;
  type: FunctionType;
  overloadable: boolean;
  definition: FunctionDefinition;
}

/** What linking needs to know of a function besides its tree. */
export interface FunctionFacts {
  /** Its name in its definition; null while it is only declared. */
  definedAt: Token | null;
  calls: Map<FunctionDefinition, Token>;
  /** Names a work-group as a memory scope, or may make a child wait for one. */
  usesGroupScope: boolean;

  signature: Pick<KernelInfo, 'parameters' | 'requiredGroupSize' | 'attributes'>;
}

/** What the units of one program share. */
export class Linkage {
  readonly functions = new Map<string, DeclaredFunction>();
  readonly variables = new Map<string, Variable>();
  readonly facts = new Map<FunctionDefinition, FunctionFacts>();
  /** Where each variable was first named while it had no definition. */
  readonly awaited = new Map<Variable, Token>();
  staticBytes = 0;
}

export type Binding = { at: Token | null } & (
  | { kind: 'variable'; variable: Variable; const: boolean; volatile: boolean; owner: Frame | null }
  | { kind: 'block'; block: Block; owner: Frame | null }
  | { kind: 'function'; overloads: DeclaredFunction[] }
  | { kind: 'typedef'; qualified: Qualified }
  | { kind: 'enumerator'; value: bigint }
  /** Its declaration was wrong, and has been reported. */
  | { kind: 'faulty' }
);

/** A function or block whose body is being checked. */
export interface Frame {
  function: FunctionDefinition;
  facts: FunctionFacts;
  /** The frame that a block literal stands in. */
  parent: Frame | null;
  /** The parameter that holds each captured variable, and the value to give it. */
  captures: Map<Variable, { parameter: Variable; value: Expression }>;
}

interface Scope {
  names: Map<string, Binding>;
  tags: Map<string, { at: Token; type: Type }>;
}

/** The checks that lead back up from expressions and types, handed in so that imports point one way. */
export interface Rules {
  operand(checker: Checker, syntax: ExpressionSyntax): Operand;
  typeName(checker: Checker, syntax: DeclaredSyntax): Qualified;
  initializer(
    checker: Checker,
    type: Type,
    syntax: InitializerSyntax,
  ): { type: Type; initializer: Initializer };
  blockLiteral(checker: Checker, syntax: BlockLiteralSyntax, given?: FunctionDefinition): Block;
  libraryFunction(builtin: Builtin): FunctionDefinition;
}

export class Checker {
  readonly report: Diagnostics;
  readonly options: BuildOptions;
  readonly linkage: Linkage;
  readonly rules: Rules;
  readonly scopes: Scope[] = [{ names: new Map(), tags: new Map() }];
  /** Every function of the unit by name, whichever scope declared it. */
  readonly functions = new Map<string, DeclaredFunction[]>();
  /** The `const` variables whose value is known. */
  readonly constants = new Map<Variable, StaticValue>();
  readonly addressSizedMembers = new Set<Member>();
  /** The names of the functions that the unit defines, for a message about one that is called too early. */
  readonly definitions = new Map<string, Token>();
  /** Outside any function this is a frame that nothing keeps. */
  frame: Frame;
  private depth = 0;

  constructor(start: Token, options: BuildOptions, linkage: Linkage, rules: Rules, report: Diagnostics) {
    this.options = options;
    this.linkage = linkage;
    this.rules = rules;
    this.report = report;
    this.frame = this.frameOf(this.newFunction(start, '', 'function', VOID), null);
  }

  /** OpenCL C 2.0 or later. */
  get modern(): boolean {
    return this.options.version >= 200;
  }

  /** Stops the build, since one build option mends this and whatever else of 2.0 follows. */
  requireModern(at: Token, feature: string): void {
    if (!this.modern) this.report.stop(at, needsOpenCl2(feature));
  }

  /** What a pointer with no address space points to. */
  get defaultSpace(): AddressSpace {
    return this.modern ? 'generic' : 'private';
  }

  get scope(): Scope {
    return this.scopes[this.scopes.length - 1];
  }

  get atProgramScope(): boolean {
    return this.scopes.length === 1;
  }

  lookup(name: string): Binding | undefined {
    for (let i = this.scopes.length - 1; i >= 0; i--) {
      const binding = this.scopes[i].names.get(name);
      if (binding) return binding;
    }
    return this.modern && Object.hasOwn(ENUMERATORS, name)
      ? { kind: 'enumerator', at: null, value: BigInt(ENUMERATORS[name as keyof typeof ENUMERATORS]) }
      : undefined;
  }

  isKnown(name: string): boolean {
    return this.lookup(name) !== undefined || predefinedTypes(this.options.version).has(name);
  }

  declare(name: Token, binding: Binding): void {
    const earlier = this.scope.names.get(name.text);
    if (earlier?.at && earlier.kind !== 'faulty') {
      this.report.fail(name, `'${name.text}' is already declared on ${lineOf(earlier.at, name)}`);
    }
    if (
      this.atProgramScope &&
      binding.kind !== 'typedef' &&
      predefinedTypes(this.options.version).has(name.text)
    ) {
      this.report.fail(name, `'${name.text}' is a built-in type, so it cannot be declared again`);
    }
    this.scope.names.set(name.text, binding);
  }

  /** Makes later uses of the name pass in silence. */
  markFaulty(name: string): void {
    this.scope.names.set(name, { kind: 'faulty', at: null });
  }

  namesInScope(...kinds: Binding['kind'][]): string[] {
    return this.scopes.flatMap(({ names }) =>
      [...names.keys()].filter((name) => kinds.includes(names.get(name)!.kind)),
    );
  }

  scoped<T>(step: () => T): T {
    this.scopes.push({ names: new Map(), tags: new Map() });
    try {
      return step();
    } finally {
      this.scopes.pop();
    }
  }

  within<T>(frame: Frame, step: () => T): T {
    const outer = this.frame;
    this.frame = frame;
    try {
      return step();
    } finally {
      this.frame = outer;
    }
  }

  /** For an operand that never runs, as in `sizeof`: its calls and temporaries are not the function's. */
  unevaluated<T>(step: () => T): T {
    const { function: real, facts, captures } = this.frame;
    const scratch = { variables: [], callees: new Set<never>(), intrinsics: new Set<never>() };
    Object.assign(this.frame, {
      function: { ...real, ...scratch, enqueues: new Set(), statics: new Set() },
      facts: { ...facts, calls: new Map() },
      captures: new Map(),
    });
    try {
      return step();
    } finally {
      Object.assign(this.frame, { function: real, facts, captures });
    }
  }

  /** The result of `step`, or null if it met an error. */
  recover<T>(step: () => T): T | null {
    const { depth } = this;
    const result = attempt(step);
    this.depth = depth;
    return result;
  }

  /** The parser builds `a + b + c` in a loop, so only here does the depth of the tree show. */
  descend(at: Token): void {
    if (++this.depth > BUILD_LIMITS.chain) {
      this.report.stop(
        at,
        `operators chain further than the limit of ${BUILD_LIMITS.chain}; split the expression`,
      );
    }
  }

  ascend(): void {
    this.depth--;
  }

  newFunction(
    at: Token,
    name: string,
    origin: FunctionDefinition['origin'],
    returns: Type,
  ): FunctionDefinition {
    const definition: FunctionDefinition = {
      name,
      origin,
      returns,
      parameters: [],
      variables: [],
      body: [],
      callees: new Set(),
      intrinsics: new Set(),
      enqueues: new Set(),
      statics: new Set(),
      location: locate(at),
    };
    this.linkage.facts.set(definition, {
      definedAt: null,
      calls: new Map(),
      usesGroupScope: false,

      signature: { parameters: [], attributes: '' },
    });
    return definition;
  }

  frameOf(definition: FunctionDefinition, parent: Frame | null): Frame {
    return { function: definition, facts: this.linkage.facts.get(definition)!, parent, captures: new Map() };
  }

  temporary(at: Token, type: Type, name = ''): Variable {
    const variable = newVariable(at, name, type, 'private');
    this.frame.function.variables.push(variable);
    return variable;
  }
}

export function newVariable(at: Token, name: string, type: Type, space: Variable['space']): Variable {
  return { name, type, space, align: alignOf(type), addressTaken: false, location: locate(at) };
}
