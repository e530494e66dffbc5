// Hands out ranges of addresses, first fit, and joins them again as they come back.

const ALIGNMENT = 128;

const roomFor = (size: number): number => Math.max(1, Math.ceil(size / ALIGNMENT)) * ALIGNMENT;

export class RangeAllocator {
  /** Gaps below `top`, sorted. */
  private readonly gaps: { start: number; end: number }[] = [];

  constructor(public top: number) {}

  allocate(size: number): number {
    const room = roomFor(size);
    const index = this.gaps.findIndex(({ start, end }) => end - start >= room);
    if (index < 0) return (this.top += room) - room;
    const gap = this.gaps[index];
    gap.start += room;
    if (gap.start === gap.end) this.gaps.splice(index, 1);
    return gap.start - room;
  }

  free(start: number, size: number): void {
    const { gaps } = this;
    const gap = { start, end: start + roomFor(size) };
    let index = gaps.findLastIndex(({ end }) => end <= start) + 1;
    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0].end;
    if (index > 0 && gaps[index - 1].end === start) gap.start = gaps.splice(--index, 1)[0].start;
    if (gap.end === this.top) this.top = gap.start;
    else gaps.splice(index, 0, gap);
  }
}
