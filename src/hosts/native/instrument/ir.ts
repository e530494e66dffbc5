// Reads as much of clang's textual LLVM IR as instrumenting needs. Instructions that it does not know stay text.

export interface Operand {
  type: string;
  value: string;
  /** With its attributes. */
  text: string;
}

type Operation =
  | { op: 'alloca'; type: string; count?: string }
  | { op: 'load'; type: string; pointer: string; volatile: boolean; order?: string }
  | { op: 'store'; type: string; pointer: string; volatile: boolean; order?: string; value: string }
  /** atomicrmw and cmpxchg. */
  | { op: 'update'; type: string; pointer: string; order: string }
  | { op: 'fence'; order: string }
  | { op: 'element'; type: string; pointer: string; indices: Operand[] }
  | { op: 'call'; callee: string; args: Operand[] }
  | { op: 'divide'; type: string; divisor: string }
  | { op: 'label'; name: string }
  | { op: 'branch'; targets: string[] }
  | { op: 'return' }
  | { op: 'other' };

export type Instruction = Operation & {
  text: string;
  result?: string;
  /** The id of its debug location. */
  debug?: string;
};
export type InstructionOf<Op extends Instruction['op']> = Extract<Instruction, { op: Op }>;

export interface IrFunction {
  /** Without the `@`. */
  name: string;
  header: string;
  debug?: string;
  body: Instruction[];
}

export interface IrGlobal {
  type: string;
  /** What stands before `global` or `constant`: linkage and the like. */
  linkage: string;
  constant: boolean;
  /** The initializer of a character array, still escaped. */
  string?: string;
}

export interface IrModule {
  /** Every line outside function bodies and metadata. */
  declarations: string[];
  functions: IrFunction[];
  /** By name, with the `@`. */
  globals: Map<string, IrGlobal>;
  /** The text between a named struct's braces. */
  structs: Map<string, string>;
  /** By id, without the `!`. */
  metadata: Map<string, string>;
}

const ORDER = /\b(unordered|monotonic|acquire|release|acq_rel|seq_cst)\b/;
const VALUE_START = /^([%@]|-?\d|0x|(null|undef|poison|true|false|zeroinitializer)$|[[{<])/;
const CONSTANT_EXPRESSION = /^(getelementptr|inttoptr|ptrtoint|bitcast|trunc|add|sub|xor)$/;
export const LOCAL_NAME = /%(?:"[^"]*"|[\w.$-]+)/g;

/** Splits at each separator that is outside quotes and brackets. */
export function split(text: string, separator: ',' | ' '): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = Math.max(at, text.indexOf('"', at + 1));
    else if ('([{<'.includes(character)) depth++;
    else if (')]}>'.includes(character)) depth--;
    else if (character === separator && depth === 0) {
      parts.push(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  return [...parts, text.slice(start).trim()].filter((part) => part !== '');
}

export function parseOperand(text: string): Operand {
  const [type, ...words] = split(text, ' ');
  const start = words.findIndex(
    (word, at) => CONSTANT_EXPRESSION.test(word) || (VALUE_START.test(word) && words[at - 1] !== 'align'),
  );
  const end = CONSTANT_EXPRESSION.test(words[start])
    ? words.findIndex((word, at) => at > start && word.startsWith('('))
    : start;
  return { type, value: words.slice(start, end + 1).join(' '), text };
}

function parseOperation(text: string): Operation {
  const [, opcode, rest] = /^(?:(?:must|no)?tail )?(\S*) ?(.*)/s.exec(text)!;
  const fields = (): string[] =>
    split(rest.replace(/^(?:(?:atomic|volatile|weak|inbounds|nuw|nusw) )*/, ''), ',');
  const qualities = (last: string): { volatile: boolean; order?: string } => ({
    volatile: /^(atomic )?volatile /.test(rest),
    order: rest.startsWith('atomic ') ? orderIn(last) : undefined,
  });
  switch (opcode) {
    case 'alloca': {
      const [type, count] = fields();
      return { op: 'alloca', type, count: count?.startsWith('align') ? undefined : count };
    }
    case 'load': {
      const [type, pointer] = fields();
      return { op: 'load', type, pointer: parseOperand(pointer).value, ...qualities(pointer) };
    }
    case 'store': {
      const [stored, pointer] = fields();
      const { type, value } = parseOperand(stored);
      return { op: 'store', type, value, pointer: parseOperand(pointer).value, ...qualities(pointer) };
    }
    case 'atomicrmw':
    case 'cmpxchg': {
      const [pointer, ...values] = fields().filter((field) => !/^(align |!)/.test(field));
      return {
        op: 'update',
        type: parseOperand(values[0]).type,
        pointer: parseOperand(pointer.slice(pointer.indexOf('ptr '))).value,
        order: orderIn(values.at(-1)!),
      };
    }
    case 'fence':
      return { op: 'fence', order: orderIn(rest) };
    case 'getelementptr': {
      const [type, pointer, ...indices] = fields();
      return {
        op: 'element',
        type,
        pointer: parseOperand(pointer).value,
        indices: indices.map(parseOperand),
      };
    }
    case 'call': {
      const call = split(split(rest, ',')[0], ' ').find((word) => /^[@%].*\)$/.test(word));
      const [, callee, args] = /^(.(?:"[^"]*"|[^(]*))\((.*)\)$/.exec(call ?? '') ?? [];
      return callee ? { op: 'call', callee, args: split(args, ',').map(parseOperand) } : { op: 'other' };
    }
    case 'sdiv':
    case 'udiv':
    case 'srem':
    case 'urem': {
      const [dividend, divisor] = split(rest.replace(/^exact /, ''), ',');
      return { op: 'divide', type: parseOperand(dividend).type, divisor };
    }
    case 'br':
    case 'switch':
    case 'indirectbr':
      return {
        op: 'branch',
        targets: [...rest.matchAll(/label %("[^"]*"|[\w.$-]+)/g)].map(([, name]) => name),
      };
    case 'ret':
      return { op: 'return' };
    default:
      return { op: 'other' };
  }
}

/** The first ordering after the last operand's name, which might spell one too. */
function orderIn(text: string): string {
  return ORDER.exec(text.replace(/[%@](?:"[^"]*"|[\w.$-]+)/g, ''))![1];
}

function parseInstruction(line: string): Instruction {
  if (!line.startsWith(' ')) return { op: 'label', name: /^("[^"]*"|[^:]*)/.exec(line)![1], text: line };
  const text = withoutMetadata(line);
  const [, result, operation] = /^ +(?:(%(?:"[^"]*"|\S+)) = )?(.*)/s.exec(text)!;
  return Object.assign(parseOperation(operation), { text, result, debug: debugId(line) });
}

function debugId(line: string): string | undefined {
  return / !dbg !(\d+)/.exec(line)?.[1];
}

/** Lines are carried by marks, and the other attachments only license optimizations. */
function withoutMetadata(line: string): string {
  return line.replace(/(?:,? ![\w.]+ !\d+)+( \{)?$/, '$1');
}

export function parseModule(text: string): IrModule {
  const module: IrModule = {
    declarations: [],
    functions: [],
    globals: new Map(),
    structs: new Map(),
    metadata: new Map(),
  };
  // A switch is printed over several lines.
  const lines = text
    .replace(/^ {2}switch .*\[\n[^\]]*\]/gm, (cases) => cases.replace(/\n */g, ' '))
    .split('\n');
  let open: IrFunction | undefined;
  for (const line of lines) {
    if (line === '' || line.startsWith(';')) continue;
    if (line === '}') open = undefined;
    else if (open) open.body.push(parseInstruction(line));
    else if (line.startsWith('define ')) {
      const name = /@("[^"]*"|[^(]*)\(/.exec(line)![1];
      open = { name, header: withoutMetadata(line), debug: debugId(line), body: [] };
      module.functions.push(open);
    } else if (line.startsWith('!')) module.metadata.set(line.slice(1, line.indexOf(' ')), line);
    else addDeclaration(module, withoutMetadata(line.replace(/^declare !dbg !\d+/, 'declare')));
  }
  return module;
}

function addDeclaration(module: IrModule, line: string): void {
  module.declarations.push(line);
  const struct = /^(%(?:"[^"]*"|\S+)) = type <?\{(.*)\}>?$/.exec(line);
  if (struct) module.structs.set(struct[1], struct[2]);
  const global = /^(@(?:"[^"]*"|\S+)) = ((?:[\w()]+ )*?)(global|constant) (.*)/.exec(line);
  if (!global) return;
  const [, name, linkage, kind, definition] = global;
  const [type, initializer] = split(split(definition, ',')[0], ' ');
  const string = initializer?.startsWith('c"') ? initializer.slice(2, -1) : undefined;
  module.globals.set(name, { type, linkage, constant: kind === 'constant', string });
}

/** Undoes the `\XX` escapes of an IR string, whose bytes are UTF-8. */
export function unescape(text: string): string {
  const bytes = text.replace(/\\(\\|\w\w)/g, (_, code: string) =>
    code === '\\' ? code : String.fromCharCode(parseInt(code, 16)),
  );
  return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

/** The size of a type in bytes, as an i32 constant. */
export function sizeOf(type: string): string {
  return `ptrtoint (ptr getelementptr (${type}, ptr null, i32 1) to i32)`;
}

export function isAlwaysInlined({ declarations }: IrModule, { header }: IrFunction): boolean {
  const group = `attributes${/ #\d+/.exec(header)?.[0]} =`;
  return declarations.findLast((line) => line.startsWith(group))?.includes(' alwaysinline ') ?? false;
}
