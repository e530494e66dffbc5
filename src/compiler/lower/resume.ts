// Makes a kernel resumable: a work-item that stops saves its registers in its record, and loads them when it goes on.

import type { KernelTables } from '../kernel.ts';
import { RECORD } from '../layout.ts';
import { blocksByRegister, flood, liveness } from './flow.ts';
import { assignment, type Block, type Expr, INPUT, jumpTo, type Register } from './ir.ts';
import { constant, load } from './operations.ts';
import { lastingValues } from './simplify.ts';
import { checkSize } from './too-large.ts';

/** Numbers the stops, and yields a new entry block that goes to the one that INPUT.resume names. */
export function makeResumable(blocks: Block[], tables: KernelTables): Block {
  const [entry] = blocks;
  const { liveIn, written } = liveness(blocks);
  // A jump past an assignment must not find what the work-item before left in the register.
  for (const unset of liveIn.get(entry)!) {
    entry.statements.unshift(assignment(unset, constant(unset.type, 0)));
    written.get(entry)!.add(unset);
  }
  // These are cheaper to compute again than to save.
  const lasting = lastingValues(blocks);
  const stopping = blocks.filter(({ exit }) => exit.kind === 'stop' && exit.targets.length);
  const running = (block: Block): Block[] => (block.exit.kind === 'stop' ? [] : block.exit.targets);

  const saves = new Map(stopping.map((block): [Block, Register[]] => [block, []]));
  const liveAfter = (block: Block): Set<Register> => liveIn.get(block.exit.targets[0])!;
  const writers = blocksByRegister(written);
  const slots = new Map<Register, number>();
  tables.recordBytes = RECORD.size + 2 * tables.privateBytes;
  for (const register of new Set(stopping.flatMap((block) => [...liveAfter(block)]))) {
    if (lasting.has(register)) continue;
    slots.set(register, tables.recordBytes);
    tables.recordBytes += 8;
    const changed = flood(writers.get(register)!, (block) =>
      running(block).filter((next) => liveIn.get(next)!.has(register)),
    );
    for (const block of changed)
      if (saves.has(block) && liveAfter(block).has(register)) saves.get(block)!.push(register);
  }

  const needed = liveness(blocks, running, (block) => [
    ...block.exit.args,
    ...(saves.get(block) ?? []),
  ]).liveIn;
  const restore = (register: Register): Expr =>
    lasting.get(register) ?? load(`${register.type}.load`, INPUT.record, slots.get(register));
  checkSize(
    tables,
    stopping.reduce((size, block) => size + needed.get(block.exit.targets[0])!.size, 0),
  );
  const targets = [entry];
  for (const block of stopping) {
    const { exit } = block;
    if (exit.kind !== 'stop') continue;
    const [resume] = exit.targets;
    for (const saved of saves.get(block)!) {
      const name = `${saved.type}.store`;
      block.statements.push({
        kind: 'store',
        saves: true,
        name,
        offset: slots.get(saved)!,
        args: [INPUT.record, saved],
        results: [],
      });
    }
    const statements = [...needed.get(resume)!].map((register) => ({
      ...assignment(register, restore(register)),
      restores: true,
    }));
    targets.push({ statements, exit: jumpTo(resume) });
    tables.stops.push(exit.stop);
    exit.targets = [];
  }
  // A work-item that only ever runs out of fuel goes on before any other starts, so all can use one record.
  const takeTurns =
    tables.ordering !== null || tables.stops.some(({ kind }) => kind !== 'end' && kind !== 'yield');
  tables.recordStride = takeTurns ? tables.recordBytes : 0;
  const values = targets.slice(1).map((_, i) => BigInt(i + 1));
  if (!values.length) return entry;
  return {
    statements: [],
    exit: { kind: 'switch', args: [INPUT.resume], values, targets: [...targets.slice(1), entry] },
  };
}
