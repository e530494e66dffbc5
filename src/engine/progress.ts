/** What a run is busy with. Only a C or C++ host passes through the first two. */
export type Progress =
  | { phase: 'loading-clang'; loadedBytes: number; totalBytes: number }
  /** `step` is a short phrase, such as "Compiling host.c". */
  | { phase: 'compiling'; step: string }
  | { phase: 'running'; commands: number; simulatedNanoseconds: number };
