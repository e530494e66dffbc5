// Declarations (C99 6.7), with the qualifiers, attributes and block declarators of OpenCL C.

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { didYouMean } from '../diagnostics.ts';
import { NO_PIPES } from '../refusals.ts';
import type { Token } from '../token.ts';
import {
  argumentList,
  assignment,
  atTypeInParentheses,
  conditional,
  expression,
  typeInParentheses,
} from './expressions.ts';
import { KEYWORDS } from './keywords.ts';
import type { NameRole, Parser } from './parser.ts';
import type {
  AssertionSyntax,
  Attribute,
  DeclarationSyntax,
  Declarator,
  DeclaredSyntax,
  Derivation,
  Designator,
  EnumSyntax,
  InitializerSyntax,
  ListSyntax,
  ParametersSyntax,
  Specifiers,
  StructSyntax,
  Word,
} from './syntax.ts';

type Naming = 'named' | 'optional' | 'abstract';

const ATTRIBUTES_WITH_VALUES = new Set([
  'aligned',
  'reqd_work_group_size',
  'work_group_size_hint',
  'opencl_unroll_hint',
  'ext_vector_type',
]);

/** attributes = ("__attribute__" "(" "(" (name arguments?),* ")" ")")* */
export function attributes(parser: Parser, found: Attribute[] = []): Attribute[] {
  while (parser.keyword()?.role === 'attribute') {
    parser.advance();
    const outer = parser.expect('(', 'after __attribute__');
    const inner = parser.expect('(', 'again: an attribute stands in double parentheses');
    do {
      if (parser.token.kind === 'name') limit(parser, found.push(attribute(parser)));
    } while (parser.accept(','));
    parser.close(inner);
    parser.close(outer);
  }
  return found;
}

function limit(parser: Parser, count: number): void {
  if (count <= BUILD_LIMITS.specifiers) return;
  parser.report.stop(
    parser.token,
    `this declaration passes the limit of ${BUILD_LIMITS.specifiers} specifiers or attributes`,
  );
}

function attribute(parser: Parser): Attribute {
  const at = parser.advance();
  const name = at.text.replace(/^__(.*)__$/, '$1');
  if (!parser.at('(')) return { at, name, args: [], text: '' };
  if (ATTRIBUTES_WITH_VALUES.has(name)) return { at, name, args: argumentList(parser), text: '' };
  const opening = parser.advance();
  let text = '';
  for (let open = 0; (open > 0 || !parser.at(')')) && !parser.atEnd() && !parser.at(';');) {
    open += Number(parser.at('(')) - Number(parser.at(')'));
    text += parser.advance().text;
  }
  parser.close(opening);
  return { at, name, args: [], text };
}

/** Whether an undeclared name stands where only a type makes sense. The checker then names the mistake. */
export function atUnknownType(parser: Parser): boolean {
  if (!parser.isName() || parser.roleOf(parser.token)) return false;
  const next = parser.peek();
  if (next.kind === 'name') return next.line === parser.token.line || parser.isName(next);
  return next.text === '*' && parser.isName(parser.peek(2)) && ['=', ';', ','].includes(parser.peek(3).text);
}

/** `typeFirst` holds where no declarator can begin the text, as in a parameter or a cast. */
export function specifiers(parser: Parser, typeFirst: boolean): Specifiers {
  const result: Specifiers = {
    at: parser.token,
    storage: [],
    qualifiers: [],
    basic: [],
    named: null,
    attributes: [],
  };
  for (let count = 0; ; limit(parser, ++count)) {
    const at = parser.token;
    const keyword = parser.keyword();
    const typed = result.named !== null || result.basic.length > 0;
    if (parser.at('__block') || (parser.at('pipe') && !typed && parser.peek().kind === 'name'))
      refuse(parser);
    if (!keyword) {
      const unknown = (): boolean => typeFirst || atUnknownType(parser) || parser.peek().text === '*';
      if (typed || at.kind !== 'name' || !(parser.isTypedefName() || unknown())) break;
      result.named = { kind: 'name', at: parser.advance() };
    } else if (keyword.role === 'attribute') attributes(parser, result.attributes);
    else if (typed && runsOn(parser)) break;
    else if (keyword.role === 'other') break;
    else if (keyword.role === 'storage' || keyword.role === 'qualifier') {
      if (typed && ['=', ';', '['].includes(parser.peek().text) && !result.named) parser.name('a name');
      result[keyword.role === 'storage' ? 'storage' : 'qualifiers'].push({
        at: parser.advance(),
        word: keyword.word,
      });
    } else if (result.named || (typed && keyword.role !== 'basic')) {
      const first = result.named?.kind === 'name' && result.named.at;
      if (first && !parser.isTypedefName(first)) {
        parser.report.fail(
          first,
          `'${first.text}' is no keyword or type${didYouMean(first.text, KEYWORDS.keys())}`,
        );
      }
      parser.report.fail(at, `'${at.text}' follows another type; a declaration has only one`);
    } else if (keyword.role === 'basic') {
      if (keyword.word === 'half' && typed) parser.name('a name');
      result.basic.push({ at: parser.advance(), word: keyword.word });
    } else if (keyword.role === 'typeof') result.named = typeOf(parser);
    else result.named = keyword.word === 'enum' ? enumeration(parser) : parser.nested(structure);
  }
  if (parser.token === result.at) parser.expected(typeFirst ? 'a type' : 'a declaration');
  return result;
}

/** A struct whose closing semicolon is missing runs into the next declaration. */
function runsOn(parser: Parser): boolean {
  const keyword = parser.keyword();
  if (!keyword || parser.peek(-1).text !== '}') return false;
  if (keyword.role === 'storage') return keyword.word === 'kernel' || parser.token.startsLine;
  return keyword.role !== 'qualifier';
}

function refuse(parser: Parser): never {
  const message = parser.at('pipe')
    ? NO_PIPES
    : "OpenCL C has no '__block' variables: a block gets a constant copy of what it captures (DEV-17)";
  return parser.report.fail(parser.token, message);
}

function typeOf(parser: Parser): Specifiers['named'] {
  const at = parser.advance();
  if (atTypeInParentheses(parser)) return { kind: 'typeof', at, operand: typeInParentheses(parser) };
  const opening = parser.expect('(', `after ${at.text}`);
  const operand = parser.nested(expression);
  parser.close(opening);
  return { kind: 'typeof', at, operand };
}

function tagName(parser: Parser, keyword: Token): Token | null {
  return parser.at('{') ? null : parser.name(`the name of the ${keyword.text}`);
}

/** structure = ("struct" | "union") name? ("{" (specifiers declarator,* ";")* "}")? */
function structure(parser: Parser): StructSyntax {
  const at = parser.advance();
  const found = attributes(parser);
  const tag = tagName(parser, at);
  const opening = parser.accept('{');
  if (!opening) return { kind: 'struct', at, tag, members: null, attributes: found };
  const members: DeclarationSyntax[] = [];
  while (!parser.at('}') && !parser.atEnd()) {
    if (parser.accept(';')) continue;
    const member: DeclarationSyntax = {
      kind: 'declaration',
      at: parser.token,
      specifiers: specifiers(parser, true),
      declarators: [],
    };
    if (!parser.at(';')) {
      do {
        if (!parser.at(':'))
          member.declarators.push({ declarator: declarator(parser, 'named'), initializer: null });
        if (parser.at(':'))
          parser.report.fail(parser.token, 'OpenCL C has no bit-fields; use masks and shifts');
      } while (parser.accept(','));
    }
    if (!parser.at('}')) parser.semicolon('after the member');
    members.push(member);
  }
  parser.close(opening);
  return { kind: 'struct', at, tag, members, attributes: attributes(parser, found) };
}

/** enumeration = "enum" name? ("{" (name ("=" conditional)?),+ ","? "}")? */
function enumeration(parser: Parser): EnumSyntax {
  const at = parser.advance();
  const found = attributes(parser);
  const tag = tagName(parser, at);
  const opening = parser.accept('{');
  if (!opening) return { kind: 'enum', at, tag, members: null, attributes: found };
  const members: EnumSyntax['members'] = [];
  do {
    const name = parser.name('the name of an enumerator');
    attributes(parser);
    members.push({ name, value: parser.accept('=') && parser.nested(conditional) });
    parser.declare(name, 'value');
  } while (parser.accept(',') && !parser.at('}'));
  parser.close(opening);
  return { kind: 'enum', at, tag, members, attributes: attributes(parser, found) };
}

function qualifiers(parser: Parser, found: Attribute[]): Word[] {
  const words: Word[] = [];
  for (attributes(parser, found); parser.keyword()?.role === 'qualifier'; attributes(parser, found)) {
    words.push({ word: parser.keyword()!.word, at: parser.advance() });
  }
  return words;
}

/** declarator = (("*" | "^") qualifiers)* (name | "(" declarator ")")? ("[" assignment? "]" | parameters)* */
export function declarator(parser: Parser, naming: Naming): Declarator {
  const start = parser.token;
  const found = attributes(parser);
  const prefixes: Derivation[] = [];
  while (parser.at('*') || parser.at('^')) {
    const at = parser.advance();
    prefixes.push({ kind: at.text === '*' ? 'pointer' : 'block', at, qualifiers: qualifiers(parser, found) });
  }
  let inner: Declarator | null = null;
  let name: Token | null = null;
  if (
    parser.at('(') &&
    (naming === 'named' || !(parser.peek().text === ')' || parser.startsType(parser.peek())))
  ) {
    const opening = parser.advance();
    inner = parser.nested(() => declarator(parser, naming));
    parser.close(opening);
    name = inner.name;
  } else if (naming === 'named' || (naming === 'optional' && parser.isName())) name = parser.name('a name');

  const suffixes: Derivation[] = [];
  while (parser.at('[') || parser.at('('))
    suffixes.push(parser.nested(parser.at('[') ? arraySuffix : parameters));
  const derivations = [...prefixes, ...suffixes.reverse(), ...(inner?.derivations ?? [])];
  if (derivations.length > BUILD_LIMITS.nesting) {
    parser.report.stop(start, `this type nests deeper than the limit of ${BUILD_LIMITS.nesting}`);
  }
  return {
    at: name ?? start,
    name,
    derivations,
    attributes: attributes(parser, found.concat(inner?.attributes ?? [])),
  };
}

function arraySuffix(parser: Parser): Derivation {
  const at = parser.advance();
  while (['static', 'const', 'volatile', 'restrict'].includes(parser.keyword()?.word ?? '')) parser.advance();
  const length = parser.at(']') ? null : assignment(parser);
  parser.close(at);
  return { kind: 'array', at, length };
}

/** parameters = "(" ("void" | (specifiers declarator),* ("," "...")?) ")" */
export function parameters(parser: Parser): ParametersSyntax {
  const at = parser.advance();
  const result: ParametersSyntax = { kind: 'function', at, parameters: [], ellipsis: null };
  parser.scoped(() => {
    if (parser.at('void') && parser.peek().text === ')') parser.advance();
    if (parser.at(')')) return;
    do {
      if ((result.ellipsis = parser.accept('...'))) return;
      const parameter = declared(parser, 'optional');
      if (parameter.declarator.name) parser.declare(parameter.declarator.name, 'value');
      result.parameters.push(parameter);
    } while (parser.accept(','));
    if (parser.startsType()) parser.expected("',' between the parameters");
  });
  parser.close(at);
  return result;
}

function declared(parser: Parser, naming: Naming): DeclaredSyntax {
  return { kind: 'declared', specifiers: specifiers(parser, true), declarator: declarator(parser, naming) };
}

export function typeName(parser: Parser): DeclaredSyntax {
  return declared(parser, 'abstract');
}

function initializer(parser: Parser): InitializerSyntax {
  return parser.at('{') ? initializerList(parser) : assignment(parser);
}

/** initializer-list = "{" ((designator+ "=")? initializer),* ","? "}" */
export function initializerList(parser: Parser): ListSyntax {
  const at = parser.advance();
  const items: ListSyntax['items'] = [];
  while (!parser.at('}')) {
    const designators: Designator[] = [];
    for (let mark; (mark = parser.accept('.') ?? parser.accept('['));) {
      if (mark.text === '.') designators.push({ kind: 'member', at: parser.name('the name of a member') });
      else {
        designators.push({ kind: 'index', at: mark, index: parser.nested(conditional) });
        parser.close(mark);
      }
    }
    if (designators.length > 0) parser.expect('=', 'after the designator');
    items.push({ designators, value: parser.nested(initializer) });
    if (!parser.accept(',')) break;
  }
  parser.close(at);
  return { kind: 'list', at, items };
}

export function declareName(parser: Parser, common: Specifiers, declared: Declarator): void {
  let role: NameRole = 'value';
  if (common.storage.some(({ word }) => word === 'typedef')) {
    const ofVector =
      (common.named?.kind === 'name' && parser.roleOf(common.named.at) === 'vector-type') ||
      [...common.attributes, ...declared.attributes].some(({ name }) => name === 'ext_vector_type');
    role = ofVector && declared.derivations.length === 0 ? 'vector-type' : 'type';
  }
  if (declared.name) parser.declare(declared.name, role);
}

/** Null where the specifiers stand alone, as in `struct S { ... };`. */
export function firstDeclarator(parser: Parser): Declarator | null {
  return parser.at(';') || runsOn(parser) ? null : declarator(parser, 'named');
}

/** declaration = specifiers (declarator ("=" initializer)?),* ";" */
export function restOfDeclaration(
  parser: Parser,
  common: Specifiers,
  first: Declarator | null,
): DeclarationSyntax {
  const declarators: DeclarationSyntax['declarators'] = [];
  for (let next = first; next; next = parser.accept(',') && declarator(parser, 'named')) {
    declareName(parser, common, next);
    declarators.push({ declarator: next, initializer: parser.accept('=') && initializer(parser) });
  }
  parser.semicolon('after the declaration');
  return { kind: 'declaration', at: common.at, specifiers: common, declarators };
}

/** assertion = "_Static_assert" "(" conditional ("," string+)? ")" ";" */
export function assertion(parser: Parser): AssertionSyntax {
  const at = parser.advance();
  const opening = parser.expect('(', 'after _Static_assert');
  const condition = conditional(parser);
  let message = '';
  if (parser.accept(','))
    while (parser.token.kind === 'string') message += parser.advance().text.slice(1, -1);
  parser.close(opening);
  parser.semicolon('after the assertion');
  return { kind: 'assertion', at, condition, message };
}
