import TinyQueue from 'tinyqueue';

interface Timer {
  time: number;
  /** Breaks ties, so that timers of one moment fire in the order they were set. */
  sequence: number;
  fire: (subject: never) => void;
  subject: unknown;
}

const byTime = (a: Timer, b: Timer): number => a.time - b.time || a.sequence - b.sequence;

/** Simulated time in integer nanoseconds, and what is due to happen in it. */
export class Clock {
  now = 0;
  /** Infinity when nothing is due. */
  nextTime = Infinity;
  /** The first is kept apart from the rest, since it is mostly alone. */
  private next: Timer | undefined = undefined;
  private readonly later = new TinyQueue<Timer>([], byTime);
  private sequence = 0;

  /** `subject` is handed to `fire`, so that one function serves every command. */
  after<Subject>(delay: number, fire: (subject: Subject) => void, subject?: Subject): void {
    const timer = { time: this.now + delay, sequence: this.sequence++, fire, subject };
    if (timer.time >= this.nextTime) return this.later.push(timer);
    if (this.next) this.later.push(this.next);
    this.next = timer;
    this.nextTime = timer.time;
  }

  /** Lets time pass, firing what falls due. */
  elapse(duration: number): void {
    const end = this.now + duration;
    while (this.nextTime <= end) this.fireNext();
    this.now = end;
  }

  fireNext(): void {
    const { time, fire, subject } = this.next!;
    this.next = this.later.pop();
    this.nextTime = this.next ? this.next.time : Infinity;
    this.now = time;
    fire(subject as never);
  }
}
