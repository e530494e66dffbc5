// Leads from the commands and calls of a run back to the host's text.

import type { ApiName } from '../../spec/api/index.ts';
import type { Location } from '../../trace/location.ts';
import { commandLocation } from '../../trace/query/commands.ts';
import { queueName, stringAt } from '../../trace/query/names.ts';
import type { Trace } from '../../trace/trace.ts';
import { findHostCall, type HostCall } from './host-call.ts';
import { addStatement, type Proposal, type Sources } from './proposal.ts';
import type { Source } from './source.ts';
import { QueueText, type Spot } from './spot.ts';
import { holds, type Statement } from './statements.ts';

const MAX_CALLERS = 2;

export class HostText {
  constructor(
    readonly trace: Trace,
    readonly sources: Sources,
  ) {}

  /** `row` is of the trace's calls. */
  call(row: number): HostCall | undefined {
    const { calls, sites } = this.trace;
    const location: Location | undefined = sites[calls.site[row]];
    const name = stringAt(this.trace, calls.name[row]) as ApiName;
    return location && findHostCall(this.sources(location.file), location.line, name);
  }

  callOf(command: number): HostCall | undefined {
    return this.call(this.trace.commands.call[command]);
  }

  /** An edit of a function with several callers would hold them all back, so the caller comes first. */
  spotsOf(command: number): Spot[] {
    const { trace } = this;
    const { file, line } = commandLocation(trace, command);
    const source = this.sources(file);
    const name = queueName(trace, trace.commands.queue[command]);
    const root = name.split(/\W/)[0];
    const queue = QueueText.named(name, source);
    const spotsAt = (statements: Statement[]): Spot[] =>
      queue ? statements.map((statement) => ({ source, statement, queue })) : [];

    const call = this.callOf(command);
    const onLine = source.statementsOn(line);
    const hidden =
      call?.statement ?? onLine.find((statement) => source.mentions(root, statement)) ?? onLine[0];
    if (!hidden) return [];
    const { callers, hasBody } = source.functionAround(call?.start ?? hidden.start);
    const own = !hasBody ? [] : call?.spot ? [call.spot] : spotsAt([hidden]);
    const likely = [
      ...callers.slice(trace.commands.occurrence[command]).slice(0, 1),
      ...callers.filter((caller) => source.mentions(root, caller)),
      ...callers.slice(-1),
    ];
    const outer = spotsAt([...new Set(likely)].slice(0, MAX_CALLERS));
    return callers.length > 1 ? [...outer, ...own] : [...own, ...outer];
  }

  /** Ahead of a line, but outside any loop or branch that does not hold `spot` too, and in the same function. */
  before(use: Location, spot: Pick<Spot, 'source' | 'statement'>, added: string): Proposal | undefined {
    const neighbour = this.apartFrom(use, spot);
    return neighbour && addStatement(spot.source, neighbour, 'before', added);
  }

  /** The largest statement round a line that leaves out `statement`, if they are in one function. */
  apartFrom(
    { file, line }: Location,
    { source, statement }: Pick<Spot, 'source' | 'statement'>,
  ): Statement | undefined {
    if (source.file !== file) return undefined;
    const outermost = source
      .around(source.offsetOf(line))
      .findLast((outer) => !holds(outer, statement.start));
    return outermost?.block && !isDefinition(source, outermost) ? outermost : undefined;
  }
}

function isDefinition(source: Source, statement: Statement): boolean {
  return statement.kind === 'compound' && !/^(\{|try\b)/.test(source.codeOf(statement));
}
