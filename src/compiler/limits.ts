// The sizes past which a build is refused. docs/opencl-c.md lists them.

export const BUILD_LIMITS = {
  /** Characters of the source and its includes, and those that `#` and `##` make. */
  characters: 16_000_000,
  /** Tokens read from files and macros, each time that they are read. A string counts one for each character. */
  tokens: 2_000_000,
  includeDepth: 64,
  /** Members of a struct, or overloads of a function. */
  parts: 1024,
  /** Specifiers, or attributes, of one declaration. */
  specifiers: 64,
  /** Values captured by blocks, characters of formats and local variables of callees, each time that they are used. */
  copies: 2_000_000,
  /** Brackets, statements, macro arguments, types or calls inside one another. */
  nesting: 128,
  /** Block literals inside one another. */
  blockNesting: 32,
  /** Operators or `else if` branches in one chain. */
  chain: 512,
  /** Of one variable, and of all `global` and `constant` variables together. */
  variableBytes: 64 * 2 ** 20,
  /** Of errors, and of warnings. */
  diagnostics: 20,
} as const;
