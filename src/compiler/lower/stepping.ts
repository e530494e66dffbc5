// What the stepped variant of a kernel tells the machine, so that the explorer can tell which orders of atomics
// matter: each shared access, and at each stop a hash of all that decides what the work-item does from there on.

import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import type { KernelTables, StepReport, Stop } from '../kernel.ts';
import { TAG } from '../layout.ts';
import { bitsOf } from './arithmetic.ts';
import { wordsOf } from './atomics.ts';
import { flood, liveness } from './flow.ts';
import {
  type Block,
  type Expr,
  forEachRegister,
  INPUT,
  jumpTo,
  LIFETIME,
  type Register,
  type Statement,
} from './ir.ts';
import { meets } from './loops.ts';
import { freshHash, int, keyOf, known, mix, ONE, substitute, ZERO } from './operations.ts';
import { coversAll, isAtomic } from './regions.ts';
import { atomicAt, findRetryLoops, type RetryLoop } from './retry-loops.ts';
import { definitionsIn, lastingValues } from './simplify.ts';
import { LINEAR_LOCAL_ID, workItemQuery } from './work-items.ts';

/** Stops times statements. Past this a kernel's states are not worked out, and no two are taken to be equal. */
const MOST_WORK = 200_000;
const GLOBAL_ID = workItemQuery('get_global_linear_id', ZERO)!;

type Park = Stop & { kind: 'park' };

const parkAt = ({ exit }: Block): Park | null =>
  exit.kind === 'stop' && exit.stop.kind === 'park' ? exit.stop : null;

const calls = (statement: Statement, kind: string): boolean =>
  statement.kind === 'service' && statement.service.kind.startsWith(kind);

/** Lets work-items run past the atomics whose order cannot show. Call what it returns once loops are instrumented. */
export function planStepping(blocks: Block[], tables: KernelTables): () => void {
  const mayBeStale = blocks.some((block) => atomicAt(block)?.mayBeStale);
  for (const block of blocks) {
    const park = parkAt(block);
    // The order of seq_cst fences shows only in what a load may return.
    if (park && (park.atomic ? !tables.ordering && commutes(park.atomic) : !mayBeStale))
      block.exit = jumpTo(block.exit.targets[0]);
  }
  if (!blocks.some(parkAt)) return () => {};
  const own = new Set(definitionsIn(blocks).keys());
  const retryLoops = findRetryLoops(blocks, liveness(blocks));
  retryLoops.forEach((loop) => markRetries(blocks, loop));
  return () => {
    const all = [...flood([blocks[0]], ({ exit }) => exit.targets)];
    reportStops(all, own);
    reportAccesses(all, mayBeStale);
    // Nobody need come between the read and the exchange, since that only makes the loop start again.
    for (const { exchange } of retryLoops) exchange.exit = jumpTo(exchange.exit.targets[0]);
  };
}

function commutes({ access: { tag, region } }: NonNullable<Park['atomic']>): boolean {
  return tag !== TAG.ordered && region.accesses.every((site) => !isAtomic(site) || site.tag === tag);
}

function report(details: StepReport, { location }: Pick<Stop, 'location'>, args: Expr[]): Statement {
  return { kind: 'service', service: { ...details, location }, args: [ONE, ...args], results: [] };
}

function markRetries(blocks: Block[], { operation, reads, exchange, operands }: RetryLoop): void {
  for (const block of [...reads, exchange]) atomicAt(block)!.retries = operation;
  if (!operation.startsWith('f')) return;
  const before = (user: Statement | Block['exit']): Statement[] => {
    const operand = operands.get(user);
    return operand
      ? [report({ kind: 'step', stage: 'operand' }, parkAt(exchange)!, wordsOf(bitsOf(operand)))]
      : [];
  };
  for (const block of blocks)
    block.statements = [
      ...block.statements.flatMap((statement) => [...before(statement), statement]),
      ...before(block.exit),
    ];
}

/** `own` are the kernel's registers, as against those that only watch its loops. */
function reportStops(blocks: Block[], own: Set<Register>): void {
  const statements = blocks.flatMap((block) => block.statements);
  const stopping = blocks.filter((block) => parkAt(block) || meets(block));
  const comparable = stopping.length * statements.length <= MOST_WORK;
  const transparent = comparable && !statements.some(isOpaque);
  const { liveIn } = liveness(blocks);
  const lasting = lastingValues(blocks);
  for (const { exit } of blocks.filter(meets)) forEachRegister(exit.args[0], (used) => own.add(used));

  const reports = stopping.map((block, index) => {
    const { args, targets, stop } = block.exit as Block['exit'] & { kind: 'stop' };
    const future = comparable ? [...flood(targets, ({ exit }) => exit.targets)] : [];
    const held = [...liveIn.get(targets[0])!].filter((each) => own.has(each) && !lasting.has(each));
    const offered = block.statements.flatMap(({ kind, args }) =>
      kind === 'store' && args[0] === INPUT.record ? [args[1]] : [],
    );
    const state = [int(index), ...args, ...held, ...offered, ...identityIn(future, lasting)];
    const effect = parkAt(block) ? args.slice(3) : [];
    const details = { kind: 'step', stage: 'stop', stop, transparent, meets: future.some(meets) } as const;
    return report(details, stop, [...halves(state), ...halves(effect)]);
  });
  stopping.forEach((block, index) => {
    block.statements.push(reports[index]);
    block.exit.args.length = 1;
  });
}

function halves(values: Expr[]): Expr[] {
  return wordsOf(values.reduce(mix, freshHash()));
}

/** It reaches memory unreported, or orders it in a way that depends on which sub-group or group a work-item is in. */
function isOpaque(statement: Statement): boolean {
  const { args } = statement;
  if (statement.kind === 'reach') return statement.site.region.kind !== 'private';
  if (statement.kind === 'locate')
    return isAtomic(statement.site) && !coversAll(args[2], statement.site.region.kind);
  if (calls(statement, 'fence')) return [null, ENUMERATORS.memory_scope_sub_group].includes(known(args[3]));
  return calls(statement, 'enqueue') || calls(statement, 'event');
}

/** All that these blocks can learn of which work-item runs them: `get_local_id(0) == 0` tells less than the id does. */
function identityIn(blocks: Block[], lasting: Map<Register, Expr>): Expr[] {
  const found = new Map<string, Expr>();
  const collect = (expr: Expr): void => {
    if (expr.lifetime === LIFETIME.constant || expr.kind === 'register' || expr.kind === 'object') return;
    if (expr.lifetime <= LIFETIME.item) found.set(keyOf(expr), expr);
    else if ('args' in expr) expr.args.forEach(collect);
  };
  for (const { statements, exit } of blocks) {
    if (
      exit.kind === 'stop' &&
      'subGroup' in exit.stop &&
      (exit.stop.subGroup || exit.stop.kind !== 'barrier')
    )
      collect(LINEAR_LOCAL_ID);
    for (const user of [...statements, exit]) {
      if ('results' in user && lasting.has(user.results[0])) continue;
      // What private memory holds is not part of the hash.
      if ('site' in user && ['private', 'mixed'].includes(user.site.region.kind)) collect(GLOBAL_ID);
      for (const arg of user.args) collect(substitute(arg, (used) => lasting.get(used)));
    }
  }
  return [...found.values()];
}

/** A write to private memory matters only in that it makes a retry differ from the try before. */
function reportAccesses(blocks: Block[], mayBeStale: boolean): void {
  for (const block of blocks) {
    block.statements = block.statements.flatMap((statement) => {
      if (statement.kind === 'service' && ['atomic', 'fence'].includes(statement.service.kind))
        return [
          statement,
          report({ kind: 'step', stage: 'done' }, statement.service, statement.args.slice(1)),
        ];
      if (statement.kind !== 'locate') return [statement];
      const { site, results } = statement;
      const { kind, written } = site.region;
      const matters = kind === 'private' ? mayBeStale && site.kind === 'write' : written || isAtomic(site);
      if (!matters) return [statement];
      return [statement, report({ kind: 'step', stage: 'access', access: site }, site, [results[0]])];
    });
  }
}
