/** A first-in, first-out list whose every step is constant time, which Array's `shift` is not once it is long. */
export class Backlog<T> {
  private front: T[] = [];
  private back: T[] = [];

  get first(): T | undefined {
    if (this.front.length === 0 && this.back.length > 0) {
      [this.front, this.back] = [this.back.reverse(), this.front];
    }
    return this.front.at(-1);
  }

  push(item: T): void {
    this.back.push(item);
  }

  unshift(item: T): void {
    this.front.push(item);
  }

  shift(): T | undefined {
    return this.first === undefined ? undefined : this.front.pop();
  }
}
