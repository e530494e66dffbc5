// Removes what lowering made in case it was needed: above all, taints that are always 0 and branches that are known.

import { addTo } from '../../trace/multimap.ts';
import type { AccessSite } from '../kernel.ts';
import { TAINT } from '../layout.ts';
import type { Variable } from '../tree.ts';
import { liveness, predecessorsIn, reversePostorder } from './flow.ts';
import {
  type Block,
  type Expr,
  forEachRegisterIn,
  newMark,
  jumpTo,
  LIFETIME,
  type Register,
  type Statement,
} from './ir.ts';
import { int, known, op, substitute, substituteIn, ZERO } from './operations.ts';

/** Copying larger expressions into their uses could double the code at each step. */
const LARGEST_COPIED = 24;
const MOST_ROUNDS = 12;

export type Definitions = Map<Register, Statement[]>;

export function definitionsIn(blocks: Iterable<Block>): Definitions {
  const definitions: Definitions = new Map();
  const define = (statement: Statement): void => {
    for (let i = 0; i < statement.results.length; i++) addTo(definitions, statement.results[i], statement);
  };
  for (const block of blocks) block.statements.forEach(define);
  return definitions;
}

/** Registers that only ever hold one value for the work-item. */
export function lastingValues(blocks: Block[]): Map<Register, Expr> {
  const values = new Map<Register, Expr>();
  for (const [register, [only, ...others]] of definitionsIn(blocks)) {
    if (only.kind !== 'set' || others.length) continue;
    const value = substitute(only.args[0], (used) => values.get(used));
    if (value.lifetime <= LIFETIME.item && value.size <= LARGEST_COPIED) values.set(register, value);
  }
  return values;
}

/** Yields the blocks in reverse postorder. Variables that may be read unset are added to `undefinedVariables`. */
export function simplify(entry: Block, undefinedVariables: Variable[] = []): Block[] {
  let blocks = prune(entry);
  removeDeadStatements(blocks);
  numberUndefinedVariables(blocks, undefinedVariables);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    propagate(blocks);
    const branchesKnown = blocks.some(
      ({ exit }) => exit.targets.length > 1 && exit.args[0].kind === 'constant',
    );
    if (branchesKnown) blocks = prune(entry);
    removeDeadStatements(blocks);
    if (!branchesKnown) break;
  }
  keepCopiedNaNs(blocks);
  return blocks;
}

/** Takes the branches that are known, and joins blocks that always follow each other. */
function prune(entry: Block): Block[] {
  const blocks = reversePostorder([entry], (block) => {
    const { exit } = block;
    const [value] = exit.args;
    if (exit.kind === 'branch' && value.kind === 'constant')
      block.exit = jumpTo(exit.targets[value.value ? 0 : 1]);
    if (exit.kind === 'switch' && value.kind === 'constant') {
      block.exit = jumpTo(exit.targets.at(exit.values.indexOf(BigInt(value.value)))!);
    }
    return block.exit.targets;
  });
  const predecessors = predecessorsIn(blocks);
  const joined = new Set<Block>();
  for (const block of blocks) {
    while (!joined.has(block) && block.exit.kind === 'jump') {
      const [next] = block.exit.targets;
      if (next === block || predecessors.get(next)!.length > 1) break;
      for (const statement of next.statements) block.statements.push(statement);
      block.exit = next.exit;
      joined.add(next);
    }
  }
  return blocks.filter((block) => !joined.has(block));
}

function removeDeadStatements(blocks: Block[]): void {
  const { liveIn } = liveness(blocks);
  blocks.forEach((block) => {
    const needed = newMark();
    const need = (register: Register): void => void (register.mark = needed);
    block.exit.targets.forEach((target) => liveIn.get(target)!.forEach(need));
    forEachRegisterIn(block.exit.args, need);
    const kept: Statement[] = [];
    for (let i = block.statements.length - 1; i >= 0; i--) {
      const { kind, args, results } = block.statements[i];
      let isNeeded = kind !== 'set' && kind !== 'call' && results[0]?.role !== 'taint';
      for (let k = 0; k < results.length; k++) isNeeded ||= results[k].mark === needed;
      if (!isNeeded || (kind === 'service' && known(args[0]) === 0)) continue;
      for (let k = 0; k < results.length; k++) results[k].mark = 0;
      forEachRegisterIn(args, need);
      kept.push(block.statements[i]);
    }
    block.statements = kept.reverse();
  });
}

function numberUndefinedVariables(blocks: Block[], variables: Variable[]): void {
  for (const statement of blocks.flatMap((block) => block.statements)) {
    if (statement.kind !== 'set' || !statement.declares) continue;
    if (!variables.includes(statement.declares) && variables.length < TAINT.variables)
      variables.push(statement.declares);
    const index = variables.indexOf(statement.declares);
    statement.args = [int(1 << (TAINT.firstVariable + (index < 0 ? TAINT.variables : index)))];
  }
}

/** The least set of registers such that `holds` for some statement that sets each. */
function leastSet(
  definitions: Definitions,
  among: (register: Register) => boolean,
  holds: (statement: Statement, set: Set<Register>) => boolean,
): Set<Register> {
  const set = new Set<Register>();
  let open = [...definitions.keys()].filter(among);
  const holdsNow = (statement: Statement): boolean => holds(statement, set);
  for (let before = -1; before !== set.size;) {
    before = set.size;
    open = open.filter((register) => !(definitions.get(register)!.some(holdsNow) && set.add(register)));
  }
  return set;
}

export function mayBeTainted(expr: Expr, tainted: Set<Register>): boolean {
  if (expr.kind === 'register') return expr.role !== 'taint' || tainted.has(expr);
  if (expr.kind !== 'operation') return known(expr) !== 0;
  // Of a selection's three operands, the last is its condition.
  const { name, args } = expr;
  const first = mayBeTainted(args[0], tainted);
  return args.length === 1 || first !== (name === 'i32.and') ? first : mayBeTainted(args[1], tainted);
}

/** Those that may hold something other than 0. */
export function taintedRegisters(
  definitions: Definitions,
  mayReadUndefined: (site: AccessSite) => boolean,
): Set<Register> {
  return leastSet(
    definitions,
    ({ role }) => role === 'taint',
    (statement, set) =>
      statement.kind === 'locate'
        ? mayReadUndefined(statement.site)
        : !('restores' in statement) && mayBeTainted(statement.args[0], set),
  );
}

/** Replaces taints that are never set, and registers that only ever hold one value for the whole group. */
function propagate(blocks: Block[]): void {
  const definitions = definitionsIn(blocks);
  const tainted = taintedRegisters(definitions, () => true);
  const values = new Map<Register, Expr>();
  const replacement = (register: Register): Expr | undefined =>
    register.role === 'taint' && !tainted.has(register) ? ZERO : values.get(register);
  const rewrite = (statement: Statement): void => {
    statement.args = substituteIn(statement.args, replacement);
    if (statement.kind !== 'set') return;
    const target = statement.results[0];
    const value = statement.args[0];
    const lasts = value.lifetime <= LIFETIME.group && value.size <= LARGEST_COPIED;
    if (lasts && definitions.get(target)?.length === 1) values.set(target, value);
  };
  for (const { statements, exit } of blocks) {
    statements.forEach(rewrite);
    exit.args = substituteIn(exit.args, replacement);
  }
}

const KEEPS_BITS = /^(select|f..\.(neg|abs|copysign))$/;

/** Only a NaN that arithmetic made is to be made canonical. One that is copied keeps its bits. */
function keepCopiedNaNs(blocks: Block[]): void {
  const isFloat = (expr: Expr): boolean => expr.type[0] === 'f';
  const definitions = definitionsIn(blocks);
  const isComputed = (expr: Expr, computed: Set<Register>): boolean => {
    if (expr.kind === 'register') return computed.has(expr) || !definitions.has(expr);
    if (expr.kind !== 'operation' || expr.name === 'canonical' || !expr.args.some(isFloat)) return false;
    return !KEEPS_BITS.test(expr.name) || expr.args.some((arg) => isFloat(arg) && isComputed(arg, computed));
  };
  const computed = leastSet(
    definitions,
    isFloat,
    ({ kind, args }, set) => kind !== 'set' || isComputed(args[0], set),
  );
  const rewrite = (expr: Expr): Expr => {
    if (expr.kind !== 'operation') return expr;
    if (expr.name === 'canonical' && !isComputed(expr.args[0], computed)) return rewrite(expr.args[0]);
    const args = expr.args.map(rewrite);
    return args.every((arg, i) => arg === expr.args[i]) ? expr : op(expr.name, ...args);
  };
  for (const block of blocks) {
    for (const user of [...block.statements, block.exit]) user.args = user.args.map(rewrite);
  }
}
