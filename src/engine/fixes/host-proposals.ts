// Edits of a host that may supply a missing order or flush. Those that hold back the least come first.

import type { ApiName } from '../../spec/api/index.ts';
import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import { commandLocation } from '../../trace/query/commands.ts';
import { rootOf } from '../../trace/query/family.ts';
import { commandName, commandPhrase, kindOf, stringAt } from '../../trace/query/names.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { findHostCall, type HostCall } from './host-call.ts';
import { addStatement, type Proposal, type Sources } from './proposal.ts';
import type { Source } from './source.ts';
import type { Statement } from './statements.ts';

/** The races with the host that waiting for the command ends. */
const MENDED_BY_A_WAIT = ['XFER-4', 'XFER-5', 'MAP-2', 'LIFE-3', 'SVM-4'];

/** `finding.commands` are rows of `trace`. */
export function hostProposals(finding: Finding, trace: Trace, sources: Sources): Proposal[] {
  const { kind, rule = '', locations } = finding;
  const { queue } = trace.commands;
  const rows = finding.commands
    .slice(0, 2)
    .map((row) => rootOf(trace, row))
    .filter((row) => queue[row] !== NONE);
  if (rows.length === 0) return [];

  const proposer = new Proposer(trace, sources);
  let proposals: Iterable<Proposal | undefined> = [];
  if (kind === 'missing-flush') proposals = proposer.flush(rows[0], locations[1]);
  else if (kind !== 'mapped-access' && MENDED_BY_A_WAIT.includes(rule))
    proposals = proposer.wait(rows[0], locations[0]);
  else if (['command-race', 'shared-buffer', 'mapped-access'].includes(kind) && rows.length === 2)
    proposals = proposer.order(Math.min(...rows), Math.max(...rows));
  return [...proposals].filter((proposal) => proposal !== undefined);
}

class Proposer {
  constructor(
    private readonly trace: Trace,
    private readonly sources: Sources,
  ) {}

  *flush(command: number, waiting: Location | undefined): Generator<Proposal | undefined> {
    const call = this.callOf(command);
    if (!call) return;
    yield after(call, call.onQueue('flush'));
    if (waiting) yield this.before(waiting, call, call.onQueue('flush'));
  }

  *wait(command: number, use: Location): Generator<Proposal | undefined> {
    const call = this.callOf(command);
    if (!call) return;
    yield this.blocking(command, call);
    const kept = call.event(this.eventName(command));
    const wait = kept && !kept.release ? this.before(use, call, call.waitFor(kept.event)) : undefined;
    if (wait && this.seesVariablesOf(call, use)) yield { ...wait, edits: [...kept!.edits, ...wait.edits] };
    yield this.before(use, call, call.onQueue('finish'));
    yield after(call, call.onQueue('finish'));
  }

  *order(first: number, second: number): Generator<Proposal | undefined> {
    const { queue } = this.trace.commands;
    const [earlier, later] = [this.callOf(first), this.callOf(second)];
    const sharesQueue = queue[first] === queue[second];
    if (sharesQueue) yield this.markerToBarrier(first, second);
    if (earlier && later) yield this.waitList(first, second, earlier, later);
    if (sharesQueue) {
      const barrier = later?.onQueue('barrier');
      if (later && barrier) yield addStatement(later.source, later.statement, 'before', barrier);
      else if (earlier) yield after(earlier, earlier.onQueue('barrier'));
    } else if (earlier) {
      yield this.blocking(first, earlier);
      if (later) yield this.before(commandLocation(this.trace, second), earlier, earlier.onQueue('finish'));
      yield after(earlier, earlier.onQueue('finish'));
    }
  }

  private markerToBarrier(first: number, second: number): Proposal | undefined {
    const { queue } = this.trace.commands;
    let row = second - 1;
    while (row > first && (queue[row] !== queue[first] || kindOf(this.trace, row) !== 'marker')) row--;
    const marker = row > first ? this.callOf(row) : undefined;
    const edits = marker?.madeBarrier();
    return edits && { title: `Make the marker on line ${marker!.line} a barrier`, edits };
  }

  private waitList(first: number, second: number, earlier: HostCall, later: HostCall): Proposal | undefined {
    const { trace } = this;
    const { queue, promised, call } = trace.commands;
    const kept = earlier.event(this.eventName(first));
    const listed = kept && later.waitingFor(kept.event);
    if (!kept || !listed || !this.seesVariablesOf(earlier, commandLocation(this.trace, second)))
      return undefined;

    let title = `Make ${commandPhrase(trace, second)} on line ${later.line} wait for the event of ${commandPhrase(trace, first)}`;
    const edits = [...kept.edits, ...listed];
    if (kept.release) {
      const lastUse = later.source
        .around(later.statement.start)
        .find(({ block }) => block === earlier.statement.block);
      edits.push(...later.source.beside(lastUse!, 'after', kept.release));
    }
    // FLUSH-5.
    if (queue[first] !== queue[second] && (promised[first] === NONE || promised[first] > call[second])) {
      const flush = after(earlier, earlier.onQueue('flush'));
      if (!flush) return undefined;
      edits.push(...flush.edits);
      title += ', and flush its queue';
    }
    return { title, edits };
  }

  private blocking(command: number, call: HostCall): Proposal | undefined {
    const edits = call.madeBlocking();
    return (
      edits && { title: `Make ${commandPhrase(this.trace, command)} on line ${call.line} blocking`, edits }
    );
  }

  /** Ahead of a line, but outside any loop or branch that does not hold `call` too, and in the same function. */
  private before({ file, line }: Location, call: HostCall, added: string | undefined): Proposal | undefined {
    const source = this.sources(file);
    if (!added || source !== call.source) return undefined;
    const holdsCall = ({ start, end }: Statement): boolean =>
      start <= call.statement.start && call.statement.start < end;
    const outermost = source.around(source.offsetOf(line)).findLast((statement) => !holdsCall(statement));
    if (!outermost?.block || isDefinition(source, outermost)) return undefined;
    return addStatement(source, outermost, 'before', added);
  }

  private seesVariablesOf({ source, statement }: HostCall, { file, line }: Location): boolean {
    const offset = source.offsetOf(line);
    return file === source.file && statement.end <= offset && offset < (statement.block?.end ?? 0);
  }

  private eventName(command: number): string {
    const name =
      kindOf(this.trace, command) === 'kernel'
        ? commandName(this.trace, command)
        : kindOf(this.trace, command);
    return `${name.replace(/\W/g, '')}${this.sources(commandLocation(this.trace, command).file).isScript ? 'Done' : '_done'}`;
  }

  private callOf(command: number): HostCall | undefined {
    const { calls, commands } = this.trace;
    const location: Location | undefined = commandLocation(this.trace, command);
    const name = stringAt(this.trace, calls.name[commands.call[command]]) as ApiName;
    return location && findHostCall(this.sources(location.file), location.line, name);
  }
}

function after({ source, statement }: HostCall, added: string | undefined): Proposal | undefined {
  return added ? addStatement(source, statement, 'after', added) : undefined;
}

function isDefinition(source: Source, statement: Statement): boolean {
  return statement.kind === 'compound' && !/^(\{|try\b)/.test(source.codeOf(statement));
}
