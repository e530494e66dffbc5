import { State, type Command } from '../command.ts';

/** Holds a kernel's work-groups back until each is chosen, or the kernel is let finish (OPEN-16). */
export class GroupGate {
  readonly chosen = new Set<number>();
  private readonly waiting: number[] = [];
  private first = 0;

  constructor(
    private readonly command: Command,
    readonly groups: number,
  ) {}

  mayChoose(group: number): boolean {
    return (
      this.command.limit < State.complete && group >= 0 && group < this.groups && !this.chosen.has(group)
    );
  }

  choose(group: number): void {
    this.chosen.add(group);
    this.waiting.push(group);
  }

  /** For a launch that has groups left to start. */
  next(): number | undefined {
    if (this.waiting.length > 0 || this.command.limit < State.complete) return this.waiting.shift();
    while (this.chosen.has(this.first)) this.first++;
    return this.first++;
  }
}
