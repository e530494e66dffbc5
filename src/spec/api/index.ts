// The one table that describes the host API. Typings, hovers, C headers and both hosts' marshalling come from it.

import { API } from './functions.ts';
import type { ArgumentsOf, ResultOf } from './parameters.ts';

export { API };
export type ApiName = keyof typeof API;
export type ApiArguments<Name extends ApiName> = ArgumentsOf<(typeof API)[Name]['parameters']>;
export type ApiResult<Name extends ApiName> = ResultOf<(typeof API)[Name]['result']>;

export type SupportedName = {
  [Name in ApiName]: (typeof API)[Name] extends { refused: string } ? never : Name;
}[ApiName];

export const API_NAMES = Object.keys(API) as ApiName[];
