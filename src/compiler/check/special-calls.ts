// The built-ins that no signature describes: printf, the address-space casts, and those that take a block.

import { DEVICE_ENQUEUE } from '../../spec/builtins/constants.ts';
import { counted } from '../../trace/query/units.ts';
import type { ExpressionSyntax } from '../parse/syntax.ts';
import { locate, type Token } from '../token.ts';
import type { Expression } from '../tree.ts';
import {
  CLK_EVENT,
  INT,
  isInteger,
  NDRANGE,
  pointerTo,
  QUEUE,
  UINT,
  type AddressSpace,
  type Type,
} from '../types.ts';
import { intrinsicNode } from './builtin-calls.ts';
import type { Block, Checker, Operand } from './checker.ts';
import { convert } from './nodes.ts';
import { printf } from './printf.ts';
import { assignable, isNull, quoted, toValue, valueOf } from './values.ts';

type SpecialCall = (checker: Checker, at: Token, args: ExpressionSyntax[]) => Expression;

export const SPECIAL_CALLS = new Map<string, SpecialCall>([
  ['printf', printf],
  ['to_global', toSpace],
  ['to_local', toSpace],
  ['to_private', toSpace],
  ['enqueue_kernel', enqueueKernel],
  ['get_kernel_work_group_size', kernelQuery],
  ['get_kernel_preferred_work_group_size_multiple', kernelQuery],
  ['get_kernel_sub_group_count_for_ndrange', kernelQuery],
  ['get_kernel_max_sub_group_size_for_ndrange', kernelQuery],
]);

export function requireCount(checker: Checker, at: Token, wanted: number, given: number): void {
  if (given !== wanted)
    checker.report.fail(at, `'${at.text}' takes ${counted(wanted, 'argument')}, not ${given}`);
}

function toSpace(checker: Checker, at: Token, args: ExpressionSyntax[]): Expression {
  requireCount(checker, at, 1, args.length);
  const pointer = valueOf(checker, args[0]);
  const { type } = pointer;
  if (type.kind !== 'pointer' || type.space === 'constant') {
    return checker.report.fail(at, `'${at.text}' takes a generic pointer, not ${quoted(type)}`);
  }
  const space = at.text.slice('to_'.length) as AddressSpace;
  return intrinsicNode(checker, at, at.text, [convert(pointer, { ...type, space: 'generic' })], {
    ...type,
    space,
  });
}

/** DEV-18. */
function childBlock(checker: Checker, operand: Operand, at: Token): Block {
  const { report } = checker;
  if (operand.kind !== 'block')
    return report.fail(at, `expected a block such as ^{ ... }, not ${quoted(operand.type)}`);
  const { returns, parameters } = operand.type;
  if (returns.kind !== 'void')
    report.fail(at, `an enqueued block must return void, not ${quoted(returns)} (DEV-18)`);
  const wrong = parameters.find(
    (type) => type.kind !== 'pointer' || type.space !== 'local' || type.target.kind !== 'void',
  );
  if (wrong)
    report.fail(at, `an enqueued block's parameters must be 'local void *', not ${quoted(wrong)} (DEV-18)`);
  return operand;
}

/** DEV-17. What a generic pointer points to shows only when the program runs. */
function checkCaptures(checker: Checker, block: Block, at: Token): void {
  for (const [i, { type }] of block.captures.entries()) {
    if (type.kind !== 'pointer' || (type.space !== 'private' && type.space !== 'local')) continue;
    const { name } = block.function.parameters[i];
    const fix = type.target.kind === 'array' ? 'wrap the array in a struct to copy it, or use' : 'use';
    checker.report.fail(
      at,
      `this block uses '${name}', but a child kernel cannot reach its parent's ${type.space} memory; ${fix} a global buffer (DEV-17)`,
    );
  }
}

function enqueueKernel(checker: Checker, at: Token, args: ExpressionSyntax[]): Expression {
  const { report } = checker;
  const operands = args.map((arg) => checker.rules.operand(checker, arg));
  const position = operands.findIndex(({ kind }) => kind === 'block');
  if (position !== 3 && position !== 6) {
    report.fail(
      at,
      "'enqueue_kernel' takes (queue, flags, ndrange, block), or (queue, flags, ndrange, count, wait list, event, block)",
    );
  }
  const argument = (i: number, type: Type): Expression => {
    const value = toValue(checker, operands[i], args[i].at);
    const fits =
      type.kind === 'pointer'
        ? isNull(checker, value) || (value.type.kind === 'pointer' && value.type.target === type.target)
        : type.kind !== 'scalar' || isInteger(value.type);
    const context = `for argument ${i + 1} of 'enqueue_kernel'`;
    if (!fits) report.fail(args[i].at, `cannot convert ${quoted(value.type)} to ${quoted(type)} ${context}`);
    return assignable(checker, value, type, args[i].at, context);
  };
  const [queue, flags, range] = [QUEUE, INT, NDRANGE].map((type, i) => argument(i, type));
  const events =
    position === 3
      ? null
      : {
          count: argument(3, UINT),
          waitList: argument(4, pointerTo(CLK_EVENT, 'generic', { const: true })),
          result: argument(5, pointerTo(CLK_EVENT, 'generic')),
        };
  const block = childBlock(checker, operands[position], args[position].at);
  checkCaptures(checker, block, args[position].at);
  const { parameters } = block.type;
  const sizes = args.length - position - 1;
  if (sizes !== parameters.length) {
    const wanted = `${counted(parameters.length, 'local pointer')}, so ${counted(parameters.length, 'size')} in bytes`;
    report.fail(at, `the block takes ${wanted} must follow it, not ${sizes} (DEV-18)`);
  }
  const localSizes = parameters.map((_, i) => argument(position + 1 + i, UINT));

  const { function: parent, facts } = checker.frame;
  parent.intrinsics.add('enqueue_kernel');
  parent.enqueues.add(block.function);
  if (flags.kind !== 'integer' || Number(flags.value) === DEVICE_ENQUEUE.CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP) {
    facts.usesGroupScope = true;
  }
  return {
    kind: 'enqueue-kernel',
    type: INT,
    location: locate(at),
    queue,
    flags,
    range,
    events,
    block,
    localSizes,
  };
}

function kernelQuery(checker: Checker, at: Token, args: ExpressionSyntax[]): Expression {
  const name = at.text;
  const hasRange = name.endsWith('_for_ndrange');
  requireCount(checker, at, hasRange ? 2 : 1, args.length);
  const range = hasRange
    ? assignable(checker, valueOf(checker, args[0]), NDRANGE, args[0].at, `for argument 1 of '${name}'`)
    : null;
  const last = args[args.length - 1];
  const block = childBlock(checker, checker.rules.operand(checker, last), last.at);
  checker.frame.function.intrinsics.add(name);
  return { kind: 'kernel-query', type: UINT, location: locate(at), name, range, block: block.function };
}
