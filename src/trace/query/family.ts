// A kernel's descendants as a tree, with the many children of one line as one branch.

import { groups } from 'd3-array';
import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';

export interface Branch {
  depth: number;
  /** Commands of one line and generation. */
  rows: number[];
  /** How many of their own enqueues were refused. */
  refused: number;
}

/** Up to this many children of one line are listed one by one. */
const LISTED = 4;

export function rootOf({ commands }: Trace, command: number): number {
  let root = command;
  while (commands.parent[root] !== NONE) root = commands.parent[root];
  return root;
}

/** Depth first, from the root. Siblings are parted only while the tree has no more than `most` branches. */
export function familyOf(trace: Trace, root: number, most: number): Branch[] {
  const { parent, queue, site, refused, length } = trace.commands;
  const children = new Map<number, number[]>([[root, []]]);
  for (let row = root + 1; row < length; row++) {
    const siblings = children.get(parent[row]);
    if (!siblings || queue[row] === NONE) continue;
    siblings.push(row);
    children.set(row, []);
  }
  const grow = (listed: number): Branch[] => {
    const branches: Branch[] = [];
    const stack = [{ depth: 0, rows: [root] }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { depth, rows } = next;
      branches.push({ ...next, refused: rows.reduce((total, row) => total + Math.max(0, refused[row]), 0) });
      const lines = groups(
        rows.flatMap((row) => children.get(row)!),
        (row) => site[row],
      );
      const parts = lines.flatMap(([, all]) => (all.length > listed ? [all] : all.map((row) => [row])));
      for (const part of parts.reverse()) stack.push({ depth: depth + 1, rows: part });
    }
    return branches;
  };
  const parted = grow(LISTED);
  return parted.length <= most ? parted : grow(0);
}
