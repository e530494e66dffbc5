// Questions about a function's graph of blocks: order, loops, and which registers are live.

import { addTo } from '../../trace/multimap.ts';
import { type Block, type Expr, forEachRegister, type Register } from './ir.ts';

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
  for (const [block, registers] of sets.flatMap((each) => [...each])) {
    for (const register of registers) addTo(blocks, register, block);
  }
  return blocks;
}

export interface Liveness {
  /** The registers that each block may read before setting them, itself or later on. */
  liveIn: Map<Block, Set<Register>>;
  written: Map<Block, Set<Register>>;
}

export function liveness(
  blocks: readonly Block[],
  next = successors,
  exitArgs = (block: Block): readonly Expr[] => block.exit.args,
): Liveness {
  const predecessors = predecessorsIn(blocks, next);
  const liveIn = new Map<Block, Set<Register>>();
  const written = new Map<Block, Set<Register>>();
  const work: [Block, Register][] = [];
  for (const block of blocks) {
    const [live, set] = [new Set<Register>(), new Set<Register>()];
    const read = (register: Register): void => {
      if (!set.has(register) && !live.has(register)) work.push([block, register]);
      if (!set.has(register)) live.add(register);
    };
    for (const { args, results } of block.statements) {
      for (const arg of args) forEachRegister(arg, read);
      for (const result of results) set.add(result);
    }
    for (const arg of exitArgs(block)) forEachRegister(arg, read);
    liveIn.set(block, live);
    written.set(block, set);
  }
  for (let item = work.pop(); item; item = work.pop()) {
    const [block, register] = item;
    for (const from of predecessors.get(block)!) {
      const live = liveIn.get(from)!;
      if (live.has(register) || written.get(from)!.has(register)) continue;
      live.add(register);
      work.push([from, register]);
    }
  }
  return { liveIn, written };
}
