// Answers an info query from a table of getters, in the type that the API table gives it.

import { infoSize, type Info } from '../../spec/api/info.ts';
import { QUERIES, type QueryGroup, type QueryType } from '../../spec/api/queries.ts';
import type { NameVersion, ScalarType, Struct } from '../../spec/api/types.ts';
import { CL, type ConstantName } from '../../spec/constants.ts';
import { invalidValue } from './checks.ts';

interface Compound {
  string: string;
  cl_bool: boolean;
  cl_image_format: Struct<'cl_image_format'>;
  'cl_name_version[]': readonly NameVersion[];
  binaries: readonly Uint8Array[];
}

type ValueOf<Type> = Type extends keyof Compound
  ? Compound[Type]
  : Type extends `${string}[]`
    ? readonly number[]
    : number;

/** Each answer is a constant, or a function of what is asked about. */
export type Answers<Group extends QueryGroup, Subject> = {
  [Name in keyof (typeof QUERIES)[Group]]:
    ValueOf<(typeof QUERIES)[Group][Name]> | ((subject: Subject) => ValueOf<(typeof QUERIES)[Group][Name]>);
};

export type Query<Subject> = (subject: Subject, name: number, capacity: number | null) => Info;

export function defineQuery<Group extends QueryGroup, Subject>(
  group: Group,
  answers: Answers<Group, Subject>,
): Query<Subject> {
  const entries = Object.entries(QUERIES[group]) as [ConstantName & keyof typeof answers, QueryType][];
  const byCode = new Map(
    entries.map(([name, type]) => [CL[name] as number, { name, type, answer: answers[name] as unknown }]),
  );
  return (subject, code, capacity) => {
    const query = byCode.get(code);
    if (!query) throw invalidValue(`0x${code.toString(16)} is not a ${group} query`);
    const info = toInfo(
      query.type,
      typeof query.answer === 'function' ? query.answer(subject) : query.answer,
    );
    if (capacity !== null && capacity !== Infinity && capacity < infoSize(info)) {
      throw invalidValue(`${query.name} needs ${infoSize(info)} bytes, and there is room for ${capacity}`);
    }
    return info;
  };
}

function toInfo(type: QueryType, value: unknown): Info {
  if (type === 'string' || type === 'binaries') return { kind: type, value } as Info;
  if (type === 'cl_image_format') return { kind: 'image-format', value } as Info;
  if (type === 'cl_name_version[]') return { kind: 'name-versions', value } as Info;
  if (Array.isArray(value)) return { kind: 'array', type: type.slice(0, -2) as ScalarType, value };
  return { kind: 'scalar', type: type as ScalarType, value: Number(value) };
}
