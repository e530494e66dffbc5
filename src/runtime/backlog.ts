/** A first-in, first-out list whose every step is constant time, which Array's `shift` is not once it is long. */
export class Backlog<T> {
  first: T | undefined = undefined;
  /** What follows the first: `front` from its end, and then `back`. */
  private front: T[] = [];
  private back: T[] = [];

  push(item: T): void {
    if (this.first === undefined) this.first = item;
    else this.back.push(item);
  }

  unshift(item: T): void {
    if (this.first !== undefined) this.front.push(this.first);
    this.first = item;
  }

  shift(): T | undefined {
    const { first, front } = this;
    if (front.length === 0 && this.back.length > 0) {
      this.front = this.back.reverse();
      this.back = front;
    }
    this.first = this.front.pop();
    return first;
  }
}
