// A call of the OpenCL API as its host wrote it: in a script, in C, or through the C++ bindings.

import { expandToC } from '../../spec/api/c-signature.ts';
import { API, type ApiName } from '../../spec/api/index.ts';
import type { ApiFunction, Parameter } from '../../spec/api/parameters.ts';
import { isScriptParameter } from '../../spec/api/script-signature.ts';
import type { Call, Edit, Source } from './source.ts';
import { QueueText, type Dialect, type Spot } from './spot.ts';
import type { Span, Statement } from './statements.ts';

/** An expression for a command's event, and the edits that make it exist. */
export interface EventUse {
  event: string;
  edits: Edit[];
  /** A statement for after its last use. */
  release?: string;
}

const NULL = /^(NULL|nullptr|null|undefined|0)$/;
const FLAGS: Record<string, string> = {
  CL_FALSE: 'CL_TRUE',
  CL_NON_BLOCKING: 'CL_BLOCKING',
  false: 'true',
  0: 'CL_TRUE',
};
const METHODS: Partial<Record<ApiName, string>> = {
  clWaitForEvents: 'wait|[wW]aitForEvents',
  clSetEventCallback: 'setCallback',
};
const RECEIVER = /((?:\w+(?:\[[^\]]*\])*(?:\.|->))+)$/;
/** Such an expression might not mean the same thing twice. */
const CHANGES = /\+\+|--|=|\w\s*\([^)]|\n/;
/** A longer wait list is not written out anew. */
const MAX_LISTED = 4;
const ASSIGNED = /^(?:(?:const|let|var)\s+)?([\w$.]+(?:\[[^\]]*\])*)\s*(?::[^=]+)?=\s*$/;

export function findHostCall(source: Source, line: number, name: ApiName): HostCall | undefined {
  const direct = source.callAt(line, name);
  const method = METHODS[name] ?? name[2].toLowerCase() + name.slice(3);
  const call = direct ?? (source.isScript ? undefined : source.callAt(line, method));
  const statement = call && source.around(call.start)[0];
  if (!call || !statement) return undefined;
  return new HostCall(source, name, call, statement, source.isScript ? 'script' : direct ? 'c' : 'bindings');
}

export class HostCall {
  constructor(
    readonly source: Source,
    readonly name: ApiName,
    private readonly call: Call,
    readonly statement: Statement,
    readonly dialect: Dialect,
  ) {}

  get line(): number {
    return this.source.lines.lineAt(this.call.start);
  }

  /** Whether the blocking flag is spelled out as true, so that it could be changed right here. */
  get saysBlocking(): boolean {
    const flag = this.argument('flag');
    return flag !== undefined && /^(CL_TRUE|CL_BLOCKING|true|1)$/.test(this.source.textOf(flag));
  }

  get start(): number {
    return this.call.start;
  }

  /** Undefined if its queue cannot be named a second time. */
  get spot(): Spot | undefined {
    const { source, statement, call, dialect } = this;
    const queue =
      dialect === 'bindings'
        ? RECEIVER.exec(source.codeOf({ start: statement.start, end: call.start }))?.[1]
        : call.args[0] && source.textOf(call.args[0]);
    return queue && !CHANGES.test(queue)
      ? { source, statement, queue: new QueueText(queue, dialect) }
      : undefined;
  }

  /** The text of an argument, counted from the one after the queue. */
  operand(index: number): string | undefined {
    const argument: Span | undefined = this.call.args[index + Number(this.dialect !== 'bindings')];
    return argument && this.source.textOf(argument);
  }

  waitFor(event: string): string {
    if (this.dialect === 'bindings') return `${event}.wait();`;
    return `clWaitForEvents(${this.dialect === 'script' ? `[${event}]` : `1, &${event}`});`;
  }

  respelled(old: RegExp, text: string): Edit[] | undefined {
    const argument = this.call.args.find((each) => old.test(this.source.textOf(each)));
    return argument && [this.source.replace(argument, text)];
  }

  madeBlocking(): Edit[] | undefined {
    const flag = this.argument('flag');
    const spelled = flag && this.source.textOf(flag);
    return spelled && Object.hasOwn(FLAGS, spelled) ? [this.source.replace(flag, FLAGS[spelled])] : undefined;
  }

  madeBarrier(): Edit[] | undefined {
    const { start, name } = this.call;
    if (!name.endsWith('MarkerWithWaitList')) return undefined;
    return [this.source.replace({ start, end: start + name.length }, name.replace('Marker', 'Barrier'))];
  }

  /** The event that the program keeps already, or else a new one called about `wanted`. */
  event(wanted: string): EventUse | undefined {
    const { source, statement, call } = this;
    const fresh = source.freshName(wanted);
    if (!statement.block) return undefined;

    if (this.dialect === 'script') {
      const before = source.codeOf({ start: statement.start, end: call.start });
      if (!/^;?$/.test(source.codeOf({ start: call.end, end: statement.end }).trim())) return undefined;
      const field = API[this.name].result.kind === 'mapping' ? '.event' : '';
      if (!before) return { event: fresh + field, edits: [source.insert(call.start, `const ${fresh} = `)] };
      const variable = ASSIGNED.exec(before)?.[1];
      return variable ? { event: variable + field, edits: [] } : undefined;
    }
    const index = this.dialect === 'c' ? this.indexOf('event-out') : this.indexOf('list') + 1;
    const spelled = this.spelling(index);
    if (this.indexOf('list') < 0) return undefined;
    if (!NULL.test(spelled)) {
      const variable = /^&\s*([\w.>[\]-]+)$/.exec(spelled)?.[1];
      return variable && !variable.includes('--') ? { event: variable, edits: [] } : undefined;
    }
    const isC = this.dialect === 'c';
    const edits = [
      ...source.beside(statement, 'before', `${isC ? 'cl_event' : 'cl::Event'} ${fresh};`),
      this.given(index, `&${fresh}`),
    ];
    return { event: fresh, edits, release: isC ? `clReleaseEvent(${fresh});` : undefined };
  }

  waitingFor(event: string): Edit[] | undefined {
    const index = this.indexOf('list');
    if (index < 0) return undefined;
    if (this.dialect === 'script') return [this.listedInScript(index, event)];
    return this.dialect === 'c' ? this.listedInC(index, event) : this.listedInBindings(index, event);
  }

  private listedInScript(index: number, event: string): Edit {
    const { source } = this;
    const events = this.spelling(index);
    if (NULL.test(events) || /^\[\s*\]$/.test(events)) return this.given(index, `[${event}]`);
    const list = this.call.args[index];
    const listed = /^\[([^]*?),?\s*\]$/.exec(source.codeOf(list))?.[1];
    return listed
      ? source.insert(list.start + 1 + listed.length, `, ${event}`)
      : source.replace(list, `[...${events}, ${event}]`);
  }

  private listedInC(index: number, event: string): Edit[] | undefined {
    const { source, statement } = this;
    const [count, array] = [Number(this.spelling(index)), this.spelling(index + 1)];
    if (count === 0) return [this.given(index, '1'), this.given(index + 1, `&${event}`)];
    const isOne = count === 1 && array.startsWith('&');
    if (!isOne && !(count <= MAX_LISTED && /^\w+$/.test(array))) return undefined;
    const listed = isOne ? [array.slice(1)] : Array.from({ length: count }, (_, i) => `${array}[${i}]`);
    const events = `{${[...listed, event].join(', ')}}`;
    const counted = this.given(index, String(count + 1));
    if (source.file.endsWith('.c')) return [counted, this.given(index + 1, `(cl_event[])${events}`)];
    // C++ has no compound literals.
    const name = source.freshName('wait_list');
    return [
      ...source.beside(statement, 'before', `cl_event ${name}[] = ${events};`),
      counted,
      this.given(index + 1, name),
    ];
  }

  private listedInBindings(index: number, event: string): Edit[] | undefined {
    const { source, statement } = this;
    const list = this.spelling(index);
    const vector = /^&\s*(\w+)$/.exec(list)?.[1];
    if (vector) return source.beside(statement, 'before', `${vector}.push_back(${event});`);
    if (!NULL.test(list)) return undefined;
    const name = source.freshName('wait_list');
    return [
      ...source.beside(statement, 'before', `std::vector<cl::Event> ${name}{${event}};`),
      this.given(index, `&${name}`),
    ];
  }

  /** An argument that is left out reads as null. */
  private spelling(index: number): string {
    const argument: Span | undefined = this.call.args[index];
    return argument ? this.source.textOf(argument) : 'null';
  }

  /** Sets an argument, and those before it that were left out. */
  private given(index: number, text: string): Edit {
    const { args, end } = this.call;
    if (index < args.length) return this.source.replace(args[index], text);
    const listAt = this.indexOf('list');
    const defaults = Array.from({ length: index - args.length }, (_, i) =>
      this.dialect === 'script' ? 'null' : args.length + i < listAt ? 'cl::NullRange' : 'nullptr',
    );
    return this.source.insert(
      args.at(-1)?.end ?? end - 1,
      `${args.length > 0 ? ', ' : ''}${[...defaults, text].join(', ')}`,
    );
  }

  private argument(kind: Parameter['kind']): Span | undefined {
    return this.call.args[this.indexOf(kind)];
  }

  /** The position of the last parameter of a kind, or -1. The bindings take what a script does, but the queue. */
  private indexOf(kind: Parameter['kind']): number {
    const { parameters }: ApiFunction = API[this.name];
    const index = parameters.findLastIndex((parameter) => parameter.kind === kind);
    if (index < 0) return -1;
    const earlier = parameters.slice(0, index);
    if (this.dialect === 'c') return earlier.flatMap(expandToC).length;
    return earlier.filter(isScriptParameter).length - Number(this.dialect === 'bindings');
  }
}
