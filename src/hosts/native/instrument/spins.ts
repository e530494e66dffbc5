// Finds loops that change nothing themselves, such as `while (!done) usleep(100);`. Only a callback or a transfer can
// end one, so the simulation may skip ahead to that, and knows that the program hangs if none is coming.

import { Frame, isTemporary, lifetimeMarker } from './frame.ts';
import type { Instruction, IrFunction } from './ir.ts';

/** Calls that pass time, or take and give back a lock, and leave no other trace. */
const WAITING = new RegExp(
  '^@(u?sleep$|nanosleep$|sched_yield$|thrd_(sleep|yield)$|pthread_mutex_(un)?lock$|llvm\\.(expect|assume|is\\.constant)|' +
    '_ZNSt3__2(11this_thread(9sleep_for|5yield)|(10lock_guard|11unique_lock|11scoped_lock|6chrono8duration)I.*?E[CD][12]|' +
    '5mutex(4lock|6unlock)))',
);

export class SpinFinder {
  private readonly functions: Map<string, IrFunction>;
  private readonly inertFunctions = new Map<string, boolean>();

  constructor(functions: IrFunction[]) {
    this.functions = new Map(functions.map((code) => [`@${code.name}`, code]));
  }

  /** `head` and `end` are the positions in the body of a label, and of a branch back to it. */
  isSpin(frame: Frame, head: number, end: number): boolean {
    const { body } = frame.code;
    const loop = body.slice(head, end);
    // The loops that clang itself writes, over the elements of an array, keep their place in a phi.
    if (/ = phi /.test(body[head + 1].text) || !this.changesNothing(frame, loop)) return false;
    // A jump into the middle could come from code that does change something.
    const inner = new Set(loop.slice(1).flatMap((each) => (each.op === 'label' ? each.name : [])));
    return [...body.slice(0, head), ...body.slice(end + 1)].every(
      (each) => each.op !== 'branch' || !each.targets.some((target) => inner.has(target)),
    );
  }

  private changesNothing(frame: Frame, loop: Instruction[]): boolean {
    // A variable that each round sets before it reads it carries nothing into the next.
    const fresh = new Set<string>();
    const read = new Set<string>();
    let inHead = true;
    return loop.every((instruction) => {
      const marker = lifetimeMarker(instruction);
      if (marker?.edge === 'start') fresh.add(marker.variable);
      if (instruction.op === 'branch') inHead = false;
      if (instruction.op === 'load') read.add(frame.baseOf(instruction.pointer));
      if (instruction.op === 'store' && inHead) {
        const { pointer } = instruction;
        const isPrivate = frame.definitions.get(pointer)?.op === 'alloca' && !frame.exposed.has(pointer);
        if (isPrivate && !read.has(pointer)) fresh.add(pointer);
      }
      return this.isInert(instruction, (pointer) => {
        const variable = frame.variableAt(pointer)?.result;
        return (
          variable !== undefined && (fresh.has(variable) || (isTemporary(variable) && !isRangeFor(variable)))
        );
      });
    });
  }

  private isInert(instruction: Instruction, isScratch: (pointer: string) => boolean): boolean {
    switch (instruction.op) {
      case 'store':
        return isScratch(instruction.pointer);
      case 'update':
        return false;
      case 'call': {
        const { callee, args } = instruction;
        if (callee.startsWith('@llvm.mem')) return isScratch(args[0].value);
        return !!lifetimeMarker(instruction) || WAITING.test(callee) || this.isInertFunction(callee);
      }
      default:
        return true;
    }
  }

  private isInertFunction(callee: string): boolean {
    const code = this.functions.get(callee);
    if (code && !this.inertFunctions.has(callee)) {
      // Set first, so that recursion counts as a change.
      this.inertFunctions.set(callee, false);
      const frame = new Frame(code);
      const isOwn = (pointer: string): boolean => !!frame.variableAt(pointer);
      this.inertFunctions.set(
        callee,
        code.body.every((instruction) => this.isInert(instruction, isOwn)),
      );
    }
    return this.inertFunctions.get(callee) ?? false;
  }
}

/** The hidden iterator of a range-based `for` is the one temporary that outlives a round. */
function isRangeFor(variable: string): boolean {
  return variable.startsWith('%__begin');
}
