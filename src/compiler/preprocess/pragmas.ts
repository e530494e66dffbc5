// The pragmas that mean something here. Hints such as `unroll` and FP_CONTRACT change no result, and are ignored.

import type { Version } from '../../spec/builtins/family.ts';
import { predefinedMacro } from '../../spec/builtins/macros.ts';
import type { Diagnostics } from '../diagnostics.ts';
import { spell, tokenAt, type Token } from '../token.ts';
import { lex } from './lexer.ts';

const PACK = /^pack\((?:(push|pop)(?:,(?=\d)|(?=\))))?(1|2|4|8|16)?\)$/;

export class Pragmas {
  private readonly version: Version;
  private readonly report: Diagnostics;
  /** The last is in force; 0 leaves members their own alignment. */
  private readonly packings = [0];

  constructor(version: Version, report: Diagnostics) {
    this.version = version;
    this.report = report;
  }

  apply(line: Token[]): void {
    if (line[0]?.text === 'pack') this.pack(line);
    else if (line[0]?.text === 'OPENCL' && line[1]?.text === 'EXTENSION') this.extension(line);
  }

  /** What `#pragma pack` adds after `struct` or `union`. An attribute is how it reaches the layout. */
  after(keyword: Token): Token[] {
    const packing = this.packings[this.packings.length - 1];
    if (packing === 0) return [];
    const tokens = lex(`__attribute__((pack(${packing})))`, keyword.file).slice(0, -1);
    return tokens.map(({ kind, text }) => tokenAt(keyword, kind, text));
  }

  private pack(line: Token[]): void {
    const parts = PACK.exec(spell(line).replaceAll(' ', ''));
    if (!parts)
      return this.report.error(
        line[0],
        '#pragma pack takes (n), (), (push, n) or (pop); n is 1, 2, 4, 8 or 16',
      );
    const [, action, size] = parts;
    const { packings } = this;
    if (action === 'push') packings.push(packings[packings.length - 1]);
    if (action === 'pop' && packings.length > 1) packings.pop();
    if (size || !action) packings[packings.length - 1] = Number(size ?? 0);
  }

  /** Every supported extension is always on. */
  private extension([, keyword, name, , behavior]: Token[]): void {
    if (behavior?.text !== 'enable' && behavior?.text !== 'disable') {
      this.report.warn(keyword, 'expected #pragma OPENCL EXTENSION name : enable (or disable)');
    } else if (behavior.text === 'enable' && !predefinedMacro(name.text, this.version)) {
      this.report.warn(name, `the extension '${name.text}' is not supported`);
    }
  }
}
