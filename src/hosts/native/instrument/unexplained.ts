// Writes the code that shows the running host a pointer which goes to a library function of unknown effect.
// Only the linker knows whether a function without a body is a library's or another unit's, so a symbol tells.

import { API } from '../../../spec/api/index.ts';
import type { IrModule } from './ir.ts';
import { isHarmless } from './library-calls.ts';
import { identifiersIn } from './places.ts';
import type { SourceMap } from './source-map.ts';

/** Its address is null unless a unit defines the function. */
const witnessOf = (symbol: string): string => `@"__sp_has.${symbol.replaceAll('"', '')}"`;

export class Unexplained {
  private readonly asked = new Set<string>();
  /** The functions without a body that a call through a pointer may reach. */
  private readonly taken: string[];

  constructor(
    { functions, declarations }: IrModule,
    private readonly sources: SourceMap,
  ) {
    const texts = [
      ...functions.flatMap(({ body }) => body.map(({ text }) => text)),
      // The virtual functions of a library's class come with objects of its own.
      ...declarations.filter((line) => !line.startsWith('@_ZT')),
    ];
    const used = new Set(texts.flatMap((text) => text.match(/(?<=ptr @)[\w.$]+(?![\w.$(])/g) ?? []));
    this.taken = declarations
      .flatMap((line) => /^declare [^@]*@(\w+)\(.*\bptr\b/.exec(line)?.[1] ?? [])
      .filter((name) => used.has(name) && !isHarmless(name) && !Object.hasOwn(API, name));
  }

  /** The instructions to put before a call. */
  show(callee: string, pointer: string, site: string): string[] {
    if (callee.startsWith('@')) return [this.ask(callee.slice(1), pointer, site)];
    return this.taken.length > 0
      ? [`call void @sp.indirect(ptr ${callee}, ptr ${pointer}, i32 ${site})`]
      : [];
  }

  /** After every function is instrumented. */
  definitions(defined: string[]): string[] {
    const tests = this.taken.map(
      (symbol, at) => `
  %is${at} = icmp eq ptr %callee, @${symbol}
  br i1 %is${at}, label %ask${at}, label %next${at}
ask${at}:
  ${this.ask(symbol, '%pointer', '%site')}
  ret void
next${at}:`,
    );
    return [
      `define internal void @sp.indirect(ptr %callee, ptr %pointer, i32 %site) {${tests.join('')}\n  ret void\n}`,
      ...defined.map((symbol) => `${witnessOf(symbol)} = weak constant i8 0`),
      ...Array.from(this.asked, (symbol) => `${witnessOf(symbol)} = extern_weak constant i8`),
    ];
  }

  private ask(symbol: string, pointer: string, site: string): string {
    this.asked.add(symbol);
    const name = this.sources.constant({ name: spell(symbol) });
    return `call void @sp.unexplained(ptr ${witnessOf(symbol)}, ptr ${pointer}, i32 ${name}, i32 ${site})`;
  }
}

function spell(symbol: string): string {
  if (!symbol.startsWith('_Z')) return symbol;
  const names = identifiersIn(symbol).filter((name) => !/^(__2|__fs|char_traits|allocator)$/.test(name));
  return ['std', ...names.slice(0, 2)].join('::');
}
