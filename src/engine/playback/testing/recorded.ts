import { Contents, sourceOf, writesAt } from '../../../trace/playback/contents.ts';
import { MARKS, marksOf, pairingAt, pairingsOf, type Mark } from '../../../trace/playback/marks.ts';
import { stepsOf } from '../../../trace/playback/steps.ts';
import { commandName } from '../../../trace/query/names.ts';
import { NONE } from '../../../trace/table.ts';
import { copyOf } from '../../../ui/memory/sides.ts';
import type { Prepared } from '../../prepare.ts';
import { run } from '../../run.ts';
import { recordMemory, type RecordOptions } from '../record-memory.ts';

/** A run and its log. Steps go by their keys, and elements are 4 bytes. */
export function recorded(prepared: Prepared, options: Partial<RecordOptions> = {}) {
  const result = run(prepared);
  const { trace } = result;
  const log = recordMemory(prepared.program!, prepared.scenario.settings, { around: trace.end, ...options });
  const steps = stepsOf(trace);

  function at(name: string, key = 'end') {
    const block = log.blocks.findIndex((each) => each.name === name);
    if (block === NONE) throw new Error(`No ${name} among ${log.blocks.map((each) => each.name)}.`);
    if (steps.indexOfKey(key) === NONE) throw new Error(`No step is named ${key}.`);
    const step = steps.at(steps.indexOfKey(key));
    const writes = writesAt(log, trace, step);
    const own = new Contents(log, block, 0, log.blocks[block].size).seek(writes);
    const pairing = pairingAt(pairingsOf(log, block), step.time);
    const marks = marksOf(own, 4, pairing && { contents: copyOf(own, pairing).seek(writes), pairing });
    return {
      format: log.blocks[block].format,
      ints: [...new Int32Array(own.bytes.buffer)],
      marked: (mark: Mark) => [...marks.keys()].filter((element) => marks[element] & MARKS[mark]),
      writerOf(element: number) {
        const piece = own.pieces[4 * element];
        const write = log.pieces.write[piece];
        const [command, group] = [log.writes.command[write], log.writes.group[write]];
        if (command === NONE) return sourceOf(log, piece);
        const line = log.locations[log.pieces.location[piece]]?.line;
        return commandName(trace, command) + (group === NONE ? '' : ` group ${group} line ${line}`);
      },
    };
  }
  return { result, log, at };
}
