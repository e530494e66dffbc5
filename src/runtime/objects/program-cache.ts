// Remembers what the compiler made of each source, so that a replay compiles nothing.

import { compile, link, type Unit } from '../../compiler/compile.ts';
import type { ProgramSource, ReadInclude } from '../../compiler/program.ts';

const MAX_COMPILATIONS = 64;

export type Compilation = ReturnType<typeof compile> & {
  source: ProgramSource;
  options: string;
  /** Every file that the compiler asked for, with the answer. */
  includes: Map<string, ReturnType<ReadInclude>>;
};

interface LinkNode {
  result?: ReturnType<typeof link>;
  next: WeakMap<Unit, LinkNode>;
}

export class ProgramCache {
  private readonly compilations = new Map<string, Compilation>();
  private readonly links: LinkNode = { next: new WeakMap() };

  compile(
    source: ProgramSource,
    options: string,
    readInclude: ReadInclude,
    absentFeatures: string[],
  ): Compilation {
    const key = `${absentFeatures}\0${options}\0${source.text}`;
    const known = this.compilations.get(key);
    if (known?.source === source && includesAreCurrent(known, readInclude)) return known;

    const includes: Compilation['includes'] = new Map();
    const result = compile(
      source,
      options,
      (path) => includes.set(path, readInclude(path)).get(path),
      absentFeatures,
    );
    const compilation = { ...result, source, options, includes };
    this.compilations.set(key, compilation);
    if (this.compilations.size > MAX_COMPILATIONS)
      this.compilations.delete(this.compilations.keys().next().value!);
    return compilation;
  }

  link(units: Unit[]): ReturnType<typeof link> {
    let node = this.links;
    for (const unit of units) {
      if (!node.next.has(unit)) node.next.set(unit, { next: new WeakMap() });
      node = node.next.get(unit)!;
    }
    return (node.result ??= link(units));
  }
}

function includesAreCurrent({ includes }: Compilation, readInclude: ReadInclude): boolean {
  return [...includes].every(([path, before]) => {
    const now = readInclude(path);
    return now?.path === before?.path && now?.text === before?.text;
  });
}
