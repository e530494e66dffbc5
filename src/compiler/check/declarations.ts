// A declaration, in a function or outside: sends each declarator to the rule for what it declares.

import { lineOf } from '../diagnostics.ts';
import type {
  AssertionSyntax,
  DeclarationSyntax,
  Declarator,
  InitializerSyntax,
  SkippedSyntax,
  Specifiers,
} from '../parse/syntax.ts';
import { predefinedTypes } from '../predefined-types.ts';
import { locate, type Token } from '../token.ts';
import type { Statement } from '../tree.ts';
import { sameType, type FunctionType } from '../types.ts';
import type { Block, Checker, Qualified } from './checker.ts';
import { baseType, derive } from './declarators.ts';
import { attributesOf, checkStorage, declareFunction, hasStorage } from './functions.ts';
import { requestedAlignment } from './layout.ts';
import { load, placeOf } from './nodes.ts';
import { integerConstant, isComplete, quoted } from './values.ts';
import { declareVariable } from './variables.ts';

export function declaration(
  checker: Checker,
  syntax: DeclarationSyntax | AssertionSyntax | SkippedSyntax,
): Statement[] {
  if (syntax.kind === 'declaration') return declarators(checker, syntax);
  if (syntax.kind === 'skipped') {
    for (const name of syntax.names) if (!checker.isKnown(name)) checker.markFaulty(name);
  } else if (checker.recover(() => integerConstant(checker, syntax.condition, 'a static assertion')) === 0n) {
    checker.report.error(syntax.at, `this static assertion fails${syntax.message && `: ${syntax.message}`}`);
  }
  return [];
}

function declarators(checker: Checker, { specifiers, declarators: list }: DeclarationSyntax): Statement[] {
  const base = checker.recover(() => {
    checkStorage(checker, specifiers);
    return baseType(checker, specifiers);
  });
  return list.flatMap(({ declarator, initializer }) => {
    const statements =
      base && checker.recover(() => declare(checker, specifiers, base, declarator, initializer));
    if (statements) return statements;
    // A variable whose initializer alone was wrong is still good.
    const binding = checker.scope.names.get(declarator.at.text);
    const usable =
      binding?.kind === 'variable' && binding.at === declarator.at && isComplete(binding.variable.type);
    if (!usable) checker.markFaulty(declarator.at.text);
    return [];
  });
}

function declare(
  checker: Checker,
  specifiers: Specifiers,
  base: Qualified,
  declarator: Declarator,
  initializer: InitializerSyntax | null,
): Statement[] {
  const { at, derivations } = declarator;
  // Programs written for the oldest compilers declare printf themselves.
  if (at.text === 'printf' && derivations.at(-1)?.kind === 'function') return [];
  const qualified = derive(checker, base, declarator);
  const { type } = qualified;
  const isTypedef = hasStorage(specifiers, 'typedef');
  const forFunctions = specifiers.storage.find(({ word }) => word === 'kernel' || word === 'inline');
  if (forFunctions && (isTypedef || type.kind !== 'function')) {
    checker.report.fail(forFunctions.at, `only a function can be '${forFunctions.word}'`);
  }
  if (initializer && (isTypedef || type.kind === 'function')) {
    checker.report.fail(initializer.at, `'${at.text}' is no variable, so it cannot be initialized`);
  }
  if (isTypedef) declareTypedef(checker, specifiers, declarator, qualified);
  else if (type.kind === 'function') declareFunction(checker, specifiers, declarator, type);
  else if (type.kind === 'block') return declareBlock(checker, at, type, initializer);
  else return declareVariable(checker, specifiers, declarator, qualified, initializer);
  return [];
}

function declareTypedef(
  checker: Checker,
  specifiers: Specifiers,
  declarator: Declarator,
  qualified: Qualified,
): void {
  const { at } = declarator;
  const { type } = qualified;
  const binding = checker.scope.names.get(at.text);
  const builtin = checker.atProgramScope ? predefinedTypes(checker.options.version).get(at.text) : undefined;
  const earlier = binding?.kind === 'typedef' ? binding.qualified.type : builtin;
  if (earlier && !sameType(earlier, type)) {
    const where = binding?.at ? `on ${lineOf(binding.at, at)}` : 'by OpenCL C';
    checker.report.fail(at, `the type '${at.text}' is already defined ${where}, as ${quoted(earlier)}`);
  }
  if (earlier) return;
  if (type.kind === 'struct' && type.name.endsWith('(unnamed)')) type.name = at.text;
  const align = requestedAlignment(checker, attributesOf(checker, specifiers, declarator)) || qualified.align;
  checker.declare(at, { kind: 'typedef', at, qualified: { ...qualified, align } });
}

/** The captures are copied where the variable is declared, and the copies go to every later call (DEV-16). */
function declareBlock(
  checker: Checker,
  at: Token,
  type: FunctionType,
  syntax: InitializerSyntax | null,
): Statement[] {
  const { report } = checker;
  if (!syntax || syntax.kind === 'list')
    return report.fail(at, `the block variable '${at.text}' must be given its block at once (DEV-17)`);
  const owner = checker.atProgramScope ? null : checker.frame;
  // Bound before the body is checked, so that a block at program scope can enqueue itself.
  const block: Block = {
    kind: 'block',
    type,
    captures: [],
    function: checker.newFunction(syntax.at, at.text, 'block', type.returns),
  };
  checker.declare(at, { kind: 'block', at, block, owner });
  const given =
    syntax.kind === 'block-literal'
      ? checker.rules.blockLiteral(checker, syntax, block.function)
      : checker.rules.operand(checker, syntax);
  if (given.kind !== 'block' || given === block || !sameType(given.type, type)) {
    return report.fail(
      syntax.at,
      `cannot convert ${quoted(given.type)} to ${quoted(type)} in this initializer`,
    );
  }
  block.function = given.function;
  const location = locate(at);
  return given.captures.map((value, i) => {
    const variable = checker.temporary(at, value.type, given.function.parameters[i].name);
    block.captures.push(load(placeOf(variable, location)));
    return { kind: 'declare', location, variable, initializer: [{ offset: 0, value }] };
  });
}
