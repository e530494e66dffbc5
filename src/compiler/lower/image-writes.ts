// A work-item sees its own write to an image only after an image fence, so the machine is told of all three.

import { FENCE_FLAGS } from '../../spec/builtins/constants.ts';
import type { Location } from '../../trace/location.ts';
import type { PixelEvent } from '../kernel.ts';
import type { FunctionDefinition } from '../tree.ts';
import type { Builder } from './builder.ts';
import { flood } from './flow.ts';
import type { Block, Expr, Statement } from './ir.ts';
import { and, ONE } from './operations.ts';
import type { Value } from './values.ts';

export function notePixel(
  code: Builder,
  { name, parameters }: FunctionDefinition,
  args: Value[],
  location: Location,
): void {
  const image = parameters.at(0)?.type;
  if (image?.kind !== 'image' || image.access !== 'read_write') return;
  const event = name.startsWith('write_image') ? 'write' : 'read';
  if (event === 'read' && !(name.startsWith('read_image') && args.length === 2)) return;
  const pixel = [args[0][0], ...args[1].slice(0, 3)].map((lane) => lane.value);
  code.callIf(ONE, { kind: 'pixel', event, location }, pixel);
}

export function noteImageFence(code: Builder, flags: Expr, location: Location): void {
  code.callIf(and(flags, FENCE_FLAGS.CLK_IMAGE_MEM_FENCE), { kind: 'pixel', event: 'fence', location }, []);
}

const eventOf = (statement: Statement): PixelEvent | null =>
  statement.kind === 'service' && statement.service.kind === 'pixel' ? statement.service.event : null;

/** A kernel that never reads a pixel after writing one need tell the machine nothing. */
export function dropPixelsUnlessReadBack(blocks: Block[]): void {
  const events = new Map(blocks.map((block) => [block, block.statements.map(eventOf)]));
  const writing = blocks.filter((block) => events.get(block)!.includes('write'));
  const later = flood(
    writing.flatMap(({ exit }) => exit.targets),
    ({ exit }) => exit.targets,
  );
  const readsBack = [...events].some(
    ([block, list]) =>
      list.lastIndexOf('read') >
      (later.has(block) ? -1 : list.includes('write') ? list.indexOf('write') : Infinity),
  );
  if (!readsBack)
    for (const block of blocks) block.statements = block.statements.filter((each) => !eventOf(each));
}
