// Decides which sources make up the program. A folder may hold several programs and their spare parts, so beside
// `main` a source is linked only if it defines something that is needed, and only then do its errors count.

import { mainCandidates } from '../../../scenario/host-files.ts';
import type { Finding } from '../../../trace/finding.ts';
import type { Location } from '../../../trace/location.ts';
import { LineIndex } from '../../line-index.ts';
import type { NativeBuild } from '../artifact.ts';
import { identifiersIn } from '../instrument/places.ts';
import { Compiler, type BuildContext, type CompiledUnit, type ObjectFile } from './compile.ts';
import { buildError, OUTSIDE_FIX } from './diagnostics.ts';
import { byNearness, folderOf } from './layout.ts';
import { link } from './link.ts';
import { digest, type Built } from './store.ts';

const MAIN_SYMBOL = /^(main|__main_\w+|__original_main)$/;

/** The name under which the source spells a symbol, as far as a search needs it. */
function identifierOf(symbol: string): string {
  if (!symbol.startsWith('_Z')) return symbol;
  const qualified = /^_ZNK?((?:\d+[A-Za-z_]\w*?)+?)(?:[CD][012])?E/.exec(symbol);
  return (qualified ? identifiersIn(qualified[1]).at(-1) : identifiersIn(symbol)[0]) ?? symbol;
}

function mentionOf(symbol: string): RegExp {
  return new RegExp(`\\b${identifierOf(symbol).replace(/\W/g, '.')}`);
}

export async function buildProgram(context: BuildContext): Promise<Built<NativeBuild>> {
  const builder = new ProgramBuilder(context);
  return { value: await builder.build(), inputs: [...builder.inputs] };
}

class ProgramBuilder {
  readonly inputs = new Set<string>();
  private readonly compiler: Compiler;
  private readonly main: string;
  /** Nearest first. */
  private readonly helpers: string[];
  private readonly compiled = new Map<string, CompiledUnit>();
  private readonly chosen: CompiledUnit[] = [];

  constructor(private readonly context: BuildContext) {
    const [main, ...helpers] = context.sources;
    const paths = context.scenario.files.map(({ path }) => path);
    const nearness = byNearness(main, paths);
    this.compiler = new Compiler(context);
    this.main = main;
    this.helpers = helpers.sort((a, b) => nearness(folderOf(a), folderOf(b)));
  }

  async build(): Promise<NativeBuild> {
    const main = await this.compile(this.main);
    if (!main.object) return { findings: main.findings };
    this.chosen.push(main);
    // A source that `main` includes is compiled already.
    const beside = this.helpers.filter(
      (path) => folderOf(path) === folderOf(this.main) && !this.inputs.has(path),
    );
    for (const path of beside) await this.compile(path);
    this.chooseNeeded();
    this.chooseSelfStarting();

    for (;;) {
      this.chooseNeeded();
      const objects = this.objects();
      const linked = await link(objects, this.context);
      const warnings = this.chosen.flatMap(({ findings }) => findings);
      if ('wasm' in linked) {
        // libc refers to `main` weakly, so the linker does not miss it.
        if (!objects.some(({ defines }) => defines.some((symbol) => MAIN_SYMBOL.test(symbol))))
          return { findings: [buildError(`${this.main} defines no 'main'`, []), ...warnings] };
        const units = objects.map(({ id, marks }) => ({ id, marks }));
        const artifact = { key: digest(linked.wasm), wasm: linked.wasm, main: this.main, units };
        return { artifact, findings: warnings };
      }
      if (await this.searchFor(linked.undefinedSymbols)) continue;
      const errors = linked.errors.map((message) => buildError(message, []));
      return { findings: [...errors, ...this.explainUndefined(linked.undefinedSymbols), ...warnings] };
    }
  }

  private async compile(path: string): Promise<CompiledUnit> {
    const { value, inputs } = await this.compiler.compile(path);
    for (const input of [path, ...inputs]) this.inputs.add(input);
    this.compiled.set(path, value);
    return value;
  }

  private objects(): ObjectFile[] {
    return this.chosen.map(({ object }) => object!);
  }

  private chooseNeeded(): void {
    for (;;) {
      const defined = new Set(this.objects().flatMap(({ defines }) => defines));
      const needed = new Set(
        this.objects().flatMap(({ needs }) => needs.filter((need) => !defined.has(need))),
      );
      const next = [...this.compiled.values()].find(({ object }) =>
        object?.defines.some((symbol) => needed.has(symbol)),
      );
      if (!next) return;
      this.chosen.push(next);
    }
  }

  /** Nothing names a source that registers itself from a constructor. It belongs to a `main` that has its folder alone. */
  private chooseSelfStarting(): void {
    const mains = mainCandidates(this.context.scenario.files);
    if (mains.some((path) => path !== this.main && folderOf(path) === folderOf(this.main))) return;
    for (const unit of this.compiled.values()) {
      if (!unit.object?.hasConstructors || this.chosen.includes(unit)) continue;
      const defined = new Set(this.objects().flatMap(({ defines }) => defines));
      if (!unit.object.defines.some((symbol) => defined.has(symbol))) this.chosen.push(unit);
    }
  }

  /** Compiles the sources that mention one of the symbols, until each is defined. True if any now is. */
  private async searchFor(symbols: string[]): Promise<boolean> {
    let missing = symbols;
    for (const path of this.helpers) {
      if (this.compiled.has(path)) continue;
      this.inputs.add(path);
      if (!missing.some((symbol) => mentionOf(symbol).test(this.compiler.textOf(path)))) continue;
      const { object } = await this.compile(path);
      missing = missing.filter((symbol) => !object?.defines.includes(symbol));
      if (missing.length === 0) break;
    }
    const before = this.chosen.length;
    this.chooseNeeded();
    return this.chosen.length > before;
  }

  /** The likeliest cause is an error in the source that should have defined them. */
  private explainUndefined(symbols: string[]): Finding[] {
    const failed = [...this.compiled.values()].filter(({ object }) => !object);
    const findings = symbols.flatMap((symbol) => {
      const mention = mentionOf(symbol);
      const culprit = failed.find(({ path }) => mention.test(this.compiler.textOf(path)));
      return culprit?.findings ?? [this.undefinedError(symbol)];
    });
    return [...new Set(findings)];
  }

  private undefinedError(symbol: string): Finding {
    const name = identifierOf(symbol);

    const locations = this.chosen.flatMap(({ path, object }): Location[] => {
      const text = this.compiler.textOf(path);
      const uses = [...text.matchAll(new RegExp(`${mentionOf(symbol).source}\\b`, 'g'))];
      if (!object!.needs.includes(symbol) || uses.length === 0) return [];
      return [{ file: path, ...new LineIndex(text).positionAt(uses.at(-1)!.index) }];
    });
    if (/^(gl|glut|glX|wgl)[A-Z]/.test(name)) {
      return buildError(`Graphics are not supported, so there is no '${name}'`, locations);
    }
    return buildError(
      `'${name}' is used, but none of the scenario's sources defines it`,
      locations,
      OUTSIDE_FIX,
    );
  }
}
