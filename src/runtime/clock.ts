interface Timer {
  time: number;
  /** Breaks ties, so that timers of one moment fire in the order they were set. */
  sequence: number;
  fire: () => void;
}

/** Simulated time in integer nanoseconds, and what is due to happen in it. */
export class Clock {
  now = 0;
  private readonly heap: Timer[] = [];
  private sequence = 0;

  /** Infinity when nothing is due. */
  get nextTime(): number {
    return this.heap.length > 0 ? this.heap[0].time : Infinity;
  }

  after(delay: number, fire: () => void): void {
    const { heap } = this;
    const timer = { time: this.now + delay, sequence: this.sequence++, fire };
    let hole = heap.length;
    while (hole > 0 && precedes(timer, heap[(hole - 1) >> 1])) {
      heap[hole] = heap[(hole - 1) >> 1];
      hole = (hole - 1) >> 1;
    }
    heap[hole] = timer;
  }

  /** Lets time pass, firing what falls due. */
  elapse(duration: number): void {
    const end = this.now + duration;
    while (this.nextTime <= end) this.fireNext();
    this.now = end;
  }

  fireNext(): void {
    const { heap } = this;
    const due = heap[0];
    const last = heap.pop()!;
    if (heap.length > 0) {
      let hole = 0;
      for (let child = 1; child < heap.length; child = 2 * hole + 1) {
        if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
        if (!precedes(heap[child], last)) break;
        heap[hole] = heap[child];
        hole = child;
      }
      heap[hole] = last;
    }
    this.now = due.time;
    due.fire();
  }
}

function precedes(a: Timer, b: Timer): boolean {
  return a.time < b.time || (a.time === b.time && a.sequence < b.sequence);
}
