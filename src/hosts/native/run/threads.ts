// The main thread and its callbacks: how a callback is entered, how the host passes time and waits, and its atomics,
// mutexes, condition variables and semaphores.
//
// All share one stack, so a callback runs to its end before the main thread goes on.

import type { HostSynchronization } from '../../../runtime/host.ts';
import { LimitExceeded, LIMITS } from '../../../spec/limits.ts';
import { formatCount } from '../../../trace/query/units.ts';
import { ACCESS_KINDS, type ReplacedFunction } from '../abi.ts';
import type { NativeMemory } from './memory.ts';
import type { Process } from './process.ts';
import type { Watcher } from './watcher.ts';

const STEP_NANOSECONDS = 1;
const CLOCK_READ_NANOSECONDS = 20;
/** 2025-01-01T00:00:00Z, the moment at which every run starts. */
export const EPOCH_NANOSECONDS = 1_735_689_600n * 10n ** 9n;

/** WASI's numbers. */
const EBUSY = 10;
const ETIMEDOUT = 73;
const RECURSIVE_MUTEX = 1;
const READERS = 4;

interface Thread {
  /** Relaxed atomics order nothing by themselves, but do together with a fence. */
  afterReleaseFence: boolean;
  relaxedReads: Set<number>;
  /** The library function that it is calling only counts. */
  counting?: 'up' | 'down';
}

const newThread = (): Thread => ({ afterReleaseFence: false, relaxedReads: new Set() });

export class Threads {
  private current = newThread();
  private callbacksRun = 0;
  private steps = 0;
  private lastSpin = -1;
  private readonly fuel: number;
  private readonly mutexes = new Map<number, { owner: Thread; depth: number }>();
  private readonly signals = new Map<number, number>();

  constructor(
    private readonly process: Process,
    private readonly watcher: Watcher,
    private readonly memory: NativeMemory,
  ) {
    this.fuel = process.addressOf('__sp_fuel');
  }

  heldMutexes(): { address: number; recursive: boolean }[] {
    return [...this.mutexes.keys()].map((address) => ({ address, recursive: this.isRecursive(address) }));
  }

  runCallback(pointer: number, args: number[]): void {
    const { process, watcher } = this;
    const table = process.exports.__indirect_function_table;
    const callback =
      pointer < table.length ? (table.get(pointer) as ((...args: number[]) => void) | null) : null;
    if (!callback) throw process.crash('a callback is no function');
    const interrupted = { thread: this.current, mark: process.currentMark, stack: watcher.callbackStack };
    watcher.flush();
    this.current = newThread();
    watcher.callbackStack = process.exports.stack_pointer();
    callback(...args);
    this.settle();
    this.callbacksRun++;
    this.current = interrupted.thread;
    watcher.callbackStack = interrupted.stack;
    process.currentMark = interrupted.mark;
  }

  /** Tells the platform what the host has touched and how long it has computed since it last heard from it. */
  settle(mark = this.process.currentMark, nanoseconds = 0): void {
    const { process } = this;
    this.watcher.flush();
    const steps = process.word(this.fuel);
    if (steps === 0 && nanoseconds === 0) return;
    process.setWord(this.fuel, 0);
    if ((this.steps += steps) > LIMITS.nativeSteps) {
      const { file, line } = process.locate(mark);
      const limit = formatCount(LIMITS.nativeSteps);
      throw new LimitExceeded(
        `The host passed the limit of ${limit} loop steps at ${file}:${line}. It may never end.`,
        { file, line },
      );
    }
    process.platform.compute(steps * STEP_NANOSECONDS + nanoseconds, process.site(mark));
  }

  now(): number {
    this.settle(undefined, CLOCK_READ_NANOSECONDS);
    return this.process.platform.now();
  }

  sleep(nanoseconds: number): void {
    this.settle();
    this.process.platform.sleep(Math.max(nanoseconds, 0), this.process.site());
  }

  /** A loop that changes nothing goes round again. If nothing else has changed since the last round, it is stuck. */
  spin(mark: number): void {
    this.process.platform.goRound();
    if (this.lastSpin === this.changes()) this.waitForChange(mark);
    else this.lastSpin = this.changes();
  }

  synchronize(address: number, size: number, kindCode: number, mark: number): void {
    const { counting } = this.current;
    this.current.counting = undefined;
    const given = ACCESS_KINDS[kindCode];
    const kind = counting && (given === 'acq-rel' || given === 'release') ? counting : given;
    const reads = kind === 'acquire' || kind.endsWith('read');
    this.watcher.accessIfTransferred(address, size, ACCESS_KINDS.indexOf(reads ? 'read' : 'write'), mark);
    if (!this.watcher.sharing || this.watcher.isCallbacksOwn(address)) return;
    if (kind === 'relaxed-read' || kind === 'relaxed-write') {
      this.current.relaxedReads.add(address);
      this.report(!reads && this.current.afterReleaseFence ? 'release' : 'relaxed', address, mark);
    } else this.report(kind as HostSynchronization, address, mark);
  }

  /** `up` and `down` are no fence: they describe the next atomic. */
  fence(kindCode: number): void {
    const kind = ACCESS_KINDS[kindCode];
    if (kind === 'up' || kind === 'down')
      return void (this.current.counting = this.watcher.sharing ? kind : undefined);
    if (kind !== 'acquire') this.current.afterReleaseFence = true;
    if (kind === 'release') return;
    for (const address of this.current.relaxedReads) this.report('acquire', address);
    this.current.relaxedReads.clear();
  }

  /** libc's own versions assume that there is only one thread. */
  functions(): Record<Exclude<ReplacedFunction, 'abort'>, (...args: number[]) => number> {
    const { process } = this;
    const refuse = (): never => {
      throw process.crash('Threads are not supported: a host has its main thread and OpenCL callbacks only');
    };
    const signal = (condition: number): number => {
      this.report('signal', condition);
      this.signals.set(condition, (this.signals.get(condition) ?? 0) + 1);
      return 0;
    };
    return {
      pthread_create: refuse,
      thrd_create: refuse,
      pthread_mutex_lock: (mutex) => this.lock(mutex),
      pthread_mutex_trylock: (mutex) => (this.tryLock(mutex) ? 0 : EBUSY),
      pthread_mutex_unlock: (mutex) => this.unlock(mutex),
      pthread_spin_lock: (lock) => this.lock(lock),
      pthread_spin_unlock: (lock) => this.unlock(lock),
      // Readers release a second word, which only writers acquire, so that they order nothing among themselves.
      pthread_rwlock_rdlock: (lock) => {
        if (this.mutexes.has(lock)) this.lock(lock);
        this.report('lock', lock);
        this.mutexes.set(lock + READERS, {
          owner: this.current,
          depth: (this.mutexes.get(lock + READERS)?.depth ?? 0) + 1,
        });
        this.report('wait', lock + READERS);
        return 0;
      },
      pthread_rwlock_wrlock: (lock) => {
        this.lock(lock);
        if (this.mutexes.has(lock + READERS)) this.lock(lock + READERS);
        this.report('lock', lock + READERS);
        return 0;
      },
      pthread_rwlock_unlock: (lock) => this.unlock(this.mutexes.has(lock) ? lock : lock + READERS),
      pthread_cond_signal: signal,
      pthread_cond_broadcast: signal,
      pthread_cond_wait: (condition, mutex) => this.waitForSignal(condition, mutex, Infinity),
      pthread_cond_timedwait: (condition, mutex, time) => {
        process.require(time, 12);
        const seconds = process.view.getBigInt64(time, true);
        const deadline = Number(seconds * 10n ** 9n - EPOCH_NANOSECONDS) + process.word(time + 8);
        return this.waitForSignal(condition, mutex, deadline);
      },
      sem_post: (semaphore) => {
        this.report('release', semaphore);
        process.setWord(semaphore, process.word(semaphore) + 1);
        return 0;
      },
      sem_trywait: (semaphore) => (this.tryTake(semaphore) ? 0 : -1),
      sem_wait: (semaphore) => {
        while (!this.tryTake(semaphore)) this.waitForChange();
        return 0;
      },
    };
  }

  private changes(): number {
    return this.callbacksRun + this.memory.writes;
  }

  private waitForChange(mark = this.process.currentMark): void {
    const before = this.changes();
    this.settle(mark);
    if (this.changes() === before) this.process.platform.spin(this.process.site(mark));
  }

  private report(operation: HostSynchronization, address: number, mark = this.process.currentMark): void {
    this.process.require(address, 1, mark);
    if (!this.watcher.sharing || this.watcher.isCallbacksOwn(address)) return;
    this.watcher.flush();
    this.process.platform.synchronize(operation, address, this.process.site(mark));
  }

  private isRecursive(mutex: number): boolean {
    return (this.process.word(mutex) & 3) === RECURSIVE_MUTEX;
  }

  private tryLock(mutex: number, operation: HostSynchronization = 'try-lock'): boolean {
    this.report(operation, mutex);
    const held = this.mutexes.get(mutex);
    if (!held) this.mutexes.set(mutex, { owner: this.current, depth: 1 });
    else if (held.owner === this.current && this.isRecursive(mutex)) held.depth++;
    else return false;
    return true;
  }

  private lock(mutex: number): number {
    if (this.tryLock(mutex, 'lock')) return 0;
    throw this.process.crash(
      this.mutexes.get(mutex)!.owner === this.current
        ? 'the program locked a mutex that it already held, and would wait forever'
        : 'the program needs a mutex that another thread holds while it waits',
    );
  }

  private unlock(mutex: number): number {
    this.report('release', mutex);
    const held = this.mutexes.get(mutex);
    if (held && --held.depth === 0) this.mutexes.delete(mutex);
    return 0;
  }

  private waitForSignal(condition: number, mutex: number, deadline: number): number {
    this.report('wait', condition);
    const seen = this.signals.get(condition);
    const isSignalled = (): boolean => this.signals.get(condition) !== seen;
    this.unlock(mutex);
    if (deadline === Infinity) while (!isSignalled()) this.waitForChange();
    // A sleep cannot be cut short, so it is taken in growing slices.
    for (let slice = 1000; !isSignalled() && this.now() < deadline; slice = Math.ceil(slice * 1.25)) {
      this.sleep(Math.min(slice, deadline - this.now()));
    }
    const status = isSignalled() ? 0 : ETIMEDOUT;
    // What follows needs the signal, but not the rest of the signaller's turn.
    if (status === 0) this.report('wait', condition);
    this.lock(mutex);
    return status;
  }

  private tryTake(semaphore: number): boolean {
    this.report('acquire', semaphore);
    const count = this.process.word(semaphore);
    if (count > 0) this.process.setWord(semaphore, count - 1);
    return count > 0;
  }
}
