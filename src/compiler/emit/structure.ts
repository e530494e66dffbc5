// Turns any graph of blocks into WebAssembly's nested blocks and loops.
//
// The strongly connected components of the graph are laid out in order, and each that has a cycle becomes a loop,
// whose inside is laid out in the same way once the jumps to its header are taken away. A loop may be entered
// elsewhere than at its header, by a `goto` or by a work-item that resumes. Such a jump names its target in a
// register, which the top of the loop reads.

import { flood, predecessorsIn, reversePostorder } from '../lower/flow.ts';
import { type Block, type Expr, register } from '../lower/ir.ts';
import { apply, int, ZERO } from '../lower/operations.ts';
import type { Code, Label } from './code.ts';
import { OP } from './wasm.ts';

interface Component {
  header: Block;
  members: Set<Block>;
  /** The members other than the header that are reached from outside. */
  sideEntries: Block[];
  cyclic: boolean;
}

interface Route {
  label: Label;
  direct: boolean;
}

export class Structure {
  private readonly routes = new Map<Block, Route>();
  private readonly numbers: Map<Block, number>;
  private readonly heading = register('i32');

  /** `emitBlock` ends each block with a branch. Loops keep their headers if `natural` ranks those first. */
  constructor(
    private readonly code: Code,
    natural: readonly Block[],
    private readonly emitBlock: (block: Block) => void,
  ) {
    this.numbers = new Map(natural.map((block, i) => [block, i + 1]));
  }

  emit(entry: Block): void {
    this.region(
      [entry],
      () => true,
      () => this.jump(entry),
    );
  }

  jump(target: Block): void {
    const { label, direct } = this.routes.get(target)!;
    if (!direct) this.code.set(this.heading, int(this.numbers.get(target)!));
    this.code.branch(label);
  }

  jumpIf(condition: Expr, target: Block, seldom = false): void {
    const { label, direct } = this.routes.get(target)!;
    if (direct) this.code.branchIf(condition, label, seldom);
    else this.code.when(condition, () => this.jump(target), seldom);
  }

  /** The last target is the default. */
  jumpTable(index: Expr, targets: Block[]): void {
    const distinct = [...new Set(targets)];
    const labels = new Map(distinct.map((target) => [target, this.code.open(OP.block)]));
    this.code.branchTable(
      index,
      targets.map((target) => labels.get(target)!),
    );
    for (const target of distinct.reverse()) {
      this.code.close();
      this.jump(target);
    }
  }

  /** Lays out what `entries` reach among the blocks that are `inside`. `start` jumps to one of the entries. */
  private region(entries: Block[], inside: (block: Block) => boolean, start: () => void): void {
    const components = this.componentsOf(entries, inside);
    for (const { header, sideEntries } of components.toReversed()) {
      const label = this.code.open(OP.block);
      this.routes.set(header, { label, direct: true });
      for (const entry of sideEntries) this.routes.set(entry, { label, direct: false });
    }
    start();
    for (const component of components) {
      this.code.close();
      if (component.cyclic) this.loop(component);
      else this.emitBlock(component.header);
    }
  }

  private loop({ header, members, sideEntries }: Component): void {
    const { code, heading } = this;
    code.loop((label) => {
      this.routes.set(header, { label, direct: true });
      const inside = (block: Block): boolean => block !== header && members.has(block);
      const start = (): void => {
        if (sideEntries.length) code.when(heading, () => this.dispatch(sideEntries), true);
        this.emitBlock(header);
      };
      this.region([...header.exit.targets.filter(inside), ...sideEntries], inside, start);
    });
  }

  private dispatch(entries: Block[]): void {
    this.code.variable(this.heading, (wanted) => {
      this.code.set(this.heading, ZERO);
      for (const entry of entries) this.jumpIf(apply('eq', wanted, this.numbers.get(entry)!), entry);
    });
  }

  /** Kosaraju's algorithm, which finds them in topological order. */
  private componentsOf(entries: Block[], inside: (block: Block) => boolean): Component[] {
    const next = (block: Block): Block[] => block.exit.targets.filter(inside);
    const order = reversePostorder(entries, next);
    const predecessors = predecessorsIn(order, next);
    const outer = new Set(entries);
    const placed = new Set<Block>();
    return order.flatMap((first) => {
      if (placed.has(first)) return [];
      const members = flood([first], (block) => predecessors.get(block)!.filter((from) => !placed.has(from)));
      let header = first;
      for (const member of members) {
        placed.add(member);
        if (this.numbers.get(member)! < this.numbers.get(header)!) header = member;
      }
      const isEntry = (block: Block): boolean =>
        outer.has(block) || predecessors.get(block)!.some((from) => !members.has(from));
      const sideEntries = [...members].filter((member) => member !== header && isEntry(member));
      return [{ header, members, sideEntries, cyclic: members.size > 1 || next(first).includes(first) }];
    });
  }
}
