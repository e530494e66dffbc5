// Remembers a kernel's proofs by the words of the LAUNCH that they read, since launches tend to repeat.

import type { CompiledKernel } from '../compiler/kernel.ts';
import { LAUNCH, VIEW } from '../compiler/layout.ts';
import type { Expr } from '../compiler/lower/ir.ts';
import { offsetOf, Proof, sumsIn, sumsOfTest } from './proof.ts';

const MOST_KEPT = 256;
const MOST_BOUNDS_KEPT = 2 ** 22;
/** A smaller launch is checked in less time than a proof takes, so it gets one only while there is room to keep it. */
const FEWEST_ITEMS = 4096;

export class Proofs {
  /** Indices of words. */
  private readonly inputs: number[];
  private readonly kept = new Map<number, { words: Int32Array; proof: Proof }>();
  private boundsKept = 0;
  private readonly isUseful: boolean;

  constructor(readonly kernel: CompiledKernel) {
    const { buffers, counters, alike } = kernel.patterns;
    const followed = buffers.filter(({ patterns }) => patterns);
    const offsets = new Set([0, 4, 8].flatMap((d) => [LAUNCH.groupCount + d, LAUNCH.enqueuedLocalSize + d]));
    const note = (expr: Expr): void => {
      if (expr.kind === 'load') offsets.add(offsetOf(expr, kernel));
      else if (expr.kind === 'operation') expr.args.forEach(note);
    };
    const tests = [...counters.flatMap((each) => each?.test ?? []), ...alike.flatMap(({ unless }) => unless)];
    for (const sum of tests.flatMap(sumsOfTest)) sum.forEach(note);
    for (const { object, patterns } of followed) {
      const view = kernel.views + object.index * VIEW.size;
      offsets.add(view + VIEW.readable).add(view + VIEW.writable);
      for (const sum of sumsIn(patterns!)) sum.forEach(note);
    }
    this.inputs = [...offsets].map((offset) => offset >> 2);
    this.isUseful = followed.length + alike.length > 0;
  }

  /** The LAUNCH starts at `words[at]`. */
  of(words: Int32Array, at: number, items: number): Proof | null {
    if (!this.isUseful) return null;
    const { inputs, kept, kernel } = this;
    let hash = 0;
    for (let i = 0; i < inputs.length; i++) hash = Math.imul(hash ^ words[at + inputs[i]], 0x9e37_79b1) >> 2;
    const earlier = kept.get(hash);
    let same = 0;
    while (earlier && same < inputs.length && earlier.words[inputs[same]] === words[at + inputs[same]])
      same++;
    if (same === inputs.length) return earlier!.proof;
    if (kept.size === MOST_KEPT || this.boundsKept > MOST_BOUNDS_KEPT) {
      if (items < FEWEST_ITEMS) return null;
      kept.clear();
      this.boundsKept = 0;
    }
    const copy = words.slice(at, at + (kernel.views + kernel.objects.length * VIEW.size) / 4);
    const proof = new Proof(kernel, copy);
    for (const { ranges } of proof.buffers.flatMap(({ footprints }) => footprints))
      this.boundsKept += ranges.length;
    kept.set(hash, { words: copy, proof });
    return proof;
  }
}
