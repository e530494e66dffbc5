// Expressions over what a retry loop has read from its object, for retry-loops.ts.
//
// A float is taken to be no NaN and no negative zero. The machine checks that of the values that a launch really has.

import { type Expr, forEachRegister, register, type Register, type ValueType } from './ir.ts';
import { int, op, substitute, ZERO } from './operations.ts';

/** The sign of what was read, less the operand. */
export const RELATIONS = [-1, 0, 1] as const;
export type Relation = (typeof RELATIONS)[number];

/** What a try leaves in the object: what was there, the operand, the two combined by an instruction, or some other function of it. */
export type Operation = 'keeps' | 'replaces' | `${ValueType | 'other'}.${string}`;

const COMPARISON = /^(...)\.(eq|ne|lt|le|gt|ge)(_[su])?$/;
const COMMUTING = /^(i..\.(add|sub|mul|and|or|xor)|f..\.(add|sub))$/;
const HOLDS: Record<string, Relation[]> = {
  eq: [0],
  ne: [-1, 1],
  lt: [-1],
  le: [-1, 0],
  gt: [1],
  ge: [0, 1],
};

export class Terms {
  readonly latest: Register;
  /** `latest` is known to differ from `previous`, as after a failure that cannot be spurious. */
  differs = false;
  private readonly previous: Register;
  private readonly forgotten: Register;
  private readonly ids = new Map<object, number>();
  /** The keys of what `latest` has been compared or combined with, and how it was compared: `f32.`, `i32._s`. */
  private readonly operands = new Set<string>();
  private readonly orders = new Set<string>();

  /** `distinct` are two registers that stand for different numbers. */
  constructor(
    type: ValueType,
    private readonly distinct: Expr[],
  ) {
    [this.latest, this.previous, this.forgotten] = [register(type), register(type), register(type)];
  }

  idOf(thing: object): number {
    if (!this.ids.has(thing)) this.ids.set(thing, this.ids.size);
    return this.ids.get(thing)!;
  }

  keyOf(expr: Expr): string {
    if (expr.kind === 'constant') return `${expr.type} ${Object.is(expr.value, -0) ? '-0' : expr.value}`;
    if (expr.kind === 'register' || expr.kind === 'object')
      return `#${this.idOf(expr.kind === 'object' ? expr.object : expr)}`;
    return `${expr.name}${expr.kind === 'load' ? expr.offset : ''}(${expr.args.map((arg) => this.keyOf(arg))})`;
  }

  dependsOnReads(expr: Expr): boolean {
    let depends = false;
    forEachRegister(
      expr,
      (used) => (depends ||= [this.latest, this.previous, this.forgotten].includes(used)),
    );
    return depends;
  }

  /** As it stands once another read has been made. */
  aged(expr: Expr): Expr {
    return substitute(expr, (used) =>
      used === this.latest ? this.previous : used === this.previous ? this.forgotten : undefined,
    );
  }

  /** `met` is given the operand as the code spells it, wherever it meets `latest`. */
  evaluate(expr: Expr, values: Map<Register, Expr>, relation: Relation, met: (operand: Expr) => void): Expr {
    if (expr.kind === 'register') return values.get(expr) ?? expr;
    if (expr.kind !== 'operation') return substitute(expr, (used) => values.get(used));
    const args = expr.args.map((arg) => this.evaluate(arg, values, relation, met));
    const [a, b] = args;
    if (expr.name === 'canonical') return a;
    if (isCast(expr) && isCast(a)) return a.args[0];
    const [, type, test, sign = ''] = COMPARISON.exec(expr.name) ?? [];
    const side = args.findIndex((arg) => bitsOf(arg) === this.latest);
    const meets = args.length === 2 && side >= 0 && !this.dependsOnReads(args[1 - side]);
    if (meets && (test || COMMUTING.test(expr.name))) met(expr.args[1 - side]);
    if (!test) return op(expr.name, ...args);

    const holds = (given: number): Expr => int(Number(HOLDS[test].some((each) => each === given)));
    if (meets) {
      this.operands.add(this.keyOf(bitsOf(args[1 - side])));
      if (sign || type[0] === 'f') this.orders.add(`${type}.${sign}`);
      return holds(side === 0 ? relation : -relation);
    }
    const key = this.keyOf(bitsOf(a));
    const isOwn = type[0] === 'i' || side >= 0 || this.operands.has(key);
    if (isOwn && key === this.keyOf(bitsOf(b)) && !key.includes(this.keyOf(this.forgotten))) return holds(0);
    const pair = this.differs && side >= 0 ? [this.latest, this.previous] : this.distinct;
    if (!sign && a !== b && pair.includes(a) && pair.includes(b)) return test === 'eq' ? ZERO : int(1);
    return op(expr.name, ...args);
  }

  /** Of the bits that a try stores. */
  classify(desired: Expr): Operation | null {
    const value = bitsOf(desired);
    if (value === this.latest) return 'keeps';
    if (!this.dependsOnReads(value)) return this.operands.add(this.keyOf(value)) && 'replaces';
    if (
      this.keyOf(value) !==
      this.keyOf(
        substitute(value, (used) =>
          used === this.previous || used === this.forgotten ? this.latest : undefined,
        ),
      )
    )
      return null;
    const other = `other.${this.keyOf(value)}` as const;
    if (value.kind !== 'operation' || !COMMUTING.test(value.name)) return other;
    const side = value.args.findIndex((arg) => bitsOf(arg) === this.latest);
    if (side < 0 || (side === 1 && value.name.endsWith('sub')) || this.dependsOnReads(value.args[1 - side]))
      return other;
    this.operands.add(this.keyOf(bitsOf(value.args[1 - side])));
    return value.name as Operation;
  }

  operationOf(outcomes: Map<Relation, Operation>): string | null {
    const [below, equal, above] = RELATIONS.map((relation) => outcomes.get(relation));
    const [order, ...others] = this.orders;
    if (this.operands.size > 1 || others.length > 0) return null;
    if ([below, equal, above].every((each) => each?.startsWith('other')) && !order?.startsWith('f'))
      return 'other';
    if (below?.includes('.'))
      return below === equal && below === above && !below.startsWith('other')
        ? below.replace('sub', 'add')
        : null;
    if (!order || equal !== 'keeps' || below === above || above?.includes('.')) return null;
    return order.replace('.', below === 'replaces' ? '.max' : '.min');
  }
}

function isCast(expr: Expr): expr is Expr & { kind: 'operation' } {
  return expr.kind === 'operation' && expr.name.includes('reinterpret');
}

const bitsOf = (expr: Expr): Expr => (isCast(expr) ? expr.args[0] : expr);
