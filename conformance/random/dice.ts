// Seeded choices for the generators.

import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';

export class Dice {
  readonly #generator: ReturnType<typeof mersenne>;

  constructor(seed: number) {
    this.#generator = mersenne(seed);
  }

  below(limit: number): number {
    return uniformInt(this.#generator, 0, limit - 1);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.below(options.length)];
  }

  /** Picks one of the words. */
  word(words: string): string {
    return this.pick(words.split(' '));
  }

  /** Runs one of the rules, skipping any that a condition has turned into false. */
  rule<T>(...rules: (false | (() => T))[]): T {
    return this.pick(rules.filter((rule) => rule !== false))();
  }
}
