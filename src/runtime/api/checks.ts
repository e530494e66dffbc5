// Checks that many calls share.

import type { Callback, List, ListRequest } from '../../spec/api/parameters.ts';
import { constantName, type ConstantGroup, type ErrorName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { ClContext, ClDevice } from '../objects/context.ts';
import type { ClObject } from '../objects/object.ts';
import type { Api } from './api.ts';

/** A failure whose cause has a finding already. */
export class ExplainedError extends ClError {}

export function invalidValue(message: string, rule?: string): ClError {
  return new ClError('CL_INVALID_VALUE', message, rule);
}

export function unsupported(feature: string, error: ErrorName = 'CL_INVALID_OPERATION'): ClError {
  return new ClError(error, `Syncpoint does not support ${feature}`);
}

export function required<T>(value: T | null, what: string): T {
  if (value === null) throw invalidValue(`${what} is NULL`);
  return value;
}

export function requiredPointer(address: number, what: string): void {
  if (address === 0) throw invalidValue(`${what} is NULL`);
}

export function items(
  list: List,
  what: string,
  error: ErrorName = 'CL_INVALID_VALUE',
  rule?: string,
): readonly number[] {
  if (typeof list !== 'string') return list;
  const problem =
    list === 'count-without-pointer' ? 'is NULL but its count is not 0' : 'has a count of 0 but is not NULL';
  throw new ClError(error, `${what} ${problem}`, rule);
}

export function someItems(list: List, what: string, rule?: string): readonly number[] {
  const handles = items(list, what, 'CL_INVALID_VALUE', rule);
  if (handles.length === 0) throw invalidValue(`${what} is empty`, rule);
  return handles;
}

export function checkListRequest({ capacity, wantsCount }: ListRequest): void {
  if (capacity === 0) throw invalidValue('the array is given with room for 0 entries');
  if (capacity === null && !wantsCount) throw invalidValue('the array and the count are both NULL');
}

export function optionalCallback<A extends unknown[]>(callback: Callback<A>): ((...args: A) => void) | null {
  if (callback === 'data-without-function') throw invalidValue('user data is given without a callback');
  return callback;
}

export function requiredCallback<A extends unknown[]>(callback: Callback<A>): (...args: A) => void {
  return required(typeof callback === 'string' ? null : callback, 'the callback');
}

/** Throws if `flags` has a bit outside `allowed`. */
export function checkBits(flags: number, allowed: number, what: string, rule?: string): void {
  if ((flags & allowed) !== flags)
    throw invalidValue(`0x${flags.toString(16)} has bits that are not ${what}`, rule);
}

/** Reads a list of names and values. */
export function readProperties(
  list: readonly number[] | null,
  names: readonly number[],
  group: ConstantGroup,
  error: ErrorName,
): Map<number, number> {
  const properties = new Map<number, number>();
  for (let i = 0; list && i < list.length; i += 2) {
    const name = constantName(group, list[i]);
    if (!names.includes(list[i])) throw new ClError(error, `${name} is not a property that this call takes`);
    if (properties.has(list[i])) throw new ClError(error, `${name} is given twice`);
    if (i + 1 === list.length) throw new ClError(error, `${name} has no value`);
    properties.set(list[i], list[i + 1]);
  }
  return properties;
}

/** A property list as a query gives it back. */
export function terminated(list: readonly number[] | null | undefined): number[] {
  return list ? [...list, 0] : [];
}

type InContext = ClObject & { context: ClContext };

export function checkSameContext(object: InContext, other: InContext, rule?: string): void {
  if (object.context === other.context) return;
  throw new ClError(
    'CL_INVALID_CONTEXT',
    `${object} belongs to ${object.context}, but ${other} to ${other.context}`,
    rule,
  );
}

/** One of the devices of a context or a program. */
export function deviceOf(
  api: Api,
  owner: ClObject & { devices: readonly ClDevice[] },
  handle: number,
): ClDevice {
  const device = api.handles.get('cl_device_id', handle);
  if (!owner.devices.includes(device))
    throw new ClError('CL_INVALID_DEVICE', `${owner} was not made for ${device}`);
  return device;
}

export function reportIfInCallback({ runtime }: Api, action: string): void {
  if (!runtime.calls.inCallback) return;
  runtime.report({
    kind: 'deadlock',
    rule: 'CB-4',
    message: `this callback ${action}, which may need the very driver thread that is running the callback`,
    fix: 'do it on the main thread beforehand',
  });
}

/** Lets the callback use the object's handle even if the program has released it by then (CB-1). */
export function lendingTo<A extends unknown[]>(
  object: ClObject,
  callback: (handle: number, ...args: A) => void,
): (...args: A) => void {
  object.hold();
  return (...args) => {
    object.loans++;
    callback(object.handle, ...args);
    object.loans--;
    object.letGo();
  };
}
