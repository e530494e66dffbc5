import { finishHash, HASH_START, hashText, hashWord } from './hash.ts';
import type { RunResult } from './result.ts';

/**
 * Tells whether a link replays as the run that its author saw: the outcome, the output and each command's life.
 * Findings and wording stay out, so that a release may improve them.
 */
export function digestOf({ outcome, exitCode, output, trace: { commands } }: RunResult): string {
  let hash = hashText(HASH_START, `${outcome} ${exitCode}`);
  for (const { text } of output) hash = hashText(hash, text);
  for (const column of [
    commands.status,
    commands.queued,
    commands.submitted,
    commands.started,
    commands.completed,
  ]) {
    for (let row = 0; row < commands.length; row++) hash = hashWord(hash, column[row] | 0);
  }
  return finishHash(hash).toString(16).padStart(8, '0');
}
