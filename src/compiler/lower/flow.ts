// Questions about a function's graph of blocks: order, loops, and which registers are live.

import { addTo } from '../../trace/multimap.ts';
import { type Block, type Expr, forEachRegisterIn, newMark, type Register } from './ir.ts';

const successors = (block: Block): readonly Block[] => block.exit.targets;

/** The blocks that `roots` reach, each before its successors except round a loop. */
export function reversePostorder(roots: readonly Block[], next = successors): Block[] {
  const order: Block[] = [];
  const seen = new Set<Block>();
  const path = [{ block: null as Block | null, pending: [...roots] }];
  while (path.length) {
    const { block, pending } = path.at(-1)!;
    const target = pending.pop();
    if (!target) {
      path.pop();
      if (block) order.push(block);
    } else if (!seen.has(target)) {
      seen.add(target);
      path.push({ block: target, pending: [...next(target)] });
    }
  }
  return order.reverse();
}

export function predecessorsIn(blocks: readonly Block[], next = successors): Map<Block, Block[]> {
  const predecessors = new Map(blocks.map((block): [Block, Block[]] => [block, []]));
  for (const block of blocks) for (const target of next(block)) predecessors.get(target)!.push(block);
  return predecessors;
}

/** The blocks found by following `next` from `starts`, which are included. */
export function flood(starts: Iterable<Block>, next: (block: Block) => readonly Block[]): Set<Block> {
  const found = new Set(starts);
  for (const block of found) for (const target of next(block)) found.add(target);
  return found;
}

export interface Loop {
  header: Block;
  /** The blocks that jump back to the header. */
  latches: Block[];
  body: Set<Block>;
}

/** `blocks` are in reverse postorder. Every cycle, even one made by `goto`, passes from a latch to its header. */
export function* loopsIn(blocks: readonly Block[]): Generator<Loop> {
  const position = new Map(blocks.map((block, i) => [block, i]));
  const predecessors = predecessorsIn(blocks);
  for (const [i, header] of blocks.entries()) {
    const later = (block: Block): Block[] =>
      predecessors.get(block)!.filter((from) => position.get(from)! >= i);
    const latches = [...new Set(later(header))];
    if (latches.length) yield { header, latches, body: flood([header], later) };
  }
}

/** The blocks whose set holds each register. */
export function blocksByRegister(...sets: Map<Block, Set<Register>>[]): Map<Register, Block[]> {
  const blocks = new Map<Register, Block[]>();
  for (const each of sets)
    each.forEach((registers, block) => registers.forEach((register) => addTo(blocks, register, block)));
  return blocks;
}

export interface Liveness {
  /** The registers that each block may read before setting them, itself or later on. */
  liveIn: Map<Block, Set<Register>>;
  /** Only those that some block reads before setting them. */
  written: Map<Block, Set<Register>>;
}

export function liveness(
  blocks: readonly Block[],
  next = successors,
  exitArgs = (block: Block): readonly Expr[] => block.exit.args,
): Liveness {
  const predecessors = predecessorsIn(blocks, next);
  const liveIn = new Map(blocks.map((block) => [block, readFirst(block, exitArgs(block))]));
  const readers = blocksByRegister(liveIn);
  const written = new Map(blocks.map((block) => [block, setAmong(block, readers)]));
  readers.forEach((work, register) => {
    while (work.length) {
      const before = predecessors.get(work.pop()!)!;
      for (let i = 0; i < before.length; i++) {
        const live = liveIn.get(before[i])!;
        if (live.has(register) || written.get(before[i])!.has(register)) continue;
        live.add(register);
        work.push(before[i]);
      }
    }
  });
  return { liveIn, written };
}

function readFirst({ statements }: Block, exitArgs: readonly Expr[]): Set<Register> {
  const live = new Set<Register>();
  const isSet = newMark();
  const read = (register: Register): unknown => register.mark === isSet || live.add(register);
  for (let i = 0; i < statements.length; i++) {
    const { args, results } = statements[i];
    forEachRegisterIn(args, read);
    for (let k = 0; k < results.length; k++) results[k].mark = isSet;
  }
  forEachRegisterIn(exitArgs, read);
  return live;
}

function setAmong({ statements }: Block, among: Map<Register, unknown>): Set<Register> {
  const set = new Set<Register>();
  for (let i = 0; i < statements.length; i++) {
    const { results } = statements[i];
    for (let k = 0; k < results.length; k++) if (among.has(results[k])) set.add(results[k]);
  }
  return set;
}
