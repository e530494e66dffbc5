// The statements of one function or block (C99 6.8).

import { unreachable } from '../../spec/unreachable.ts';
import { convertScalar } from '../arithmetic.ts';
import { ABANDONED, didYouMean, lineOf } from '../diagnostics.ts';
import type { CompoundSyntax, ExpressionSyntax, LabelSyntax, StatementSyntax } from '../parse/syntax.ts';
import { locate, type Token } from '../token.ts';
import type { Expression, Label, Statement } from '../tree.ts';
import { INT, isInteger, LONG, type ScalarType } from '../types.ts';
import type { Checker } from './checker.ts';
import { declaration } from './declarations.ts';
import { constant, promote } from './nodes.ts';
import { assignable, integerConstant, quoted, toCondition, valueOf } from './values.ts';

type Syntax<Kind> = StatementSyntax & { kind: Kind };

interface OpenSwitch {
  type: ScalarType;
  /** The key of `default` is null. */
  labels: Map<bigint | null, { at: Token; label: Label }>;
}

/** `infersResult` is for a block literal that does not say what it returns: its first `return` decides. */
export function checkBody(checker: Checker, syntax: CompoundSyntax, infersResult: boolean): Statement[] {
  return new Body(checker, infersResult).check(syntax);
}

class Body {
  private readonly checker: Checker;
  private readonly labels = new Map<string, { label: Label; at: Token; defined: boolean }>();
  private readonly switches: OpenSwitch[] = [];
  private loops = 0;
  private infersResult: boolean;
  private returns = false;
  /** A syntax error may have hidden a label or a `return`. */
  private skipped = false;

  constructor(checker: Checker, infersResult: boolean) {
    this.checker = checker;
    this.infersResult = infersResult;
  }

  check(syntax: CompoundSyntax): Statement[] {
    const { report, frame } = this.checker;
    const body = this.list(syntax.body);
    // With its first `return` lost, the block's type is unknown.
    if (this.infersResult && (this.returns || this.skipped)) throw ABANDONED;
    if (this.skipped) return body;
    const defined = [...this.labels.values()].filter((entry) => entry.defined).map(({ label }) => label.name);
    for (const [name, { at, defined: found }] of this.labels) {
      if (!found) report.error(at, `this function has no label '${name}'${didYouMean(name, defined)}`);
    }
    const { returns, name } = frame.function;
    if (!this.returns && returns.kind !== 'void') {
      report.warn(
        frame.facts.definedAt ?? syntax.at,
        `'${name}' should return ${quoted(returns)}, but has no 'return'`,
      );
    }
    return body;
  }

  private list(items: StatementSyntax[]): Statement[] {
    return items.flatMap((item) => this.checker.recover(() => this.statement(item)) ?? []);
  }

  private single(syntax: StatementSyntax): Statement {
    const body = this.list([syntax]);
    return body.length === 1 ? body[0] : { kind: 'block', location: locate(syntax.at), body };
  }

  /** A mistake in a condition does not keep the statements under it from being checked. */
  private condition(syntax: ExpressionSyntax): Expression {
    const { checker } = this;
    if (syntax.kind === 'assign' && syntax.at.text === '=') {
      checker.report.warn(syntax.at, "this condition assigns; write '==' to compare, or add parentheses");
    }
    const checked = checker.recover(() => toCondition(checker, valueOf(checker, syntax), syntax.at));
    return checked ?? constant(0n, INT, locate(syntax.at));
  }

  private statement(syntax: StatementSyntax): Statement[] {
    const { checker } = this;
    const { at } = syntax;
    const location = locate(at);
    switch (syntax.kind) {
      case 'skipped':
      case 'declaration':
      case 'assertion':
        this.skipped ||= syntax.kind === 'skipped';
        return declaration(checker, syntax);
      case 'compound':
        return [{ kind: 'block', location, body: checker.scoped(() => this.list(syntax.body)) }];
      case 'expression':
        return [{ kind: 'expression', location, expression: valueOf(checker, syntax.expression) }];
      case 'if':
        return [this.if(syntax)];
      case 'loop':
        return checker.scoped(() => this.loop(syntax));
      case 'switch':
        return [this.switch(syntax)];
      case 'labeled': {
        const labels = syntax.labels.flatMap((label) => checker.recover(() => this.label(label)) ?? []);
        return [...labels, ...this.list([syntax.body])];
      }
      case 'goto':
        return [{ kind: 'goto', location, label: this.named(at).label }];
      case 'break':
        if (this.loops + this.switches.length === 0)
          checker.report.fail(at, "this 'break' is in no loop or 'switch'");
        return [{ kind: 'break', location }];
      case 'continue':
        if (this.loops === 0) checker.report.fail(at, "this 'continue' is in no loop");
        return [{ kind: 'continue', location }];
      case 'return':
        return this.return(syntax);
      default:
        return unreachable(syntax);
    }
  }

  /** Walks `else if` in a loop, since a long chain would use up a worker's stack. */
  private if(first: Syntax<'if'>): Statement {
    const chain: (Statement & { kind: 'if' })[] = [];
    let rest: StatementSyntax | null = first;
    for (; rest?.kind === 'if'; rest = rest.alternative) {
      const condition = this.condition(rest.condition);
      const consequent = this.single(rest.consequent);
      chain.push({ kind: 'if', location: locate(rest.at), condition, consequent, alternative: null });
    }
    for (const [i, link] of chain.entries()) link.alternative = chain[i + 1] ?? (rest && this.single(rest));
    return chain[0];
  }

  private loop(syntax: Syntax<'loop'>): Statement[] {
    const { checker } = this;
    const { at, start, step: stepSyntax, unroll } = syntax;
    const location = locate(at);
    if (unroll && integerConstant(checker, unroll, 'an unroll factor') < 1n)
      checker.report.fail(unroll.at, 'an unroll factor must be 1 or more');
    const before = start ? this.list([start]) : [];
    const condition = syntax.condition && this.condition(syntax.condition);
    const step = stepSyntax && checker.recover(() => valueOf(checker, stepSyntax));
    this.loops++;
    const body = this.single(syntax.body);
    this.loops--;
    const loop: Statement = { kind: 'loop', location, testFirst: at.text !== 'do', condition, step, body };
    return start ? [{ kind: 'block', location, body: [...before, loop] }] : [loop];
  }

  private switch(syntax: Syntax<'switch'>): Statement {
    const { checker } = this;
    const location = locate(syntax.at);
    const value =
      checker.recover(() => {
        const given = valueOf(checker, syntax.value);
        if (isInteger(given.type)) return promote(given);
        return checker.report.fail(syntax.value.at, `'switch' needs an integer, not ${quoted(given.type)}`);
      }) ?? constant(0n, LONG, location);
    const labels: OpenSwitch['labels'] = new Map();
    this.switches.push({ type: value.type as ScalarType, labels });
    const body = this.single(syntax.body);
    this.switches.pop();
    const cases = [...labels].flatMap(([key, { label }]) => (key === null ? [] : [{ value: key, label }]));
    return { kind: 'switch', location, value, cases, default: labels.get(null)?.label ?? null, body };
  }

  private named(at: Token): { label: Label; at: Token; defined: boolean } {
    let entry = this.labels.get(at.text);
    if (!entry) this.labels.set(at.text, (entry = { label: { name: at.text }, at, defined: false }));
    return entry;
  }

  private label(syntax: LabelSyntax): Statement {
    const { checker } = this;
    const { at } = syntax;
    const location = locate(at);
    if (syntax.kind === 'label') {
      const entry = this.named(at);
      if (entry.defined)
        checker.report.fail(at, `the label '${at.text}' is already on ${lineOf(entry.at, at)}`);
      Object.assign(entry, { at, defined: true });
      return { kind: 'label', location, label: entry.label };
    }
    const { type, labels } =
      this.switches.at(-1) ?? checker.report.fail(at, `this '${at.text}' is in no 'switch'`);
    const key =
      syntax.kind === 'case'
        ? BigInt(convertScalar(integerConstant(checker, syntax.value, "a 'case'"), type))
        : null;
    const label = { name: key === null ? 'default' : `case ${key}` };
    const earlier = labels.get(key);
    if (earlier) checker.report.fail(at, `'${label.name}' is already on ${lineOf(earlier.at, at)}`);
    labels.set(key, { at, label });
    return { kind: 'label', location, label };
  }

  private return({ at, value: syntax }: Syntax<'return'>): Statement[] {
    const { checker } = this;
    const { function: current } = checker.frame;
    const location = locate(at);
    this.returns = true;
    const value = syntax && valueOf(checker, syntax);
    if (this.infersResult && value) current.returns = value.type;
    this.infersResult = false;
    const { returns, name, origin } = current;
    const who = origin === 'block' ? 'this block' : `'${name}'`;
    if (returns.kind !== 'void') {
      if (!value) return checker.report.fail(at, `${who} must return ${quoted(returns)}`);
      return [
        {
          kind: 'return',
          location,
          value: assignable(checker, value, returns, syntax?.at ?? at, `for the result of ${who}`),
        },
      ];
    }
    if (value && value.type.kind !== 'void')
      checker.report.fail(at, `${who} returns void, so 'return' takes no value`);
    const leave: Statement = { kind: 'return', location, value: null };
    return value ? [{ kind: 'expression', location, expression: value }, leave] : [leave];
  }
}
