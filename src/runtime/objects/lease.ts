export interface Holdable {
  hold(): void;
  letGo(): void;
}

/** What a command keeps alive until it is over (LIFE-1). */
export class Lease {
  /** `done` runs first when it is given back. */
  constructor(
    private readonly queue: Holdable,
    private readonly objects: readonly Holdable[],
    private readonly done: (() => void) | undefined,
  ) {
    queue.hold();
    for (let i = 0; i < objects.length; i++) objects[i].hold();
  }

  giveBack(): void {
    const { objects } = this;
    this.done?.();
    for (let i = 0; i < objects.length; i++) objects[i].letGo();
    this.queue.letGo();
  }
}
