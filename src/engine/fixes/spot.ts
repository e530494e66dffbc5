// Where in a host's text a command is enqueued, and how to write more calls on its queue there.

import { addStatement, type Proposal } from './proposal.ts';
import type { Source } from './source.ts';
import type { Statement } from './statements.ts';

export type Dialect = 'script' | 'c' | 'bindings';

/** Writes statements that act on a queue. For the bindings, `expression` ends in `.` or `->`. */
export class QueueText {
  constructor(
    private readonly expression: string,
    private readonly dialect: Dialect,
  ) {}

  /** A queue of which only the variable is known. */
  static named(name: string, source: Source): QueueText | undefined {
    const root = /^([A-Za-z_$][\w$]*)[\w.>[\]-]*$/.exec(name)?.[1];
    if (!root || !source.mentions(root)) return undefined;
    if (source.isScript) return new QueueText(name, 'script');
    const isObject = /\bCommandQueue\b/.test(source.code);
    return isObject ? new QueueText(`${name}.`, 'bindings') : new QueueText(name, 'c');
  }

  get flush(): string {
    return this.call('Flush', []);
  }

  get finish(): string {
    return this.call('Finish', []);
  }

  get barrier(): string {
    return this.enqueue('BarrierWithWaitList', []);
  }

  /** With no wait list and no event. */
  enqueue(command: string, args: string[]): string {
    return this.call(`Enqueue${command}`, this.dialect === 'c' ? [...args, '0', 'NULL', 'NULL'] : args);
  }

  private call(name: string, args: string[]): string {
    if (this.dialect !== 'bindings') return `cl${name}(${[this.expression, ...args].join(', ')});`;
    return `${this.expression}${name[0].toLowerCase()}${name.slice(1)}(${args.join(', ')});`;
  }
}

/** A statement that enqueues a command: itself, or through a macro or a function. */
export interface Spot {
  source: Source;
  statement: Statement;
  queue: QueueText;
}

export function beside({ source, statement }: Spot, side: 'before' | 'after', added: string): Proposal {
  return addStatement(source, statement, side, added);
}
