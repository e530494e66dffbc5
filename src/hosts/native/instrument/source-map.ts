// Ties the IR to the user's files through its line tables, and numbers the lines and names that it refers to.

import type { Location } from '../../../trace/location.ts';
import { marksSymbol } from '../abi.ts';
import type { Mark } from '../artifact.ts';
import { unescape, type IrFunction } from './ir.ts';

/** How far from its debug location a statement's text may reach. */
const STATEMENT_LINES = 8;

/** Given a path as clang saw it, the user's file. Undefined for libraries, the C++ bindings among them. */
export type UserFiles = (compilerPath: string) => { path: string; text: string } | undefined;

export class SourceMap {
  readonly marks: Mark[] = [];
  private readonly markIds = new Map<string, number>();
  private readonly files = new Map<string, { compilerPath: string; path?: string }>();
  private readonly lines = new Map<string, string[]>();

  constructor(
    private readonly unit: string,
    private readonly metadata: Map<string, string>,
    private readonly userFiles: UserFiles,
  ) {}

  /** The file that defines a function: `path` only if it is the user's. */
  fileOf({ debug }: IrFunction): { compilerPath: string; path?: string } {
    return debug === undefined ? { compilerPath: '' } : this.fileOfScope(debug);
  }

  /** Takes the id of a debug location or of a function. */
  locate(debug: string | undefined): Location | undefined {
    const node = debug === undefined ? '' : this.metadata.get(debug)!;
    const line = Number(field(node, 'line'));
    if (!line) return undefined;
    const { path } = this.fileOfScope(node.includes('!DILocation') ? field(node, 'scope')! : debug!);
    return path === undefined ? undefined : { file: path, line };
  }

  /** Inside a macro's arguments clang gives the macro's own line. This finds the line on which `name` is called. */
  locateCall(name: string, location: Location): Location {
    let depth = 0;
    for (const [offset, text] of this.linesAt(location, 0).entries()) {
      if (text.includes(name)) return { ...location, line: location.line + offset };
      depth += text.split('(').length - text.split(')').length;
      if (depth <= 0) break;
    }
    return location;
  }

  /** The source text around a location, its own line first. */
  textNear(location: Location): string {
    return [...this.linesAt(location, 0), ...this.linesAt(location, -STATEMENT_LINES)].join('\n');
  }

  /** Whether the last declaration of an integer variable before a location makes it a `long` or a `size_t`. */
  isDeclaredLong(variable: string, { file, line }: Location): boolean {
    const before = this.lines.get(file)!.slice(0, line).join('\n');
    const declaration = new RegExp(
      `\\b(size_t|long|int|unsigned|cl_u?int|u?int32_t)\\b[^;(){}]*?\\b${variable}\\b`,
      'g',
    );
    return /^(size_t|(unsigned\s+)?long)/.test(before.match(declaration)?.at(-1) ?? '');
  }

  /** An i32 constant that stands for the mark in the whole program. */
  constant(mark: Mark): string {
    const key = JSON.stringify(mark);
    if (!this.markIds.has(key)) this.markIds.set(key, this.marks.push(mark) - 1);
    const address = `getelementptr (i8, ptr @${marksSymbol(this.unit)}, i32 ${this.markIds.get(key)})`;
    return `ptrtoint (ptr ${address} to i32)`;
  }

  private linesAt({ file, line }: Location, offset: number): string[] {
    const start = line - 1 + offset;
    return this.lines.get(file)!.slice(Math.max(start, 0), start + STATEMENT_LINES);
  }

  private fileOfScope(scope: string): { compilerPath: string; path?: string } {
    const id = field(this.metadata.get(scope)!, 'file')!;
    if (!this.files.has(id)) {
      const compilerPath = unescape(/filename: "([^"]*)"/.exec(this.metadata.get(id) ?? '')?.[1] ?? '');
      const file = this.userFiles(compilerPath);
      if (file) this.lines.set(file.path, file.text.split(/\r\n?|\n/));
      this.files.set(id, { compilerPath, path: file?.path });
    }
    return this.files.get(id)!;
  }
}

function field(node: string, name: 'line' | 'scope' | 'file'): string | undefined {
  return new RegExp(`[( ]${name}: !?(\\d+)`).exec(node)?.[1];
}
