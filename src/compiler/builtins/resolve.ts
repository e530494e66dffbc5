// Chooses the overload that a call to a built-in means.
//
// As in clang, one overload must fit every argument at least as well as each other does. So `sqrt(1)` and
// `max(1.0f, 0.0)` are ambiguous, which surprises people, but real drivers refuse them too.

import { bitsOf, expand, type Overload, type Version } from '../../spec/builtins/family.ts';
import { familiesOf } from '../../spec/builtins/functions.ts';
import { type Type, typeName } from '../types.ts';
import { helperNamed, implementationOf } from './library/index.ts';
import { dominates, NO_FIT, OTHER_POINTER, parameterType, rank, typeNamed } from './ranking.ts';

/** The language of the library's own text: every built-in, and the helpers whose names start with `__`. */
export const LIBRARY_VERSION: Version = 1000;

/** One object per overload and choice of address spaces. */
export interface Builtin {
  name: string;
  key: string;
  result: Type;
  /** A pointer keeps the argument's address space. */
  parameters: Type[];
  /** The back end provides it. Otherwise `builtinSource` does. */
  intrinsic: boolean;
  overload: Overload;
}

export type Resolution = Builtin | { error: string };

interface Candidate {
  overload: Overload;
  parameters: Type[];
  ranks: number[];
}

const builtins = new Map<string, Builtin>();
const resolutions = new Map<string, Builtin>();

export function isBuiltin(name: string, version: Version): boolean {
  return familiesOf(name, version).length > 0 || (version === LIBRARY_VERSION && !!helperNamed(name));
}

/** `nullArgs` marks the arguments that are a literal 0 or NULL. */
export function resolveBuiltin(
  name: string,
  argTypes: readonly Type[],
  version: Version,
  nullArgs: readonly boolean[] = [],
): Resolution {
  const call = `${name}(${argTypes.map(typeName).join(', ')})`;
  const key = `${call}${version}${nullArgs}`;
  // A user's struct may share its name with any type.
  const cacheable = !argTypes.some(involvesStruct);
  const known = cacheable && resolutions.get(key);
  if (known) return known;

  const helper = version === LIBRARY_VERSION && helperNamed(name);
  const overloads = (helper ? [helper] : familiesOf(name, version)).flatMap((family) => expand(name, family));
  const candidates = overloads
    .filter(({ parameters }) => parameters.length === argTypes.length)
    .map((overload): Candidate => {
      const parameters = overload.parameters.map(({ type }, i) => parameterType(type, argTypes[i]));
      return {
        overload,
        parameters,
        ranks: parameters.map((type, i) => rank(argTypes[i], type, nullArgs[i])),
      };
    });
  if (candidates.length === 0) return { error: wrongCount(name, overloads, argTypes.length) };

  // clang's as_type is an operator, which converts nothing.
  const worst = name.startsWith('as_') ? 1 : NO_FIT;
  const viable = candidates.filter(({ ranks }) => ranks.every((fit) => fit < worst));
  if (viable.length === 0) return { error: noMatch(name, call, version) };
  const best = viable.filter((candidate) => !viable.some((other) => beats(other, candidate)));
  if (best.length > 1) return { error: ambiguous(name, call, best) };

  const builtin = intern(best[0]);
  if (cacheable) resolutions.set(key, builtin);
  return builtin;
}

function involvesStruct(type: Type): boolean {
  return type.kind === 'pointer' ? involvesStruct(type.target) : type.kind === 'struct';
}

/** The right pointer type outweighs every other argument, so `atomic_add(pointer_to_uint, 1)` is no tie. */
function beats(a: Candidate, b: Candidate): boolean {
  const [mine, theirs] = [a, b].map(({ ranks }) => ranks.map((fit) => Number(fit === OTHER_POINTER)));
  return String(mine) === String(theirs) ? dominates(a.ranks, b.ranks) : dominates(mine, theirs);
}

function spell({ overload, parameters }: Candidate): string {
  return `${overload.name}(${parameters.map(typeName).join(', ')})`;
}

function intern(candidate: Candidate): Builtin {
  const key = spell(candidate);
  let builtin = builtins.get(key);
  if (!builtin) {
    const { overload, parameters } = candidate;
    const { name } = overload;
    const result = overload.result.endsWith('*')
      ? parameterType(overload.result, parameters[0])
      : typeNamed(overload.result);
    builtin = { name, key, result, parameters, intrinsic: isIntrinsic(overload), overload };
    builtins.set(key, builtin);
  }
  return builtin;
}

function isIntrinsic(overload: Overload): boolean {
  const { name, width, element } = overload;
  if (/^(sqrt|fabs|floor|ceil|trunc|rint|copysign)$/.test(name)) return width === 1;
  if (/^(clz|ctz|popcount)$/.test(name)) return width === 1 && bitsOf(element) >= 32;
  return !implementationOf(name);
}

function wrongCount(name: string, overloads: Overload[], given: number): string {
  const counts = [...new Set(overloads.map(({ parameters }) => parameters.length))].sort();
  const noun = counts.at(-1) === 1 ? 'argument' : 'arguments';
  return `'${name}' takes ${counts.join(' or ')} ${noun}, not ${given}`;
}

function noMatch(name: string, call: string, version: Version): string {
  if (name.startsWith('as_'))
    return `invalid reinterpretation '${call}': the types must be numbers of one size`;
  const forms = new Set(familiesOf(name, version).flatMap(({ signatures }) => signatures));
  const hint = [...forms].slice(0, 2).map((form) => form.slice(form.indexOf('(')));
  return `no matching function for call to '${call}': it takes ${hint.join(' or ')}${forms.size > 2 ? ', among others' : ''}`;
}

function ambiguous(name: string, call: string, [first, second]: Candidate[]): string {
  return `call to '${name}' is ambiguous: ${call} could mean ${spell(first)} or ${spell(second)}; cast the arguments to one of them`;
}
