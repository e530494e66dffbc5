// Initializers (C99 6.7.8): braces, designators and omitted braces become a flat list of offsets and values.

import { convertScalar } from '../arithmetic.ts';
import { ABANDONED } from '../diagnostics.ts';
import type { Designator, ExpressionSyntax, InitializerSyntax, ListSyntax } from '../parse/syntax.ts';
import { NO_HALF_ARITHMETIC } from '../refusals.ts';
import { locate, type Token } from '../token.ts';
import type { Expression, Initializer } from '../tree.ts';
import { sizeOf, type ArrayType, type ScalarType, type StructType, type Type } from '../types.ts';
import type { Checker } from './checker.ts';
import { arrayOf } from './layout.ts';
import { stringBytes } from './names.ts';
import { constant, zero } from './nodes.ts';
import { findMember, WITH_FAULTY_MEMBER } from './places.ts';
import { assignable, integerConstant, isHalf, quoted, requireComplete, valueOf } from './values.ts';
import { joinLanes } from './vectors.ts';

type Aggregate = ArrayType | StructType;

/** An object or a part of one. A later initializer replaces an earlier one, so they are kept as a tree at first. */
interface Part {
  type: Type;
  value: Expression | null;
  children: Map<number, Part> | null;
}

/** The next child to be initialized, in an aggregate whose braces are open or omitted. */
interface Cursor {
  part: Part;
  type: Aggregate;
  index: number;
}

const isAggregate = (type: Type): type is Aggregate => type.kind === 'array' || type.kind === 'struct';
const emptyPart = (type: Type): Part => ({ type, value: null, children: null });

/** The result's type is `declared`, with the length filled in if it was an array without one. */
export function initializer(
  checker: Checker,
  declared: Type,
  syntax: InitializerSyntax,
): { type: Type; initializer: Initializer } {
  if (declared.kind !== 'array') requireComplete(checker, declared, syntax.at, 'cannot initialize this');
  const root = emptyPart(declared);
  if (syntax.kind === 'list') fillFromList(checker, root, syntax);
  else if (!fillFromString(checker, root, syntax)) fill(checker, root, valueOf(checker, syntax), syntax.at);

  let type = declared;
  if (type.kind === 'array' && type.length === null) {
    const length = [...(root.children?.keys() ?? [])].reduce((most, index) => Math.max(most, index + 1), 0);
    type = arrayOf(checker, type.element, length, syntax.at);
  }
  const flat: Initializer = [];
  flatten(root, 0, flat);
  return { type, initializer: flat };
}

function flatten({ type, value, children }: Part, offset: number, into: Initializer): void {
  if (value) into.push({ offset, value });
  for (const [index, child] of children ?? []) {
    flatten(
      child,
      offset + (type.kind === 'struct' ? type.members![index].offset : index * sizeOf(child.type)),
      into,
    );
  }
}

function fill(checker: Checker, part: Part, value: Expression, at: Token): void {
  const { type } = part;
  if (type.kind === 'array') checker.report.fail(at, 'an array is initialized with a list in braces');
  if (isHalf(type)) checker.report.fail(at, NO_HALF_ARITHMETIC);
  part.value = assignable(
    checker,
    value,
    type.kind === 'atomic' ? type.value : type,
    at,
    'in this initializer',
  );
  part.children = null;
}

function isCharacterArray(type: Type): type is ArrayType & { element: ScalarType } {
  return type.kind === 'array' && type.element.kind === 'scalar' && /char/.test(type.element.name);
}

function fillFromString(checker: Checker, part: Part, written: ExpressionSyntax): boolean {
  let syntax = written;
  while (syntax.kind === 'group') syntax = syntax.inner;
  const { type } = part;
  if (syntax.kind !== 'string' || !isCharacterArray(type)) return false;
  const bytes = stringBytes(checker, syntax.parts);
  if (bytes.length > (type.length ?? Infinity))
    checker.report.warn(syntax.at, `this string is too long for ${quoted(type)}`);
  const characters = [...bytes, 0].slice(0, type.length ?? Infinity).map((byte, index): [number, Part] => {
    const value = constant(convertScalar(BigInt(byte), type.element), type.element, locate(written.at));
    return [index, { type: type.element, value, children: null }];
  });
  part.children = new Map(characters);
  return true;
}

function fillFromList(checker: Checker, part: Part, list: ListSyntax): void {
  const { type } = part;
  const [first] = list.items;
  part.value = part.children = null;
  if (!isAggregate(type)) return fillSingle(checker, part, list);
  if (
    first?.designators.length === 0 &&
    first.value.kind !== 'list' &&
    fillFromString(checker, part, first.value)
  )
    return;

  const path: Cursor[] = [{ part, type, index: 0 }];
  for (const { designators, value } of list.items) {
    if (designators.length > 0) designate(checker, path, designators);
    while (path.length > 1 && isFull(path[path.length - 1])) {
      path.pop();
      step(path[path.length - 1]);
    }
    if (!isFull(path[path.length - 1])) fillNext(checker, path, value);
    else if (WITH_FAULTY_MEMBER.has(type)) throw ABANDONED;
    else {
      checker.report.warn(value.at, `${quoted(type)} has no room for this value`);
      if (value.kind !== 'list') checker.unevaluated(() => valueOf(checker, value));
    }
  }
}

/** Braces around a scalar or a vector. */
function fillSingle(checker: Checker, part: Part, { at, items }: ListSyntax): void {
  const { type } = part;
  const designator = items.find(({ designators }) => designators.length > 0)?.designators[0];
  if (designator) checker.report.fail(designator.at, `${quoted(type)} has no parts to designate`);
  if (items.length === 0) {
    if (type.kind !== 'vector') checker.report.fail(at, `the braces for ${quoted(type)} cannot be empty`);
    return fill(checker, part, zero(type, locate(at)), at);
  }
  const valueIn = (syntax: InitializerSyntax): Expression => {
    if (syntax.kind !== 'list') return valueOf(checker, syntax);
    const inner = emptyPart(type.kind === 'vector' ? type.element : type);
    fillSingle(checker, inner, syntax);
    return inner.value!;
  };
  const values = items.map(({ value }) => valueIn(value));
  if (type.kind === 'vector') part.value = joinLanes(checker, type, values, at);
  else {
    if (items.length > 1)
      checker.report.warn(items[1].value.at, `${quoted(type)} has no room for this value`);
    fill(checker, part, values[0], items[0].value.at);
  }
}

function lengthOf(type: Aggregate): number {
  return type.kind === 'array' ? (type.length ?? Infinity) : type.members!.length;
}

function isFull({ type, index }: Cursor): boolean {
  return index >= lengthOf(type);
}

function step(cursor: Cursor): void {
  cursor.index =
    cursor.type.kind === 'struct' && cursor.type.union ? lengthOf(cursor.type) : cursor.index + 1;
}

function childAt(checker: Checker, { part, type, index }: Cursor, at: Token): Part {
  const children = (part.children ??= new Map());
  let child = children.get(index);
  if (child) return child;
  if (type.kind === 'struct' && type.union) children.clear();
  children.set(index, (child = emptyPart(type.kind === 'array' ? type.element : type.members![index].type)));
  requireComplete(checker, child.type, at, 'cannot initialize this member');
  return child;
}

/** Enters aggregates whose braces are omitted until it finds the part that the value is for. */
function fillNext(checker: Checker, path: Cursor[], syntax: InitializerSyntax): void {
  for (let value: Expression | null = null; ;) {
    const cursor = path[path.length - 1];
    const part = childAt(checker, cursor, syntax.at);
    const { type } = part;
    if (syntax.kind === 'list') fillFromList(checker, part, syntax);
    else if (!fillFromString(checker, part, syntax)) {
      value ??= valueOf(checker, syntax);
      if (isAggregate(type) && value.type !== type && lengthOf(type) > 0) {
        path.push({ part, type, index: 0 });
        continue;
      }
      fill(checker, part, value, syntax.at);
    }
    return step(cursor);
  }
}

function designate(checker: Checker, path: Cursor[], designators: Designator[]): void {
  const { report } = checker;
  path.length = 1;
  const enter = (at: Token): void => {
    const part = childAt(checker, path[path.length - 1], at);
    if (!isAggregate(part.type)) return report.fail(at, `${quoted(part.type)} has no parts to designate`);
    path.push({ part, type: part.type, index: 0 });
  };
  for (const [i, designator] of designators.entries()) {
    const { at } = designator;
    if (i > 0) enter(at);
    const cursor = path[path.length - 1];
    const { type } = cursor;
    if (designator.kind === 'index' && type.kind === 'array') {
      cursor.index = Number(integerConstant(checker, designator.index, 'the index of a designator'));
      if (cursor.index < 0 || isFull(cursor))
        report.fail(at, `index ${cursor.index} lies outside ${quoted(type)}`);
    } else if (designator.kind === 'member' && type.kind === 'struct') {
      for (const [depth, member] of findMember(checker, type, at).entries()) {
        if (depth > 0) enter(at);
        const inner = path[path.length - 1];
        inner.index = (inner.type as StructType).members!.indexOf(member);
      }
    } else
      report.fail(
        at,
        `a part of ${quoted(type)} is designated as ${type.kind === 'array' ? '[index]' : '.member'}`,
      );
  }
}
