import type { Location } from '../../../trace/location.ts';

/** A script that cannot be built. */
export class ScriptError extends Error {
  constructor(
    message: string,
    readonly location: Location,
  ) {
    super(message);
  }
}
