// Finds accesses to a private variable whose function has returned, where the pointer can lead to nothing else.

import type { AccessSite, MemoryObject } from '../kernel.ts';
import type { Block, Statement } from './ir.ts';
import { ONE } from './operations.ts';

export class Lifetimes {
  /** Each object of a call that has returned, with how many had ended before it. */
  private readonly ended = new Map<MemoryObject, number>();
  /** How many had ended when each access was lowered. */
  private readonly unjudged = new Map<AccessSite, number>();

  end(object: MemoryObject): void {
    this.ended.set(object, this.ended.size);
  }

  noteAccess(site: AccessSite): void {
    if (this.ended.size) this.unjudged.set(site, this.ended.size);
  }

  /** To be run whenever simplifying may have shown where more pointers lead. */
  reportDangling(blocks: Block[]): void {
    if (!this.unjudged.size) return;
    for (const block of blocks) block.statements = block.statements.flatMap((each) => this.judge(each));
  }

  private judge(statement: Statement): Statement[] {
    const [view] = statement.args;
    if (statement.kind !== 'locate' || view.kind !== 'object') return [statement];
    const { site } = statement;
    const isLate = (this.ended.get(view.object) ?? Infinity) < (this.unjudged.get(site) ?? 0);
    if (!isLate) return [statement];
    this.unjudged.delete(site);
    const { kind: access, location } = site;
    const service = { kind: 'dangling', name: view.object.name, access, location } as const;
    return [{ kind: 'service', service, args: [ONE], results: [] }, statement];
  }
}
