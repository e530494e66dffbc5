import TinyQueue from 'tinyqueue';

interface Timer {
  time: number;
  /** Breaks ties, so that timers of one moment fire in the order they were set. */
  sequence: number;
  fire: () => void;
}

/** Simulated time in integer nanoseconds, and what is due to happen in it. */
export class Clock {
  now = 0;
  private readonly timers = new TinyQueue<Timer>([], (a, b) => a.time - b.time || a.sequence - b.sequence);
  private sequence = 0;

  /** Infinity when nothing is due. */
  get nextTime(): number {
    return this.timers.length > 0 ? this.timers.peek()!.time : Infinity;
  }

  after(delay: number, fire: () => void): void {
    this.timers.push({ time: this.now + delay, sequence: this.sequence++, fire });
  }

  /** Lets time pass, firing what falls due. */
  elapse(duration: number): void {
    const end = this.now + duration;
    while (this.nextTime <= end) this.fireNext();
    this.now = end;
  }

  fireNext(): void {
    const { time, fire } = this.timers.pop()!;
    this.now = time;
    fire();
  }
}
