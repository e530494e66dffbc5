// Function definitions and block literals: the two things that have a body.

import { lineOf } from '../diagnostics.ts';
import type { BlockLiteralSyntax, FunctionSyntax, ParametersSyntax } from '../parse/syntax.ts';
import { locate } from '../token.ts';
import type { FunctionDefinition, Variable } from '../tree.ts';
import { VOID } from '../types.ts';
import { newVariable, unqualified, type Block, type Checker } from './checker.ts';
import { baseType, derive, functionType, typeName, type Parameter } from './declarators.ts';
import { checkStorage, declareFunction, hasStorage } from './functions.ts';
import { kernelParameter } from './kernels.ts';
import { checkBody } from './statements.ts';
import { requireComplete } from './values.ts';

function declareParameters(checker: Checker, parameters: Parameter[]): Variable[] {
  return parameters.map(({ type, syntax, const: isConst, volatile }) => {
    const { at, name } = syntax.declarator;
    const variable = newVariable(at, name?.text ?? '', type, 'private');
    checker.recover(() => {
      requireComplete(checker, type, at, 'cannot declare this parameter');
      if (name)
        checker.declare(name, {
          kind: 'variable',
          at,
          variable,
          const: isConst,
          volatile,
          owner: checker.frame,
        });
    });
    return variable;
  });
}

export function defineFunction(
  checker: Checker,
  syntax: FunctionSyntax,
  origin?: 'library',
): FunctionDefinition {
  const { specifiers, declarator, body } = syntax;
  const { at, derivations } = declarator;
  checkStorage(checker, specifiers);
  if (hasStorage(specifiers, 'typedef')) checker.report.fail(at, 'a typedef cannot have a body');
  const result = derive(checker, baseType(checker, specifiers), {
    ...declarator,
    derivations: derivations.slice(0, -1),
  });
  const { type, parameters } = functionType(checker, result, derivations.at(-1) as ParametersSyntax);
  if (type.returns.kind !== 'void') requireComplete(checker, type.returns, at, `cannot define '${at.text}'`);
  const { definition } = declareFunction(checker, specifiers, declarator, type);
  const frame = checker.frameOf(definition, null);
  const { facts } = frame;
  if (facts.definedAt)
    checker.report.fail(at, `'${at.text}' is already defined on ${lineOf(facts.definedAt, at)}`);
  facts.definedAt = at;

  Object.assign(definition, {
    location: locate(at),
    returns: type.returns,
    origin: origin ?? definition.origin,
  });
  if (definition.origin === 'kernel') {
    facts.signature.parameters = parameters.flatMap(
      (parameter) => checker.recover(() => kernelParameter(checker, parameter)) ?? [],
    );
  }
  checker.within(frame, () =>
    checker.scoped(() => {
      definition.parameters = declareParameters(checker, parameters);
      definition.body = checkBody(checker, body, false);
    }),
  );
  return definition;
}

/** `given` is the function that a block variable already stands for. */
export function blockLiteral(
  checker: Checker,
  syntax: BlockLiteralSyntax,
  given?: FunctionDefinition,
): Block {
  const { at, returns, body } = syntax;
  checker.requireModern(at, 'a block');
  const result = returns ? typeName(checker, returns) : unqualified(VOID);
  const { type, parameters } = functionType(
    checker,
    result,
    syntax.parameters ?? { at, parameters: [], ellipsis: null },
  );
  const definition = given ?? checker.newFunction(at, '', 'block', VOID);
  definition.name ||= nameOf(syntax);
  definition.returns = type.returns;
  const frame = checker.frameOf(definition, checker.frame);
  frame.facts.definedAt = at;
  const declared = checker.within(frame, () =>
    checker.scoped(() => {
      const variables = declareParameters(checker, parameters);
      definition.body = checkBody(checker, body, !returns);
      return variables;
    }),
  );
  frame.facts.signature.parameters = declared.map(({ name }) => ({
    kind: 'pointer',
    addressSpace: 'local',
    name,
    typeName: 'void*',
    qualifiers: [],
  }));
  const captures = [...frame.captures.values()];
  definition.parameters = [...captures.map(({ parameter }) => parameter), ...declared];
  return {
    kind: 'block',
    type: { ...type, kind: 'block', returns: definition.returns },
    function: definition,
    captures: captures.map(({ value }) => value),
  };
}

/** A block that only calls a function is known by that function's name. */
function nameOf({ at, body: { body } }: BlockLiteralSyntax): string {
  const [only] = body;
  const callee =
    body.length === 1 &&
    only.kind === 'expression' &&
    only.expression.kind === 'call' &&
    only.expression.callee;
  return callee && callee.kind === 'name' ? callee.at.text : `block on line ${locate(at).line}`;
}
