// Declarations of variables: where each may live (OpenCL C, "Usage for Declaration Scopes and Variable Types").

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { lineOf } from '../diagnostics.ts';
import type { Declarator, InitializerSyntax, Specifiers } from '../parse/syntax.ts';
import { NO_HALF_ARITHMETIC } from '../refusals.ts';
import type { Token } from '../token.ts';
import type { Initializer, Statement, Variable } from '../tree.ts';
import { CLK_EVENT, EVENT, sameType, SAMPLER, sizeOf, typeName } from '../types.ts';
import { newVariable, type Checker, type Qualified } from './checker.ts';
import { attributesOf, hasStorage } from './functions.ts';
import { initializer } from './initializers.ts';
import { requestedAlignment } from './layout.ts';
import { allocate, evaluate, initializeStatic } from './static-data.ts';
import { innermost, isHalf, quoted, requireComplete } from './values.ts';

/** The variables that an initializer has defined. Without one, a variable may be declared again. */
const initialized = new WeakMap<Variable, Token>();

export function declareVariable(
  checker: Checker,
  specifiers: Specifiers,
  declarator: Declarator,
  qualified: Qualified,
  syntax: InitializerSyntax | null,
): Statement[] {
  const { report } = checker;
  const { at } = declarator;
  const external = hasStorage(specifiers, 'extern');
  const isStatic = hasStorage(specifiers, 'static');
  const space = chooseSpace(checker, qualified, external, isStatic, at);
  checkType(checker, qualified, space, syntax, at);
  const lasting = space === 'global' || space === 'constant';
  if (syntax && external && !checker.atProgramScope)
    report.fail(at, "an 'extern' variable cannot be initialized here");
  if (syntax && space === 'local')
    report.fail(
      syntax.at,
      'a variable in local memory cannot have an initializer; assign it, then use a barrier',
    );
  if (!syntax && space === 'constant' && !external)
    report.fail(at, `the constant '${at.text}' needs an initializer`);

  const variable =
    checker.atProgramScope || external
      ? linkedVariable(checker, at, qualified, space, isStatic)
      : newVariable(at, at.text, qualified.type, space);
  const requested = requestedAlignment(checker, attributesOf(checker, specifiers, declarator));
  variable.align = Math.max(variable.align, qualified.align ?? 1, requested);
  const binding = checker.scope.names.get(at.text);
  if (binding?.kind !== 'variable' || binding.variable !== variable) {
    const { const: isConst, volatile } = qualified;
    checker.declare(at, {
      kind: 'variable',
      at,
      variable,
      const: isConst,
      volatile,
      owner: lasting ? null : checker.frame,
    });
  }
  if (external && !syntax) return [];

  let parts: Initializer | null = null;
  if (syntax) {
    const earlier = initialized.get(variable);
    if (earlier) report.fail(at, `'${at.text}' is already defined on ${lineOf(earlier, at)}`);
    initialized.set(variable, at);
    const check = (): ReturnType<typeof initializer> => initializer(checker, variable.type, syntax);
    ({ type: variable.type, initializer: parts } = lasting ? checker.unevaluated(check) : check());
  }
  requireComplete(checker, variable.type, at, `cannot declare '${at.text}'`);
  if (sizeOf(variable.type) > BUILD_LIMITS.variableBytes) {
    report.fail(
      at,
      `'${at.text}' passes the limit of ${BUILD_LIMITS.variableBytes / 2 ** 20} MiB for a variable`,
    );
  }
  if (parts) rememberValue(checker, variable, qualified, parts);
  if (!lasting) checker.frame.function.variables.push(variable);
  else if (parts) initializeStatic(checker, variable, parts, at);
  else if (!variable.data) allocate(checker, variable, at);
  return space === 'private'
    ? [{ kind: 'declare', location: variable.location, variable, initializer: parts }]
    : [];
}

function rememberValue(checker: Checker, variable: Variable, qualified: Qualified, parts: Initializer): void {
  const { type, space } = variable;
  const fixed = (qualified.const || space === 'constant' || type === SAMPLER) && !qualified.volatile;
  const value = fixed && type.kind !== 'array' && type.kind !== 'struct' && evaluate(checker, parts[0].value);
  if (value) checker.constants.set(variable, value);
}

/** The one object behind every declaration of a program-scope name. */
function linkedVariable(
  checker: Checker,
  at: Token,
  { type }: Qualified,
  space: Variable['space'],
  isStatic: boolean,
): Variable {
  const binding = checker.scopes[0].names.get(at.text);
  const own = binding?.kind === 'variable' ? binding.variable : undefined;
  const earlier = own ?? (isStatic ? undefined : checker.linkage.variables.get(at.text));
  if (!earlier) {
    const variable = newVariable(at, at.text, type, space);
    // A header that several units include may define a sampler for each of them.
    if (!isStatic && type !== SAMPLER) checker.linkage.variables.set(at.text, variable);
    return variable;
  }
  const bare = (name: string): string => name.replace(/\[\d*\]/, '[]');
  const agrees = own ? sameType(own.type, type) : bare(typeName(earlier.type)) === bare(typeName(type));
  if (!agrees || earlier.space !== space) {
    const first = `'${earlier.space} ${typeName(earlier.type)}' on line ${earlier.location.line}`;
    checker.report.fail(at, `'${at.text}' is '${space} ${typeName(type)}' here, but ${first}`);
  }
  if (!earlier.data && !(type.kind === 'array' && type.length === null)) earlier.type = type;
  return earlier;
}

function chooseSpace(
  checker: Checker,
  { type, space, const: isConst }: Qualified,
  external: boolean,
  isStatic: boolean,
  at: Token,
): Variable['space'] {
  const { report } = checker;
  const name = `'${at.text}'`;
  if (space === 'generic')
    return report.fail(at, `only a pointer's target can be generic, not ${name} itself`);
  if (isStatic && !checker.atProgramScope) checker.requireModern(at, 'a static variable inside a function');
  if (checker.atProgramScope || isStatic || external) {
    if (space === 'constant' || (type === SAMPLER && isConst && !space)) return 'constant';
    if (space === 'private' || space === 'local') {
      report.fail(at, `${name} outlives every work-group, so it cannot be '${space}'`);
    }
    if (!checker.modern) {
      report.fail(
        at,
        `${name} is at program scope, so it must be 'constant'; a global one needs -cl-std=CL2.0`,
      );
    }
    return 'global';
  }
  if (space === 'global') {
    const hint =
      type.kind === 'pointer' ? "put 'global' before the '*'" : 'pass a buffer, or declare a pointer';
    report.fail(at, `a variable inside a function cannot be 'global'; ${hint}`);
  }
  const { origin } = checker.frame.function;
  if (space && space !== 'private' && origin !== 'library') {
    if (origin !== 'kernel')
      report.fail(at, `only a kernel can declare the ${space} variable ${name}; pass a pointer to it`);
    if (checker.scopes.length > 2)
      report.fail(at, `the ${space} variable ${name} must be declared in the kernel's outermost scope`);
  }
  return space ?? 'private';
}

function checkType(
  checker: Checker,
  { type }: Qualified,
  space: Variable['space'],
  syntax: InitializerSyntax | null,
  at: Token,
): void {
  const { report } = checker;
  const element = innermost(type);
  if (isHalf(element)) report.fail(at, NO_HALF_ARITHMETIC);
  if (element.kind === 'image') report.fail(at, 'an image can only be a parameter');
  if (element === SAMPLER && space !== 'private' && space !== 'constant') {
    report.fail(at, `a sampler cannot be ${space}; declare it 'const sampler_t'`);
  }
  if ((element === EVENT && space !== 'private') || (element === CLK_EVENT && checker.atProgramScope)) {
    report.fail(at, `${quoted(element)} cannot be kept in ${space} memory`);
  }
  if (type.kind === 'atomic' && syntax && space !== 'global') {
    report.fail(syntax.at, 'only a global atomic can have an initializer; call atomic_init');
  }
}
