// Instruments a translation unit: unoptimized LLVM IR with line tables in, IR without debug information out.

import { globalsSymbol, marksSymbol } from '../abi.ts';
import type { Mark } from '../artifact.ts';
import { instrumentFunction, type Unit } from './function.ts';
import { HELPERS } from './helpers.ts';
import { parseModule, sizeOf, type IrFunction, type IrModule } from './ir.ts';
import { globalName } from './places.ts';
import { SourceMap, type UserFiles } from './source-map.ts';
import { SpinFinder } from './spins.ts';
import { Unexplained } from './unexplained.ts';

export interface InstrumentedUnit {
  ir: string;
  marks: Mark[];
  /** The symbols that this unit alone may define. */
  defines: string[];
  /** The symbols that it leaves to other units and to libraries. */
  needs: string[];
  /** It has code that runs before `main`. */
  hasConstructors: boolean;
}

const NOT_OWNED = /\b(internal|private|linkonce_odr|available_externally|external|extern_weak|appending)\b/;

export function instrument(ir: string, id: string, userFiles: UserFiles): InstrumentedUnit {
  const module = parseModule(ir);
  const sources = new SourceMap(id, module.metadata, userFiles);
  const library = module.functions.filter((code) => sources.fileOf(code).path === undefined);
  const symbols = symbolsOf(module);
  // The optimizer may drop such a body, and call the library's instead.
  const borrowed = library.filter(({ header }) => header.includes('available_externally'));
  const unit: Unit = {
    module,
    sources,
    spins: new SpinFinder(module.functions),
    library: new Set(library.map(({ name }) => `@${name}`)),
    bodiless: new Set([...declaredIn(module), ...borrowed.map(({ name }) => name)].map((name) => `@${name}`)),
    unexplained: new Unexplained(module, sources),
  };
  const functions = module.functions.map((code) => instrumentFunction(code, unit));
  const globals = globalsTable(module, sources);
  const text = [
    ...module.declarations,
    ...functions,
    ...module.functions.filter(({ name }) => name === 'main').map(entryPoint),
    HELPERS,
    ...unit.unexplained.definitions(symbols.defines),
    `@${globalsSymbol(id)} = constant ${globals}`,
    `@${marksSymbol(id)} = global [${sources.marks.length + 1} x i8] zeroinitializer`,
  ];
  return {
    ir: text.join('\n'),
    marks: sources.marks,
    hasConstructors: module.globals.has('@llvm.global_ctors'),
    ...symbols,
  };
}

function globalsTable({ globals }: IrModule, sources: SourceMap): string {
  const row = '{ ptr, i32, i32 }';
  const rows = [...globals].flatMap(([symbol, { type, linkage }]) => {
    const name = /external|extern_weak|thread_local|linkonce/.test(linkage) ? undefined : globalName(symbol);
    return name ? [`${row} { ptr ${symbol}, i32 ${sizeOf(type)}, i32 ${sources.constant({ name })} }`] : [];
  });
  return `[${rows.length + 1} x ${row}] [${[...rows, `${row} zeroinitializer`].join(', ')}]`;
}

/** clang renames the two standard forms of `main`. This starts the others: `void main`, and one that takes `envp`. */
function entryPoint({ header }: IrFunction): string {
  const count = header.slice(header.indexOf('@main(')).match(/%/g)?.length ?? 0;
  const args = ['i32 %argc', 'ptr %argv', 'ptr %envp'].slice(0, count).join(', ');
  const call = header.includes('void @main(')
    ? `call void @main(${args})\n  ret i32 0`
    : `%status = call i32 @main(${args})\n  ret i32 %status`;
  return `define i32 @__main_argc_argv(i32 %argc, ptr %argv) {
  %envp = alloca ptr
  store ptr null, ptr %envp
  ${call}
}`;
}

function declaredIn({ declarations }: IrModule): string[] {
  return declarations.flatMap((line) => /^declare [^@]*@([^(]+)\(/.exec(line)?.[1] ?? []);
}

function symbolsOf(module: IrModule): { defines: string[]; needs: string[] } {
  const { functions, globals, declarations } = module;
  const variables = (matches: (linkage: string) => boolean): string[] =>
    [...globals].filter(([, { linkage }]) => matches(linkage)).map(([symbol]) => symbol.slice(1));

  return {
    defines: [
      ...functions.filter(({ header }) => !NOT_OWNED.test(header.split('@')[0])).map(({ name }) => name),
      ...variables((linkage) => !NOT_OWNED.test(linkage)),
      ...declarations.flatMap(
        (line) => /^@(\S+) = (?:hidden )?(?:unnamed_addr )?alias /.exec(line)?.[1] ?? [],
      ),
    ],
    needs: [...declaredIn(module), ...variables((linkage) => /\bexternal\b/.test(linkage))],
  };
}
