import type { Finding } from './finding.ts';
import type { Location } from './location.ts';
import type { Drive } from './playback/moves.ts';
import type { Trace } from './trace.ts';

export type Outcome = 'exited' | 'hung' | 'crashed' | 'build-failed' | 'over-limit';

export interface OutputChunk {
  stream: 'stdout' | 'stderr';
  text: string;
}

/** What a run has produced so far. */
export interface RunSnapshot {
  trace: Trace;
  output: OutputChunk[];
}

export interface RunResult extends RunSnapshot {
  outcome: Outcome;
  /** Null unless the program exited. */
  exitCode: number | null;
  /** For any other outcome: what the program waits for, why it crashed or which limit it passed. */
  reason?: { message: string; locations: Location[] };
  findings: Finding[];
  /** For a schedule of moves. */
  drive?: Drive;
}
