// Finds the choices that decide whether a work-item reaches a block.
//
// Once all the outcomes of a choice have met again, it decides nothing more. Every loop is taken to end.

import { addTo } from '../../trace/multimap.ts';
import { type Loop, loopsIn, predecessorsIn } from './flow.ts';
import type { Block } from './ir.ts';

/** A work-item has come this way if it has taken any of the turns. */
export type Path = readonly Turn[];

export type Choice = { after: Path; outcomes: number } & (
  | { kind: 'start' }
  | { kind: 'branch'; block: Block }
  /** Whether another round of the loop begins, and by which edge it is left. */
  | { kind: 'round' | 'leave'; loop: NestedLoop }
);

export interface Turn {
  choice: Choice;
  outcome: number;
}

export interface NestedLoop extends Loop {
  /** For each edge that leaves it, the block that it leaves. */
  exits: Block[];
}

export interface Paths {
  to: Map<Block, Path>;
  /** The edges into each block, but for those that repeat a loop. */
  arrivals: Map<Block, { from: Block; path: Path }[]>;
  /** The loops round each block, the outermost first. */
  loopsAt: Map<Block, NestedLoop[]>;
}

/** `blocks` are in reverse postorder. Null if a `goto` enters a loop from the side. */
export function pathsIn(blocks: Block[]): Paths | null {
  const loopsAt = nestLoops(blocks);
  if (!loopsAt) return null;
  const paths: Paths = { to: new Map(), arrivals: new Map(), loopsAt };
  const leaving = new Map<NestedLoop, Turn[]>();
  const turnsOf = (choice: Choice): Turn[] =>
    Array.from({ length: choice.outcomes }, (_, outcome) => ({ choice, outcome }));
  for (const block of blocks) {
    const arrivals = paths.arrivals.get(block);
    const loops = loopsAt.get(block)!;
    let path: Path = arrivals
      ? join(arrivals.flatMap((arrival) => arrival.path))
      : turnsOf({ kind: 'start', after: [], outcomes: 1 });
    const loop = loops.at(-1);
    if (loop?.header === block) {
      leaving.set(loop, turnsOf({ kind: 'leave', loop, after: path, outcomes: loop.exits.length }));
      path = [{ choice: { kind: 'round', loop, after: path, outcomes: 2 }, outcome: 0 }];
    }
    paths.to.set(block, path);
    const { targets } = block.exit;
    const turns = turnsOf({ kind: 'branch', block, after: path, outcomes: targets.length });
    targets.forEach((target, i) => {
      if (loops.some(({ header }) => header === target)) return;
      const left = loops.find(({ body }) => !body.has(target));
      const taken = left ? join([leaving.get(left)!.pop()!]) : targets.length > 1 ? [turns[i]] : path;
      addTo(paths.arrivals, target, { from: block, path: taken });
    });
  }
  return paths;
}

function nestLoops(blocks: Block[]): Paths['loopsAt'] | null {
  const predecessors = predecessorsIn(blocks);
  const loopsAt = new Map(blocks.map((block): [Block, NestedLoop[]] => [block, []]));
  for (const loop of loopsIn(blocks)) {
    const nested: NestedLoop = { ...loop, exits: [] };
    for (const block of loop.body) {
      if (block !== loop.header && predecessors.get(block)!.some((from) => !loop.body.has(from))) return null;
      for (const target of block.exit.targets) if (!loop.body.has(target)) nested.exits.push(block);
      loopsAt.get(block)!.push(nested);
    }
  }
  return loopsAt;
}

function join(turns: Path): Path {
  const byChoice = new Map<Choice, Turn[]>();
  for (const turn of turns) addTo(byChoice, turn.choice, turn);
  const settled = [...byChoice].filter(([{ kind, outcomes }, taken]) => {
    return kind !== 'start' && taken.length === outcomes;
  });
  if (!settled.length) return turns;
  for (const [choice] of settled) byChoice.delete(choice);
  return join([...[...byChoice.values()].flat(), ...settled.flatMap(([choice]) => choice.after)]);
}
