// The checked program, as the back end reads it.
//
// Nothing is implicit: names are resolved, conversions are nodes, and scalar constants are folded. Places (objects)
// and expressions (values) are apart. Blocks are gone: each literal is an ordinary function whose first parameters
// are its captures, so calling one is a `call`.

import type { Location } from '../trace/location.ts';
import type { AddressSpace, Member, Type } from './types.ts';

export interface Variable {
  /** Not unique: compare variables by identity. */
  name: string;
  type: Type;
  /** `global` and `constant` variables last as long as the program and have `data`. */
  space: Exclude<AddressSpace, 'generic'>;
  align: number;
  /** Some `address` node leads to it. Indexing an array counts. */
  addressTaken: boolean;
  data?: StaticData;
  location: Location;
}

export interface StaticData {
  /** Little-endian, of the variable's whole size. */
  bytes: Uint8Array;
  /** The pointers among the bytes: at `offset` belongs the address of `target` plus `addend`. */
  addresses: { offset: number; target: Variable; addend: number }[];
}

/**
 * A scalar, vector, pointer or handle has one entry, at offset 0. A struct or array has its given parts in order,
 * and all its other bytes are zero. No value is an array.
 */
export type Initializer = { offset: number; value: Expression }[];

export interface Typed {
  type: Type;
  location: Location;
}

export type Place = Typed & { space: AddressSpace } & (
    | { kind: 'variable'; variable: Variable }
    /** Also `a[i]`, as the target of an `offset`. */
    | { kind: 'dereference'; pointer: Expression }
    | { kind: 'member'; base: Place; member: Member }
    /** Lanes of a vector; `base` is no swizzle itself. A vector of three has an undefined lane 3. */
    | { kind: 'swizzle'; base: Place; lanes: number[] }
    /** A compound literal, or a struct value whose member is wanted: initializes `variable`, then stands for it. */
    | { kind: 'temporary'; variable: Variable; initializer: Initializer }
  );

export type BinaryOperator = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>';
export type CompareOperator = '==' | '!=' | '<' | '<=' | '>' | '>=';

/** A block, with the values for its first parameters. Any further ones are `local void *`. */
export interface BlockValue {
  function: FunctionDefinition;
  captures: Expression[];
}

export type Expression = Typed &
  /** In the range of its type, which is an integer, `bool`, a pointer (null) or a handle. */
  (
    | { kind: 'integer'; value: bigint }
    | { kind: 'float'; value: number }
    /** Never of an array. A struct is copied. */
    | { kind: 'load'; place: Place }
    /** `&x`, or an array decaying. Never of a swizzle. */
    | { kind: 'address'; place: Place }
    | { kind: 'assign'; place: Place; value: Expression }
    /** `+=`, `++` and kin: finds the place once and stores `value`, in which `current` is what the place held. */
    | { kind: 'modify'; place: Place; value: Expression; yields: 'old' | 'new' }
    /** Belongs to the nearest `modify` around it. */
    | { kind: 'current' }
    | { kind: 'unary'; operator: '-' | '~'; operand: Expression }
    /** Both operands have the result's type. A shift count is still to be masked to the lane's width. */
    | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression }
    /** Operands of one type. Scalars, pointers and handles give `int` 0 or 1; vectors give lanes of 0 or -1. */
    | { kind: 'compare'; operator: CompareOperator; left: Expression; right: Expression }
    /** Short-circuits. The operands are conditions and the result is `int` 0 or 1. */
    | { kind: 'logical'; operator: '&&' | '||'; left: Expression; right: Expression }
    /** A condition, here and in statements, is an integer scalar of 32 bits or fewer that is true unless 0. */
    | { kind: 'conditional'; condition: Expression; consequent: Expression; alternative: Expression }
    /** `?:` on a vector: evaluates all three, and takes `consequent` where the mask's lane has its top bit set. */
    | { kind: 'select'; mask: Expression; consequent: Expression; alternative: Expression }
    /** Yields the value of `second`. */
    | { kind: 'sequence'; first: Expression; second: Expression }
    /**
     * As a C cast between scalars, between pointers, between a pointer or handle and `uint`, or to `void`.
     * Never between vectors. A conversion to `bool` is given an `int` that is already 0 or 1. `written` marks a cast
     * between pointers that stands in the source, which is kept even if it changes no type.
     */
    | { kind: 'convert'; operand: Expression; written?: true }
    /** The operand has the vector's element type. */
    | { kind: 'splat'; operand: Expression }
    /** Scalars and vectors of the element type, joined. */
    | { kind: 'vector'; parts: Expression[] }
    /** Lanes of a vector value; a scalar if there is one. */
    | { kind: 'shuffle'; operand: Expression; lanes: number[] }
    /** `pointer` plus `index` (an `int`) times `scale` bytes. Subtraction has a negative scale. */
    | { kind: 'offset'; pointer: Expression; index: Expression; scale: number }
    /** The bytes between two pointers divided by `scale`, as an `int`. */
    | { kind: 'difference'; left: Expression; right: Expression; scale: number }
    | { kind: 'call'; callee: FunctionDefinition; args: Expression[] }
    /** A built-in with no OpenCL C source, `to_global`, `to_local` and `to_private` among them. */
    | { kind: 'intrinsic'; name: string; args: Expression[] }
    /** Scalars are promoted as in C, so `float` arrives as `double`. `format` has one character per byte. */
    | { kind: 'printf'; format: string; args: Expression[] }
    | {
        kind: 'enqueue-kernel';
        queue: Expression;
        flags: Expression;
        /** An `ndrange_t` struct. */
        range: Expression;
        /** A `uint` and two generic pointers to `clk_event_t`; null in the short form. */
        events: { count: Expression; waitList: Expression; result: Expression } | null;
        block: BlockValue;
        /** A `uint` for each `local void *` parameter. */
        localSizes: Expression[];
      }
    /** `get_kernel_work_group_size` and kin. Only the sub-group queries have a range. */
    | { kind: 'kernel-query'; name: string; range: Expression | null; block: FunctionDefinition }
  );

/** Compared by identity. */
export interface Label {
  name: string;
}

export type Statement = { location: Location } & (
  | { kind: 'block'; body: Statement[] }
  | { kind: 'expression'; expression: Expression }
  /** Of a private variable. Without an initializer it becomes undefined each time that this is reached. */
  | { kind: 'declare'; variable: Variable; initializer: Initializer | null }
  | { kind: 'if'; condition: Expression; consequent: Statement; alternative: Statement | null }
  /** `continue` goes to `step`, then to the test. Only `do` has `testFirst` false. */
  | {
      kind: 'loop';
      testFirst: boolean;
      condition: Expression | null;
      step: Expression | null;
      body: Statement;
    }
  /** `value` has 32 or 64 bits. The labels stand in `body`, at any depth. */
  | {
      kind: 'switch';
      value: Expression;
      cases: { value: bigint; label: Label }[];
      default: Label | null;
      body: Statement;
    }
  | { kind: 'label'; label: Label }
  | { kind: 'goto'; label: Label }
  | { kind: 'break' }
  | { kind: 'continue' }
  | { kind: 'return'; value: Expression | null }
);

export interface FunctionDefinition {
  /** Not unique: compare functions by identity. */
  name: string;
  /** A `library` function is a built-in written in OpenCL C. Its locations are not the user's: blame its call. */
  origin: 'kernel' | 'function' | 'block' | 'library';
  returns: Type;
  parameters: Variable[];
  /** Its other `private` variables, temporaries included, and its `local` ones. */
  variables: Variable[];
  /** Control can fall off its end even where it should return a value. */
  body: Statement[];
  /** What it calls itself. Calls form no cycle. */
  callees: Set<FunctionDefinition>;
  /** The names of its own `intrinsic` nodes, and `printf` and `enqueue_kernel` if it has such nodes; and `memory_scope_sub_group` if it names that. */
  intrinsics: Set<string>;
  /** The blocks that it enqueues itself. A block may enqueue itself again. */
  enqueues: Set<FunctionDefinition>;
  /** The `global` and `constant` variables that it names itself, string literals included. */
  statics: Set<Variable>;
  location: Location;
}
