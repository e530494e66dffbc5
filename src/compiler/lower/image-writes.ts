// A work-item sees its own write to an image only after an image fence. Each remembers its latest such write.

import { FENCE_FLAGS } from '../../spec/builtins/constants.ts';
import type { Location } from '../../trace/location.ts';
import type { FunctionDefinition } from '../tree.ts';
import type { Builder } from './builder.ts';
import { assignment, type Expr, register } from './ir.ts';
import { and, apply, select, ZERO } from './operations.ts';
import type { Value } from './values.ts';

export class ImageWrites {
  /** The image's view, or 0 once fenced; then the coordinates. */
  private readonly latest = Array.from({ length: 4 }, () => register('i32'));

  constructor(private readonly code: Builder) {
    code.entry.statements.push(...this.latest.map((each) => assignment(each, ZERO)));
  }

  called({ origin, name, parameters }: FunctionDefinition, args: Value[], location: Location): void {
    const image = parameters.at(0)?.type;
    if (origin !== 'library' || image?.kind !== 'image' || image.access !== 'read_write') return;
    const writes = name.startsWith('write_image');
    if (!writes && !(name.startsWith('read_image') && args.length === 2)) return;
    const pixel = [args[0][0], ...args[1].slice(0, 3)].map((lane) => lane.value);
    if (writes) return pixel.forEach((part, i) => this.code.set(this.latest[i], part));
    const same = pixel
      .map((part, i) => apply('eq', part, this.latest[i]))
      .reduce((all, one) => and(all, one));
    this.code.callIf(same, { kind: 'unfenced-image', location }, []);
  }

  fenced(flags: Expr): void {
    const [view] = this.latest;
    this.code.set(view, select(and(flags, FENCE_FLAGS.CLK_IMAGE_MEM_FENCE), ZERO, view));
  }
}
