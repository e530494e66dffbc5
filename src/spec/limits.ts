// Every size past which Syncpoint refuses a run, as docs/limits.md lists them.
// All but the last three are counted, not timed, so a link is refused everywhere or nowhere.

export const LIMITS = {
  /** Host commands, children and user events together. */
  commands: 2_500_000,
  /** Those that are not complete, which take several times the memory. */
  pendingCommands: 1_200_000,
  /** Children of children, each of which keeps its parent from completing. */
  childDepth: 131_072,
  apiCalls: 10_000_000,
  deviceMemoryBytes: 512 * 2 ** 20,
  /** Separate rows in one rectangle or image transfer. */
  transferRows: 2 ** 22,
  /** What one device's transfers move in all. */
  transferBytes: 64 * 2 ** 30,
  outputBytes: 16 * 2 ** 20,
  /** Loop steps and work-items of one launch, and of all together. */
  kernelSteps: 2_000_000_000,
  allKernelSteps: 16_000_000_000,
  /** Of one kernel, with every call to the user's own functions written out. */
  kernelStatements: 500_000,
  workItemsPerGroup: 1024,
  groupsPerLaunch: 100_000_000,
  workItemsPerLaunch: 500_000_000,
  /** Happens-before edges from the atomics, fences and sub-group barriers of one launch. */
  orderingEdges: 2 ** 24,
  /** In the values of one work-group: as many as TAINT.mask can number. */
  undefinedBitPatterns: 2 ** 18 - 1,
  /** Device memory together with private memory and what the checks keep. Addresses must fit in 31 bits. */
  machineBytes: 2000 * 2 ** 20,
  /** Status queries in a row while nothing can change the answer. After these the program counts as hung. */
  idlePolls: { script: 10_000, native: 2_000_000 },
  /** Nodes of a script's syntax tree that its loops and functions run through. */
  scriptSteps: 1_000_000_000,
  scriptMemoryBytes: 512 * 2 ** 20,
  /** A script and the files that it imports. */
  scriptCharacters: 2_000_000,
  /** Loop steps, calls and bulk accesses of a C or C++ host. */
  nativeSteps: 4_000_000_000,
  /** Its address space. About 26 MiB of it are set aside. */
  nativeMemoryBytes: 2 ** 30,
  /** Of the host's memory in which undefined bytes are followed. Past it the verdict is incomplete. */
  undefinedHostBytes: 128 * 2 ** 20,
  /** What it may write to files, which stay in memory. */
  nativeFileBytes: 256 * 2 ** 20,
  /** What clang may use for one source, or the linker for the program. */
  clangMemoryBytes: 512 * 2 ** 20,
  scenarioFiles: 5_000,
  /** All of a scenario's files together. */
  scenarioBytes: 128 * 2 ** 20,
  /** Firefox opens no longer address than 2^20 characters. */
  linkCharacters: 1_000_000,
  /** What a link may unpack to. */
  linkBytes: 16 * 2 ** 20,
  /** For work that nothing counts, such as a built-in function of a script or of libc. */
  silentSeconds: 20,
  /** For one source of a C or C++ host, or for linking it. */
  clangSeconds: 60,
  /** For one run or search. The page has a Stop button instead. */
  commandLineSeconds: 600,
} as const;

/** The sizes past which a kernel's build fails. */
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

/** Ends a run as `over-limit`. The message names the limit. */
export class LimitExceeded extends Error {
  constructor(
    message: string,
    /** The line that passed the limit, where that is not the host's latest OpenCL call. */
    readonly location?: { file: string; line: number },
  ) {
    super(message);
  }
}
