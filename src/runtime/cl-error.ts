import { CL, type ErrorName } from '../spec/constants.ts';

/** An API call's failure. A C host gets `code` back; a script gets an exception. */
export class ClError extends Error {
  readonly code: number;
  /** What C receives although the call failed: a link's program, which has the log, or each binary's own status. */
  outputs: { handle?: number; binaryStatus?: number[] } | undefined = undefined;

  /** `message` says what was wrong in the user's own names, without the function or the error's name. */
  constructor(
    readonly errorName: ErrorName,
    message: string,
    readonly rule?: string,
  ) {
    super(message);
    this.code = CL[errorName];
  }
}
