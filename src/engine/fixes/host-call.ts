// A call of the OpenCL API as its host wrote it: in a script, in C, or through the C++ bindings.

import { expandToC } from '../../spec/api/c-signature.ts';
import { API, type ApiName } from '../../spec/api/index.ts';
import type { ApiFunction, Parameter } from '../../spec/api/parameters.ts';
import { isScriptParameter } from '../../spec/api/script-signature.ts';
import type { Call, Edit, Source } from './source.ts';
import type { Span, Statement } from './statements.ts';

type Dialect = 'script' | 'c' | 'bindings';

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
const RECEIVER = /((?:\w+(?:\[[^\]]*\])*(?:\.|->))+)$/;
const ASSIGNED = /^(?:(?:const|let|var)\s+)?([\w$.]+(?:\[[^\]]*\])*)\s*(?::[^=]+)?=\s*$/;

export function findHostCall(source: Source, line: number, name: ApiName): HostCall | undefined {
  const direct = source.callAt(line, name);
  const method = name === 'clWaitForEvents' ? 'wait|[wW]aitForEvents' : name[2].toLowerCase() + name.slice(3);
  const call = direct ?? (source.isScript ? undefined : source.callAt(line, method));
  const statement = call && source.around(call.start)[0];
  if (!call || !statement) return undefined;
  return new HostCall(source, name, call, statement, source.isScript ? 'script' : direct ? 'c' : 'bindings');
}

export class HostCall {
  constructor(
    readonly source: Source,
    private readonly name: ApiName,
    private readonly call: Call,
    readonly statement: Statement,
    private readonly dialect: Dialect,
  ) {}

  get line(): number {
    return this.source.lines.lineAt(this.call.start);
  }

  /** Whether the blocking flag is spelled out as true, so that it could be changed right here. */
  get saysBlocking(): boolean {
    const flag = this.argument('flag');
    return flag !== undefined && /^(CL_TRUE|CL_BLOCKING|true|1)$/.test(this.source.textOf(flag));
  }

  /** A statement that acts on this call's queue. */
  onQueue(action: 'flush' | 'finish' | 'barrier'): string | undefined {
    const { source, call } = this;
    if (this.dialect === 'bindings') {
      const receiver = RECEIVER.exec(source.codeOf({ start: this.statement.start, end: call.start }))?.[1];
      return receiver && `${receiver}${action === 'barrier' ? 'enqueueBarrierWithWaitList' : action}();`;
    }
    const queue = call.args[0] && source.textOf(call.args[0]);
    // Such an expression might not mean the same queue twice.
    if (!queue || /\+\+|--|=|\w\s*\([^)]|\n/.test(queue)) return undefined;
    if (action !== 'barrier') return `${action === 'flush' ? 'clFlush' : 'clFinish'}(${queue});`;
    return `clEnqueueBarrierWithWaitList(${queue}${this.dialect === 'c' ? ', 0, NULL, NULL' : ''});`;
  }

  waitFor(event: string): string {
    return `clWaitForEvents(${this.dialect === 'script' ? `[${event}]` : `1, &${event}`});`;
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
    let fresh = wanted;
    for (let n = 2; new RegExp(`\\b${fresh}\\b`).test(source.text); n++) fresh = `${wanted}${n}`;
    if (!statement.block || this.dialect === 'bindings') return undefined;

    if (this.dialect === 'script') {
      const before = source.codeOf({ start: statement.start, end: call.start });
      if (!/^;?$/.test(source.codeOf({ start: call.end, end: statement.end }).trim())) return undefined;
      const field = API[this.name].result.kind === 'mapping' ? '.event' : '';
      if (!before) return { event: fresh + field, edits: [source.insert(call.start, `const ${fresh} = `)] };
      const variable = ASSIGNED.exec(before)?.[1];
      return variable ? { event: variable + field, edits: [] } : undefined;
    }
    const out = this.argument('event-out');
    if (!out) return undefined;
    const spelled = source.textOf(out);
    if (!NULL.test(spelled)) {
      const variable = /^&\s*([\w.>[\]-]+)$/.exec(spelled)?.[1];
      return variable && !variable.includes('--') ? { event: variable, edits: [] } : undefined;
    }
    const edits = [
      ...source.beside(statement, 'before', `cl_event ${fresh};`),
      source.replace(out, `&${fresh}`),
    ];
    return { event: fresh, edits, release: `clReleaseEvent(${fresh});` };
  }

  waitingFor(event: string): Edit[] | undefined {
    const { source, call } = this;
    const index = this.indexOf('list');
    if (index < 0 || this.dialect === 'bindings') return undefined;
    const list = call.args.at(index);

    if (this.dialect === 'c') {
      const array = call.args.at(index + 1);
      if (!list || !array) return undefined;
      const [count, events] = [source.textOf(list), source.textOf(array)];
      if (count === '0' && NULL.test(events))
        return [source.replace(list, '1'), source.replace(array, `&${event}`)];
      // C++ has no compound literals.
      if (count !== '1' || !events.startsWith('&') || !source.file.endsWith('.c')) return undefined;
      return [source.replace(list, '2'), source.replace(array, `(cl_event[]){${events.slice(1)}, ${event}}`)];
    }
    if (!list)
      return [
        source.insert(call.args.at(-1)!.end, `${', null'.repeat(index - call.args.length)}, [${event}]`),
      ];
    const events = source.textOf(list);
    if (NULL.test(events) || /^\[\s*\]$/.test(events)) return [source.replace(list, `[${event}]`)];
    const listed = /^\[([^]*?),?\s*\]$/.exec(source.codeOf(list))?.[1];
    if (listed) return [source.insert(list.start + 1 + listed.length, `, ${event}`)];
    return [source.replace(list, `[...${events}, ${event}]`)];
  }

  private argument(kind: Parameter['kind']): Span | undefined {
    return this.call.args[this.indexOf(kind)];
  }

  /** The position of the last parameter of a kind, or -1. Of the bindings' own order, only the flag's is known. */
  private indexOf(kind: Parameter['kind']): number {
    const { parameters }: ApiFunction = API[this.name];
    const index = parameters.findLastIndex((parameter) => parameter.kind === kind);
    if (index < 0) return -1;
    const earlier = parameters.slice(0, index);
    if (this.dialect === 'c') return earlier.flatMap(expandToC).length;
    return this.dialect === 'script' ? earlier.filter(isScriptParameter).length : index - 1;
  }
}
