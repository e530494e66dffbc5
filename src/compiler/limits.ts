// The sizes past which a build is refused. docs/opencl-c.md lists them.

export const BUILD_LIMITS = {
  /** Characters of the source and its includes, and those that `#` and `##` make. */
  characters: 16_000_000,
  /** Tokens read from files and macros, each time that they are read. */
  tokens: 2_000_000,
  includeDepth: 64,
  overloads: 256,
  /** Brackets, statements, macro arguments, types or calls inside one another. */
  nesting: 256,
  /** Operators or `else if` branches in one chain. */
  chain: 1024,
  /** Of one variable, and of all `global` and `constant` variables together. */
  variableBytes: 64 * 2 ** 20,
  /** Of errors, and of warnings. */
  diagnostics: 20,
} as const;
