/** Ends an exhaustive switch, so that a new variant breaks the build wherever it is not handled. */
export function unreachable(value: never): never {
  throw new Error(`unhandled case: ${JSON.stringify(value)}`);
}
