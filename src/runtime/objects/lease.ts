export interface Holdable {
  hold(): void;
  letGo(): void;
}

/** What a command keeps alive until it is over (LIFE-1). Commands that use the same objects share one. */
export class Lease {
  constructor(
    private readonly queue: Holdable,
    private readonly objects: readonly Holdable[],
  ) {}

  covers(queue: Holdable, objects: readonly Holdable[]): boolean {
    if (queue !== this.queue || objects.length !== this.objects.length) return false;
    for (let i = 0; i < objects.length; i++) if (objects[i] !== this.objects[i]) return false;
    return true;
  }

  take(): void {
    this.queue.hold();
    for (const object of this.objects) object.hold();
  }

  readonly giveBack = (): void => {
    for (const object of this.objects) object.letGo();
    this.queue.letGo();
  };
}
