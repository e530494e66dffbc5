// What every OpenCL object has: a handle, a name, and two counts.
//
// `references` are the program's. `holds` are the runtime's: a pending command, a sub-buffer, a kernel of a program.
// The handle dies with the last reference, but the object only when both are gone (LIFE-1).

import type { HandleType } from '../../spec/api/types.ts';
import type { Location } from '../../trace/location.ts';
import type { Command, Queue, TracedObject } from '../command.ts';
import type { Runtime } from '../runtime.ts';

export abstract class ClObject {
  abstract get type(): HandleType;
  /** What a message calls this kind of object. */
  abstract get noun(): string;
  abstract get name(): string;

  handle = 0;
  references = 1;
  holds = 0;
  /** While positive, the handle works without a reference: the runtime gave it to a callback or a query. */
  loans = 0;
  releasedAt: Location | undefined = undefined;
  readonly createdAt: Location;

  constructor(protected readonly runtime: Runtime) {
    this.createdAt = runtime.location;
  }

  abstract rename(name: string): void;

  get deleted(): boolean {
    return this.references === 0 && this.holds === 0;
  }

  /** Its kind and name, for a message. */
  toString(): string {
    return this.name.startsWith(`${this.noun} `) ? this.name : `${this.noun} '${this.name}'`;
  }

  hold(): void {
    this.holds++;
  }

  letGo(): void {
    this.holds--;
    if (this.deleted) this.delete();
  }

  release(): void {
    if (--this.references > 0) return;
    this.releasedAt = this.runtime.location;
    this.released();
    if (this.deleted) this.delete();
  }

  /** The handle as a query's answer, which the program may use for as long as the object lasts. */
  lend(): number {
    if (this.references === 0) this.loans++;
    return this.handle;
  }

  protected released(): void {}

  protected delete(): void {}
}

/** An object with a row in the trace, kept alive by the one that it was made from. */
export abstract class TracedClObject extends ClObject {
  readonly traced: TracedObject;

  private destructors: (() => void)[] = [];
  /** What its destructors come after: a call, and the rows of the commands that used it (LIFE-3). */
  private lastCall = 0;
  private users: number[] = [];
  private lastQueue: Queue | undefined = undefined;

  constructor(
    runtime: Runtime,
    name: string,
    private readonly owner: TracedClObject | undefined,
  ) {
    super(runtime);
    this.traced = runtime.createObject(name);
    owner?.hold();
  }

  get name(): string {
    return this.traced.name;
  }

  rename(name: string): void {
    this.traced.rename(name);
  }

  addDestructor(destructor: () => void): void {
    this.destructors.push(destructor);
    this.runtime.waiting.callbacks.watch();
  }

  usedBy({ row, queue }: Command): void {
    const { users } = this;
    if (this.lastQueue === queue && !queue!.options.outOfOrder) users[users.length - 1] = row;
    else users.push(row);
    this.lastQueue = queue;
  }

  /** For an object that held this one, and whose last reference went in `call`. */
  letGoAfter(call: number): void {
    this.lastCall = Math.max(this.lastCall, call);
    this.letGo();
  }

  override release(): void {
    this.lastCall = this.runtime.call;
    super.release();
  }

  protected override delete(): void {
    const { owner, lastCall, users } = this;
    const newestFirst = this.destructors.toReversed();
    // One thread runs them all, since their order is promised (LIFE-3).
    if (newestFirst.length > 0)
      this.runtime.runCallback(lastCall, () => newestFirst.forEach((destructor) => destructor()), users);
    this.users = [];
    this.lastQueue = undefined;
    owner?.letGoAfter(lastCall);
  }
}
