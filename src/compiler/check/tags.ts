// Structs, unions and enums (C99 6.7.2.1 to 6.7.2.3).

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { convertScalar } from '../arithmetic.ts';
import { ABANDONED, lineOf } from '../diagnostics.ts';
import type { Attribute, Declarator, EnumSyntax, Specifiers, StructSyntax } from '../parse/syntax.ts';
import type { Token } from '../token.ts';
import {
  alignOf,
  CHAR,
  CLK_EVENT,
  INT,
  LONG,
  QUEUE,
  SHORT,
  UCHAR,
  UINT,
  ULONG,
  USHORT,
  type Member,
  type StructType,
  type Type,
} from '../types.ts';
import type { Checker, Qualified } from './checker.ts';
import { isPacked, layOut, requestedAlignment } from './layout.ts';
import { pathsOf, WITH_CONST_MEMBER, WITH_FAULTY_MEMBER } from './places.ts';
import { innermost, integerConstant, quoted, requireComplete } from './values.ts';

/** How a member's type is found. */
export interface TypeRules {
  base(checker: Checker, specifiers: Specifiers): Qualified;
  derive(checker: Checker, base: Qualified, declarator: Declarator): Qualified;
}

/** `hides` makes a tag that an outer scope has declared count as new. */
function findTag(
  checker: Checker,
  keyword: Token,
  tag: Token,
  hides: boolean,
): { at: Token; type: Type } | undefined {
  const scope = hides ? checker.scope : checker.scopes.findLast(({ tags }) => tags.has(tag.text));
  const found = scope?.tags.get(tag.text);
  if (!found && !hides && checker.lookup(tag.text)?.kind === 'faulty') throw ABANDONED;
  if (found && found.at.text !== keyword.text) {
    checker.report.fail(
      tag,
      `'${tag.text}' is the ${found.at.text} of ${lineOf(found.at, tag)}, not a ${keyword.text}`,
    );
  }
  return found;
}

function alreadyDefined(checker: Checker, keyword: Token, tag: Token, earlier: Token): never {
  return checker.report.fail(
    tag,
    `'${keyword.text} ${tag.text}' is already defined on ${lineOf(earlier, tag)}`,
  );
}

const beingDefined = new WeakSet<Type>();

export function structType(checker: Checker, syntax: StructSyntax, rules: TypeRules): Type {
  const { at, tag, members } = syntax;
  const earlier = tag && findTag(checker, at, tag, members !== null);
  if (earlier && !members) return earlier.type;
  const name = `${at.text} ${tag?.text ?? '(unnamed)'}`;
  const fresh: StructType = {
    kind: 'struct',
    union: at.text === 'union',
    name,
    members: null,
    size: 0,
    align: 1,
  };
  const type = (earlier?.type as StructType | undefined) ?? fresh;
  if (earlier && (type.members || beingDefined.has(type))) alreadyDefined(checker, at, tag, earlier.at);
  if (tag) checker.scope.tags.set(tag.text, { at, type });
  if (!members) return type;

  beingDefined.add(type);
  const laid: [Member, number][] = [];
  const names = new Set<string>();
  const packing = Number(
    syntax.attributes.find(({ name }) => name === 'pack')?.text.match(/^(1|2|4|8|16)$/)?.[0] ?? Infinity,
  );
  const add = (qualified: Qualified, name: Token | null, where: Token, attributes: Attribute[]): void => {
    const last = laid.at(-1)?.[0].type;
    if (last?.kind === 'array' && last.length === null)
      checker.report.fail(where, 'no member can follow an array of unknown size');
    checkMember(checker, qualified, where, laid.length > 0 && !type.union);
    for (const added of name ? [name.text] : pathsOf(qualified.type as StructType).keys()) {
      if (names.has(added)) checker.report.fail(where, `${quoted(type)} already has a member '${added}'`);
      if (names.add(added).size > BUILD_LIMITS.parts)
        checker.report.stop(where, `${quoted(type)} passes the limit of ${BUILD_LIMITS.parts} members`);
    }
    const member = {
      name: name?.text ?? '',
      type: qualified.type,
      offset: 0,
      const: qualified.const,
      volatile: qualified.volatile,
    };
    const natural =
      isPacked(attributes) || isPacked(syntax.attributes) ? 1 : (qualified.align ?? alignOf(member.type));
    laid.push([member, Math.min(Math.max(natural, requestedAlignment(checker, attributes)), packing)]);
    if (member.const || WITH_CONST_MEMBER.has(innermost(member.type))) WITH_CONST_MEMBER.add(type);
    if (!name && WITH_FAULTY_MEMBER.has(member.type)) WITH_FAULTY_MEMBER.add(type);
    if (qualified.addressSized) checker.addressSizedMembers.add(member);
  };
  for (const { specifiers, declarators } of members) {
    const sound = checker.recover(() => {
      const [storage] = specifiers.storage;
      if (storage) checker.report.fail(storage.at, `a member cannot be '${storage.word}'`);
      const base = rules.base(checker, specifiers);
      const anonymous =
        declarators.length === 0 && specifiers.named?.kind === 'struct' && !specifiers.named.tag;
      if (anonymous) add(base, null, specifiers.at, specifiers.attributes);
      for (const { declarator } of declarators) {
        const attributes = [...specifiers.attributes, ...declarator.attributes];
        add(rules.derive(checker, base, declarator), declarator.name, declarator.at, attributes);
      }
      return true;
    });
    if (!sound) WITH_FAULTY_MEMBER.add(type);
  }
  layOut(checker, type, laid, checker.recover(() => requestedAlignment(checker, syntax.attributes)) ?? 0, at);
  return type;
}

function checkMember(checker: Checker, { type, space }: Qualified, at: Token, mayBeFlexible: boolean): void {
  const { report } = checker;
  const element = innermost(type);
  if (space) report.fail(at, `a member lies wherever its struct does, so it cannot be '${space}'`);
  const opaque = element.kind === 'handle' && element !== QUEUE && element !== CLK_EVENT;
  if (opaque || element.kind === 'image' || element.kind === 'block' || element.kind === 'function') {
    report.fail(at, `a member cannot have type ${quoted(type)}`);
  }
  if (!(mayBeFlexible && type.kind === 'array'))
    requireComplete(checker, type, at, 'cannot declare this member');
}

export function enumType(checker: Checker, { at, tag, members, attributes }: EnumSyntax): Type {
  const earlier = tag && findTag(checker, at, tag, members !== null);
  if (!members) return earlier?.type ?? checker.report.fail(tag ?? at, `'enum ${tag?.text}' is not defined`);
  if (earlier) alreadyDefined(checker, at, tag, earlier.at);
  let next = 0n;
  const values = members.map(({ name, value: syntax }) => {
    const value =
      (syntax && checker.recover(() => integerConstant(checker, syntax, `the value of '${name.text}'`))) ??
      next;
    checker.recover(() => checker.declare(name, { kind: 'enumerator', at: name, value }));
    next = value + 1n;
    return value;
  });
  const candidates = [...(isPacked(attributes) ? [UCHAR, CHAR, USHORT, SHORT] : []), UINT, INT, ULONG];
  const type =
    candidates.find((wide) => values.every((value) => convertScalar(value, wide) === value)) ?? LONG;
  if (tag) checker.scope.tags.set(tag.text, { at, type });
  return type;
}
