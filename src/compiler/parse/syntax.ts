// The program as written. Each node's `at` is the token that a message about it points to.

import type { Token } from '../token.ts';

export type ExpressionSyntax = { at: Token } & (
  | { kind: 'name' | 'number' | 'character' }
  | { kind: 'string'; parts: Token[] }
  | { kind: 'group'; inner: ExpressionSyntax }
  /** In these four, `at` is the operator. The comma is a `binary`. */
  | { kind: 'prefix'; operand: ExpressionSyntax }
  | { kind: 'postfix'; operand: ExpressionSyntax }
  | { kind: 'binary'; left: ExpressionSyntax; right: ExpressionSyntax }
  | { kind: 'assign'; left: ExpressionSyntax; right: ExpressionSyntax }
  | {
      kind: 'conditional';
      condition: ExpressionSyntax;
      consequent: ExpressionSyntax;
      alternative: ExpressionSyntax;
    }
  | { kind: 'cast'; type: DeclaredSyntax; operand: ExpressionSyntax }
  | { kind: 'vector'; type: DeclaredSyntax; parts: ExpressionSyntax[] }
  | { kind: 'compound'; type: DeclaredSyntax; list: ListSyntax }
  | { kind: 'call'; callee: ExpressionSyntax; args: ExpressionSyntax[] }
  | { kind: 'index'; base: ExpressionSyntax; index: ExpressionSyntax }
  /** `at` is the member's name. */
  | { kind: 'member'; base: ExpressionSyntax; arrow: boolean }
  | {
      kind: 'measure';
      operator: 'sizeof' | 'alignof' | 'vec_step';
      operand: ExpressionSyntax | DeclaredSyntax;
    }
  | BlockLiteralSyntax
);

export interface BlockLiteralSyntax {
  kind: 'block-literal';
  at: Token;
  returns: DeclaredSyntax | null;
  parameters: ParametersSyntax | null;
  body: CompoundSyntax;
}

export type Designator =
  { kind: 'member'; at: Token } | { kind: 'index'; at: Token; index: ExpressionSyntax };

export interface ListSyntax {
  kind: 'list';
  at: Token;
  items: { designators: Designator[]; value: InitializerSyntax }[];
}
export type InitializerSyntax = ExpressionSyntax | ListSyntax;

export interface Attribute {
  at: Token;
  /** Without surrounding underscores. */
  name: string;
  args: ExpressionSyntax[];
  /** The arguments as written, without spaces. */
  text: string;
}

/** A keyword, in its plainest spelling: `global` for `__global`. */
export interface Word {
  at: Token;
  word: string;
}

export interface StructSyntax {
  kind: 'struct';
  at: Token;
  tag: Token | null;
  members: DeclarationSyntax[] | null;
  attributes: Attribute[];
}

export interface EnumSyntax {
  kind: 'enum';
  at: Token;
  tag: Token | null;
  members: { name: Token; value: ExpressionSyntax | null }[] | null;
  attributes: Attribute[];
}

export interface Specifiers {
  at: Token;
  /** `typedef`, `static`, `extern`, `inline` and `kernel`. */
  storage: Word[];
  qualifiers: Word[];
  /** `unsigned`, `int` and kin. */
  basic: Word[];
  named:
    | { kind: 'name'; at: Token }
    | { kind: 'typeof'; at: Token; operand: ExpressionSyntax | DeclaredSyntax }
    | StructSyntax
    | EnumSyntax
    | null;
  attributes: Attribute[];
}

export interface ParametersSyntax {
  kind: 'function';
  at: Token;
  parameters: DeclaredSyntax[];
  ellipsis: Token | null;
}

export type Derivation =
  | { kind: 'pointer' | 'block'; at: Token; qualifiers: Word[] }
  | { kind: 'array'; at: Token; length: ExpressionSyntax | null }
  | ParametersSyntax;

export interface Declarator {
  at: Token;
  name: Token | null;
  /** In the order in which they apply to the specifiers' type. */
  derivations: Derivation[];
  attributes: Attribute[];
}

/** A parameter, or a type name. */
export interface DeclaredSyntax {
  kind: 'declared';
  specifiers: Specifiers;
  declarator: Declarator;
}

export interface DeclarationSyntax {
  kind: 'declaration';
  at: Token;
  specifiers: Specifiers;
  declarators: { declarator: Declarator; initializer: InitializerSyntax | null }[];
}

export interface AssertionSyntax {
  kind: 'assertion';
  at: Token;
  condition: ExpressionSyntax;
  message: string;
}

/** What a syntax error made the parser skip. It may have declared any of `names`. */
export interface SkippedSyntax {
  kind: 'skipped';
  at: Token;
  names: string[];
}

export interface CompoundSyntax {
  kind: 'compound';
  at: Token;
  body: StatementSyntax[];
}

export type LabelSyntax = { at: Token } & (
  { kind: 'label' | 'default' } | { kind: 'case'; value: ExpressionSyntax }
);

export type StatementSyntax =
  | CompoundSyntax
  | DeclarationSyntax
  | AssertionSyntax
  | SkippedSyntax
  | ({ at: Token } & (
      | { kind: 'expression'; expression: ExpressionSyntax }
      | {
          kind: 'if';
          condition: ExpressionSyntax;
          consequent: StatementSyntax;
          alternative: StatementSyntax | null;
        }
      | {
          kind: 'loop';
          start: StatementSyntax | null;
          condition: ExpressionSyntax | null;
          step: ExpressionSyntax | null;
          /** The factor of an `opencl_unroll_hint`. */
          unroll?: ExpressionSyntax;
          body: StatementSyntax;
        }
      | { kind: 'switch'; value: ExpressionSyntax; body: StatementSyntax }
      | { kind: 'labeled'; labels: LabelSyntax[]; body: StatementSyntax }
      /** `at` is the label. */
      | { kind: 'goto' }
      | { kind: 'break' | 'continue' }
      | { kind: 'return'; value: ExpressionSyntax | null }
    ));

export interface FunctionSyntax {
  kind: 'definition';
  at: Token;
  specifiers: Specifiers;
  declarator: Declarator;
  body: CompoundSyntax;
}

export type ExternalSyntax = FunctionSyntax | DeclarationSyntax | AssertionSyntax | SkippedSyntax;
