// Lowers the typed tree's statements to blocks.

import { unreachable } from '../../spec/unreachable.ts';
import type { Expression, Label, Statement } from '../tree.ts';
import type { Context } from './context.ts';
import { conditionOf } from './expressions.ts';
import { type Block, newBlock } from './ir.ts';
import { bindingOf, initialize, storeTo, targetOf, undefine } from './places.ts';

type Of<Kind> = Statement & { kind: Kind };

export function lowerStatement(context: Context, statement: Statement): void {
  const { frame } = context;
  switch (statement.kind) {
    case 'block':
      return block(context, statement);
    case 'expression':
      context.evaluate(statement.expression, false);
      return;
    case 'declare':
      return declare(context, statement);
    case 'if': {
      const [yes, no, after] = [newBlock(), newBlock(), newBlock()];
      branchOn(context, statement.condition, yes, no, yes);
      lowerStatement(context, statement.consequent);
      context.jump(after, no);
      if (statement.alternative) lowerStatement(context, statement.alternative);
      return context.enter(after);
    }
    case 'loop':
      return loop(context, statement);
    case 'switch':
      return switchOn(context, statement);
    case 'label':
      context.enter(blockAt(context, statement.label));
      context.block.loop = context.blame(statement.location);
      return;
    case 'goto':
      frame.jumps = true;
      return context.jump(blockAt(context, statement.label));
    case 'break':
      return context.jump(frame.breakTo!);
    case 'continue':
      return context.jump(frame.continueTo!);
    case 'return':
      if (statement.value) {
        const { type, location } = statement.value;
        storeTo(context, targetOf(frame.result, type, location), context.evaluate(statement.value));
      }
      return context.jump(frame.exit);
    default:
      return unreachable(statement);
  }
}

function block(context: Context, { body }: Of<'block'>): void {
  const bindings = body.flatMap((inner) =>
    inner.kind === 'declare' ? [bindingOf(context, inner.variable)] : [],
  );
  context.lifetimes.within('block', bindings, () => {
    for (const inner of body) lowerStatement(context, inner);
  });
}

function blockAt({ frame }: Context, label: Label): Block {
  if (!frame.labels.has(label)) frame.labels.set(label, newBlock());
  return frame.labels.get(label)!;
}

function declare(context: Context, { variable, initializer, location }: Of<'declare'>): void {
  const binding = bindingOf(context, variable);
  if (context.frame.jumps) {
    const here = context.block;
    context.block = context.frame.prelude;
    undefine(context, binding, variable);
    context.block = here;
  }
  if (initializer) initialize(context, variable, initializer, location);
  else undefine(context, binding, variable);
}

function branchOn(context: Context, condition: Expression, yes: Block, no: Block, next: Block): void {
  if (condition.kind === 'logical') {
    const second = newBlock();
    if (condition.operator === '&&') branchOn(context, condition.left, second, no, second);
    else branchOn(context, condition.left, yes, second, second);
    return branchOn(context, condition.right, yes, no, next);
  }
  context.branch(context.decide(conditionOf(context, condition), condition.location), yes, no, next);
}

function loop(context: Context, { testFirst, condition, step, body, location }: Of<'loop'>): void {
  const { frame } = context;
  const { breakTo, continueTo } = frame;
  const [test, top, next, after] = [newBlock(), newBlock(), newBlock(), newBlock()];
  test.loop = top.loop = context.blame(location);
  context.jump(testFirst ? test : top, test);
  if (condition) branchOn(context, condition, top, after, top);
  else context.enter(top);
  Object.assign(frame, { breakTo: after, continueTo: next });
  lowerStatement(context, body);
  Object.assign(frame, { breakTo, continueTo });
  context.enter(next);
  if (step) context.evaluate(step, false);
  context.jump(test, after);
}

function switchOn(context: Context, statement: Of<'switch'>): void {
  const { frame } = context;
  const { breakTo } = frame;
  const after = newBlock();
  const value = context.share(context.decide(context.evaluate(statement.value)[0], statement.location));
  const targets = statement.cases.map(({ label }) => blockAt(context, label));
  targets.push(statement.default ? blockAt(context, statement.default) : after);
  const values = statement.cases.map((entry) => BigInt.asIntN(value.type === 'i32' ? 32 : 64, entry.value));
  context.end({ kind: 'switch', args: [value], targets, values });
  Object.assign(frame, { breakTo: after, jumps: true });
  lowerStatement(context, statement.body);
  frame.breakTo = breakTo;
  context.enter(after);
}
