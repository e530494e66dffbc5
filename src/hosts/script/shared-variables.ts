// Tells the platform which variables a script's running thread has used: see build/shared-state.ts.

import type { Platform } from '../../runtime/host.ts';
import type { Bundle } from './build/bundle.ts';
import { OBJECTS } from './build/shared-use.ts';
import type { QuickJS } from './quickjs.ts';

export class SharedVariables {
  /** Where the guest counts its evaluations. */
  pointer = 0;

  constructor(
    private readonly vm: QuickJS,
    private readonly sharing: Bundle['sharing'],
    private readonly platform: Platform,
  ) {}

  /** Before each request at which another thread may run. An expression that is under way counts on both sides. */
  report(): void {
    const { sharing, platform } = this;
    if (!sharing) return platform.share(OBJECTS, 'write', 0);
    const evaluations = this.evaluations();
    sharing.forEach((uses, expression) => {
      const times = Math.min(2, evaluations[2 * expression] + evaluations[2 * expression + 1]);
      evaluations[2 * expression + 1] = 0;
      for (let i = 0; i < times; i++)
        for (const { what, usage } of uses) platform.share(what, usage, expression);
    });
  }

  asThread(callback: () => void): void {
    const interrupted = this.evaluations().slice();
    this.evaluations().fill(0);
    callback();
    this.report();
    this.evaluations().set(interrupted);
  }

  /** Valid until the guest runs again. */
  private evaluations(): Int32Array {
    return new Int32Array(this.vm.bytes.buffer, this.pointer, 2 * (this.sharing?.length ?? 0));
  }
}
