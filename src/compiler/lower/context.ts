// The state of lowering one kernel or routine. Every function that the user wrote is inlined, so that a work-item
// can stop anywhere and each pointer can be followed to its objects.

import type { Location } from '../../trace/location.ts';
import type {
  AccessKind,
  AccessSite,
  KernelTables,
  MemoryObject,
  Region,
  UndefinedUse,
  Variant,
} from '../kernel.ts';
import { ADDRESSES, RECORD, TAG, VIEW } from '../layout.ts';
import type { LinkedProgram } from '../program.ts';
import type { Expression, FunctionDefinition, Label, Place, Variable } from '../tree.ts';
import { alignOf, alignUp, sizeOf, stridesOf, type Type } from '../types.ts';
import { Builder } from './builder.ts';

import { type Block, type Expr, INPUT, type Register, type Routine } from './ir.ts';
import { Lifetimes } from './lifetimes.ts';
import { MemberBounds } from './member-bounds.ts';
import { add, op, or, viewOf, ZERO } from './operations.ts';
import { checkSize } from './too-large.ts';
import { anyTaint, type Lane, pointerAt, type Value } from './values.ts';

/** The addresses set aside for a `local` argument, whose size only a launch knows. */
const LOCAL_ARGUMENT_SPAN = 2 ** 20;

export type Binding = { kind: 'registers'; lanes: Lane<Register>[] } | { kind: 'memory'; pointer: Value };

/** One inlined call. */
export interface Frame {
  variables: Map<Variable, Binding>;
  labels: Map<Label, Block>;
  /** Runs before the body. */
  prelude: Block;
  /** A `goto` or `switch` has been seen, which can jump past a declaration. */
  jumps: boolean;
  result: Binding;
  exit: Block;
  breakTo: Block | null;
  continueTo: Block | null;
  /** In a library function: the user's call, and the taints of the conditions so far, which its result takes on. */
  library: { call: Location; taint: Register } | null;
}

/** What a kernel and its routines share. */
export interface Shared {
  program: LinkedProgram;
  variant: Variant;
  tables: KernelTables;
  routines: Map<FunctionDefinition, Routine>;
  /** Offsets in the workspace. */
  libraryTables: Map<Variable, number>;
}

export function newRegion(kind: Region['kind']): Region {
  return {
    kind,
    shift: 0,
    written: false,
    cells: 'none',
    exact: false,
    atomics: false,
    awaited: false,
    findable: false,
    accesses: [],
  };
}

const UNPLACED = newRegion('mixed');

export abstract class Context extends Builder {
  frame!: Frame;
  /** What the place of the nearest `modify` held. */
  current: Value = [];
  currentPlace?: Place;
  /** Private memory is reused from one inlined call to the next. */
  privateTop = 0;
  /** The alignments that casts have claimed so far. Only a pointer of one of them can be misaligned. */
  readonly claimedAlignments = new Set<number>();
  /** A pointer has been cast to a number, so the kernel may have tested or rounded an address itself. */
  seesAddresses = false;
  readonly lifetimes = new Lifetimes(this);
  readonly memberBounds = new MemberBounds(this);

  private size = 0;
  private nextAddress: number = ADDRESSES.variables;
  private readonly lasting = new Map<Variable, Value>();
  private readonly lineIndex = new Map<string, number>();

  /** Nothing in a routine is checked, and a pointer there is a real address with no view. */
  constructor(
    readonly shared: Shared,
    readonly checked: boolean,
  ) {
    super();
  }

  protected grow(): void {
    checkSize(this.shared.tables, ++this.size);
  }

  /** `used` is false where the value is dropped. */
  abstract evaluate(expression: Expression, used?: boolean): Value;
  abstract invoke(callee: FunctionDefinition, args: Value[], location: Location): Value;

  /** The line of the user's that answers for a location. */
  blame(location: Location): Location {
    return this.frame.library?.call ?? location;
  }

  /** Reports it if any of the lanes is undefined. */
  use(lanes: readonly Lane[], use: UndefinedUse, location: Location): void {
    if (!this.checked) return;
    const taint = this.share(anyTaint(lanes), 'taint');
    this.callIf(taint, { kind: 'undefined-use', use, location: this.blame(location) }, [taint]);
  }

  /** The value of a condition that is about to be branched on. */
  decide(condition: Lane, location: Location): Expr {
    const { library } = this.frame;
    if (!library) this.use([condition], 'branch', location);
    else if (condition.taint !== ZERO)
      this.set(library.taint, or(library.taint, op('spread', condition.taint)));
    return condition.value;
  }

  site(kind: AccessKind, size: number, at: Location, details: Partial<AccessSite> = {}): AccessSite {
    const location = this.blame(at);
    const usual = { mark: 0, tag: TAG.plain, laneSize: size, align: size, usesOld: false, volatile: false };
    return { location, line: this.lineOf(location), kind, size, region: UNPLACED, ...usual, ...details };
  }

  /** An array of unknown length is what a parameter points to. */
  newObject(name: string, space: MemoryObject['space'], type: Type, align = 0): MemoryObject {
    const size = type.kind === 'array' && type.length === null ? null : sizeOf(type);
    const strides = stridesOf(type);
    const { objects } = this.shared.tables;
    const known = new Map<number, number>([[VIEW.looseBits, -align | 0]]);
    const object = {
      index: objects.length,
      name,
      space,
      size,
      strides,
      variable: null,
      known,
      region: UNPLACED,
    };
    objects.push(object);
    if (size !== null) known.set(VIEW.bytes, size);
    if (space === 'private' || space === 'local') {
      known.set(VIEW.address, this.nextAddress);
      this.nextAddress += alignUp(size ?? LOCAL_ARGUMENT_SPAN, ADDRESSES.gap) + ADDRESSES.gap;
    }
    return object;
  }

  allocatePrivate(name: string, type: Type, align = alignOf(type)): Value {
    const size = sizeOf(type);
    if (!this.checked) return this.inWorkspace(this.reserveWorkspace(size));
    const { tables } = this.shared;
    const object = this.newObject(name, 'private', type, align);
    object.known.set(VIEW.data, RECORD.size + this.privateTop);
    this.privateTop += alignUp(size, 8);
    tables.privateBytes = Math.max(tables.privateBytes, this.privateTop);
    return pointerAt(viewOf(object));
  }

  /** Where a `local`, `global` or `constant` variable lies. */
  lastingVariable(variable: Variable): Value {
    let pointer = this.lasting.get(variable);
    if (pointer) return pointer;
    if (this.checked) {
      const object = this.newObject(variable.name, variable.space, variable.type, variable.align);
      if (variable.space !== 'local') object.variable = variable;
      pointer = pointerAt(viewOf(object));
    } else {
      pointer = this.inWorkspace(this.libraryTable(variable));
    }
    this.lasting.set(variable, pointer);
    return pointer;
  }

  private libraryTable(variable: Variable): number {
    const { libraryTables, tables } = this.shared;
    let offset = libraryTables.get(variable);
    if (offset === undefined) {
      libraryTables.set(variable, (offset = this.reserveWorkspace(sizeOf(variable.type))));
      tables.workspace.tables.push({ offset, bytes: variable.data!.bytes });
    }
    return offset;
  }

  private reserveWorkspace(size: number): number {
    const { workspace } = this.shared.tables;
    workspace.size += alignUp(size, 8);
    return workspace.size - alignUp(size, 8);
  }

  private inWorkspace(offset: number): Value {
    return pointerAt(ZERO, add(INPUT.workspace, offset));
  }

  private lineOf({ file, line }: Location): number {
    const key = `${line}:${file}`;
    if (!this.lineIndex.has(key)) this.lineIndex.set(key, this.lineIndex.size);
    return this.lineIndex.get(key)!;
  }
}
