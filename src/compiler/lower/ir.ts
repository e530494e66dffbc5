// The back end's own form of a function: blocks of statements over scalar registers.
//
// Expressions are pure and never trap, so they may be moved, repeated or dropped. All else is a statement.

import type { Location } from '../../trace/location.ts';
import type { AccessSite, MemoryObject, Service, Stop } from '../kernel.ts';
import type { Variable } from '../tree.ts';

export type ValueType = 'i32' | 'i64' | 'f32' | 'f64';

/** For how long an expression keeps its value. */
export const LIFETIME = { constant: 0, group: 1, item: 2, moment: 3 } as const;

interface Node {
  type: ValueType;
  lifetime: number;
  /** How many nodes it has. */
  size: number;
}

export interface Register extends Node {
  kind: 'register';
  role: 'value' | 'taint' | 'view' | 'input';
  /** Stands for a set of registers, while one block is walked: most live too briefly to be worth a real one. */
  mark: number;
}

export interface Constant extends Node {
  kind: 'constant';
  value: number | bigint;
}

export type Expr =
  | Register
  | Constant
  /** Named as in WebAssembly, or `spread` (marks a taint as computed) or `canonical` (one NaN for all). */
  | (Node & { kind: 'operation'; name: string; args: Expr[] })
  | (Node & { kind: 'load'; name: string; offset: number; fixed: boolean; args: Expr[] })
  /** The address of the object's view. */
  | (Node & { kind: 'object'; object: MemoryObject });

export type Statement = { args: Expr[]; results: Register[] } &
  /** `taintOf` is the load whose lane this is the taint of. `restores` and `saves` carry a register over a stop. */
  (
    | { kind: 'set'; declares?: Variable; reads?: AccessSite; restores?: boolean; taintOf?: Expr }
    /** Takes an address, a value and perhaps its taint. `changes` is the atomic that it belongs to. */
    | { kind: 'store'; name: string; offset: number; changes?: AccessSite; saves?: boolean }
    /** Takes the view of a private object, and makes it zeros, undefined, or a copy of what lies at a real address, with the undefined bits that lie at another. */
    | { kind: 'reset'; size: number; undefines?: Variable }
    /** Takes two real addresses. `undefinedBits` copies those of private memory in place of its bytes. */
    | { kind: 'copy'; size: number; undefinedBits?: true }
    /**
     * Checks an access and yields its real address and its taint. Takes a view and an offset; then for a write its
     * taint and those of a vector's lanes, and for an atomic its scope and its operand.
     */
    | { kind: 'locate'; site: AccessSite }
    /** Declares that the machine will make this access through the view. */
    | { kind: 'reach'; site: AccessSite }
    /** Called unless the first argument is 0. */
    | { kind: 'service'; service: Service }
    /** `memo` is where in the workspace its results are remembered. */
    | { kind: 'call'; routine: Routine; memo?: number }
  );

export type Exit = { args: Expr[]; targets: Block[] } & (
  | { kind: 'jump' }
  | { kind: 'branch'; unlikely?: boolean }
  /** The last target is the default. */
  | { kind: 'switch'; values: bigint[] }
  /** Takes a key, and later resumes at its target, if it has one. */
  | { kind: 'stop'; stop: Stop }
  | { kind: 'return' }
);

export interface Block {
  statements: Statement[];
  exit: Exit;
  /** The loop or label that begins here. */
  loop?: Location;
}

/** A library function that touches nothing of the user's, so it is shared between its calls and not checked. */
export interface Routine {
  parameters: Register[];
  results: ValueType[];
  entry: Block;
}

export function register(type: ValueType, role: Register['role'] = 'value'): Register {
  return { kind: 'register', type, role, lifetime: LIFETIME.moment, size: 1, mark: 0 };
}

let marks = 0;

/** One that no register has yet. */
export const newMark = (): number => ++marks;

const input = (type: ValueType, lifetime: number): Register => ({ ...register(type, 'input'), lifetime });

/** Registers that the loop over work-items provides. */
export const INPUT = {
  launch: input('i32', LIFETIME.group),
  group: input('i32', LIFETIME.group),
  workspace: input('i32', LIFETIME.group),
  /** The index of the stop to go on from. */
  resume: input('i32', LIFETIME.group),
  item: input('i32', LIFETIME.item),
  record: input('i32', LIFETIME.item),
  budget: input('i64', LIFETIME.moment),
};

export function newBlock(): Block {
  return { statements: [], exit: { kind: 'return', args: [], targets: [] } };
}

export function jumpTo(target: Block): Exit {
  return { kind: 'jump', args: [], targets: [target] };
}

export function assignment(target: Register, value: Expr): Statement & { kind: 'set' } {
  return { kind: 'set', args: [value], results: [target] };
}

export function forEachRegister(expr: Expr, visit: (register: Register) => void): void {
  if (expr.kind === 'register') {
    if (expr.role !== 'input') visit(expr);
  } else if ('args' in expr && expr.lifetime === LIFETIME.moment) {
    forEachRegisterIn(expr.args, visit);
  }
}

export function forEachRegisterIn(exprs: readonly Expr[], visit: (register: Register) => void): void {
  for (let i = 0; i < exprs.length; i++) forEachRegister(exprs[i], visit);
}
