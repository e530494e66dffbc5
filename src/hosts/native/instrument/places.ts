// Spells a pointer as the user would: `queue`, `job->done`, `events[]`. clang keeps the names of variables and fields
// in the IR, but adds digits where they repeat, so each is checked against the source.

import type { Location } from '../../../trace/location.ts';
import { isTemporary, type Frame } from './frame.ts';
import { split, unescape, type InstructionOf, type IrModule, type Operand } from './ir.ts';
import type { SourceMap } from './source-map.ts';

export interface Place {
  name: string;
  /** The value that fills the name's `[]`. */
  index?: Operand;
  /** Of what is stored there, if known. */
  type?: string;
}

const SUBSCRIPT_OPERATOR = /^@_ZNK?St3__2(?:6vector|5array)I(N2cl|P)?.*ixB/;

/** The user's name for a global variable or a static local, or undefined for one that the compiler made. */
export function globalName(symbol: string): string | undefined {
  const name = unescape(symbol.replace(/^@"?|"$/g, ''));
  if (/^(\.|__|llvm\.|_Z[GT])/.test(name)) return undefined;
  if (!name.startsWith('_Z')) return name.replace(/\.\d+$/, '').replace(/^.*\./, '');
  return identifiersIn(name).at(-1);
}

/** The names within a mangled C++ symbol, each of which follows its length. */
export function identifiersIn(mangled: string): string[] {
  const names: string[] = [];
  const length = /B?[1-9]\d*(?=[A-Za-z_])/g;
  for (let match = length.exec(mangled); match; match = length.exec(mangled)) {
    const isAbiTag = match[0].startsWith('B');
    const end = length.lastIndex + Number(match[0].slice(isAbiTag ? 1 : 0));
    if (!isAbiTag) names.push(mangled.slice(length.lastIndex, end));
    length.lastIndex = end;
  }
  return names;
}

export class Places {
  constructor(
    private readonly module: IrModule,
    private readonly frame: Frame,
    private readonly sources: SourceMap,
  ) {}

  /** `use` is where the pointer is used, and `role` how. */
  of(pointer: string, use: Location, role: 'assigned' | 'argument'): Place | undefined {
    const definition = this.frame.definitions.get(pointer);
    switch (definition?.op) {
      case undefined:
        return pointer === '%this' ? undefined : this.global(pointer, use, role);
      case 'alloca':
        return this.variable(definition, use);
      case 'element':
        return this.element(definition, use, role);
      case 'call': {
        const subscript = SUBSCRIPT_OPERATOR.exec(definition.callee);
        const container = subscript && this.of(definition.args[0].value, use, role);
        if (!container) return undefined;
        return { ...subscripted(container, definition.args[1]), type: subscript[1] && 'ptr' };
      }
      default:
        return undefined;
    }
  }

  variable({ result, type, count, debug }: InstructionOf<'alloca'>, use: Location): Place | undefined {
    if (isTemporary(result!) || result === '%retval') return undefined;
    const declared = this.sources.locate(debug ?? this.frame.declarations.get(result!)?.debug);
    const text = this.sources.textNear(declared ?? use);
    const name = count ? /(\w+)\s*(?:\[|=[^;]*alloca)/.exec(text)?.[1] : spell(result!, text);
    return name ? { name, type } : undefined;
  }

  private element(
    element: InstructionOf<'element'>,
    use: Location,
    role: 'assigned' | 'argument',
  ): Place | undefined {
    const { result, type, pointer, indices } = element;
    const through = this.frame.definitions.get(pointer);
    const isIndirect = through?.op === 'load';
    const parent = this.of(isIndirect ? through.pointer : pointer, use, role);
    const index = indices.at(-1)!;
    const fields = indices.length > 1 ? this.module.structs.get(type) : undefined;
    if (fields !== undefined) {
      const field = spell(result!, this.sources.textNear(use));
      if (!field) return parent;
      const prefix = !parent || parent.name === 'this' ? '' : parent.name + (isIndirect ? '->' : '.');
      return { name: prefix + field, index: parent?.index, type: split(fields, ',')[Number(index.value)] };
    }
    if (!parent) return undefined;
    const elementType = indices.length > 1 ? /^\[\d+ x (.*)\]$/.exec(type)?.[1] : type;
    return {
      ...(result!.startsWith('%arraydecay') ? parent : subscripted(parent, index)),
      type: elementType,
    };
  }

  /** A constant path into a global is folded to an offset, so its spelling comes from the source. */
  private global(pointer: string, use: Location, role: 'assigned' | 'argument'): Place | undefined {
    const symbol = /@(?:"[^"]*"|[\w.$]+)/.exec(pointer)?.[0];
    const name = symbol && globalName(symbol);
    if (!name) return undefined;
    const type = symbol === pointer ? this.module.globals.get(symbol)?.type : undefined;
    const path = `(${name.replaceAll('$', '\\$')}(?:\\.\\w+|\\[\\d+\\])+)`;
    const written = new RegExp(role === 'assigned' ? `\\b${path}\\s*=[^=]` : `&\\s*${path}\\s*[,)]`);
    return { name: written.exec(this.sources.textNear(use))?.[1] ?? name, type };
  }
}

function subscripted({ name, index: outer }: Place, index: Operand): Place {
  if (/^\d+$/.test(index.value)) return { name: `${name}[${index.value}]`, index: outer };
  return { name: `${name.replace('[]', '[…]')}[]`, index: index.type === 'i32' ? index : undefined };
}

/** Undefined if the compiler made the name up. */
function spell(value: string, source: string): string | undefined {
  const words = new Set(source.match(/[\p{L}\w$]+/gu));
  const full = unescape(value.replace(/^%"?|"$/g, '')).replace(/\.addr\d*$/, '');
  if (!/^[\p{L}_][\p{L}\w$]*$/u.test(full)) return undefined;
  for (let name = full; ; name = name.slice(0, -1)) {
    if (words.has(name)) return name;
    if (!/\d$/.test(name)) return full;
  }
}
