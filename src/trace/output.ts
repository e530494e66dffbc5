import { LimitExceeded, LIMITS } from '../spec/limits.ts';
import type { OutputChunk } from './result.ts';

/** Gathers what a program prints, keeping the order between its two streams. */
export class Output {
  private readonly printed: OutputChunk[] = [];
  private length = 0;

  print(stream: OutputChunk['stream'], text: string): void {
    if ((this.length += text.length) > LIMITS.outputBytes) {
      throw new LimitExceeded(`the program printed more than ${LIMITS.outputBytes / 2 ** 20} MiB`);
    }
    const last = this.printed.at(-1);
    if (last?.stream === stream) last.text += text;
    else if (text) this.printed.push({ stream, text });
  }

  chunks(): OutputChunk[] {
    return this.printed.map((chunk) => ({ ...chunk }));
  }
}

/** What went to one stream, or else to both. */
export function printedText(output: readonly OutputChunk[], only?: OutputChunk['stream']): string {
  return output.map(({ stream, text }) => (stream === (only ?? stream) ? text : '')).join('');
}
