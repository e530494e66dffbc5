const MAX_BLOCKS = 64;
const MAX_BYTES = 64 * 2 ** 20;

/** Keeps the host memory of recent mappings and SVM out of use, so that a stale pointer is seen for what it is. */
export class Quarantine {
  private readonly blocks = new Set<{ size: number; recycle(): void }>();
  private bytes = 0;

  add(size: number, recycle: () => void): void {
    this.blocks.add({ size, recycle });
    this.bytes += size;
  }

  /** Recycles the oldest blocks. Call it before allocating. */
  trim(): void {
    for (const block of this.blocks) {
      if (this.blocks.size <= MAX_BLOCKS && this.bytes <= MAX_BYTES) return;
      this.blocks.delete(block);
      this.bytes -= block.size;
      block.recycle();
    }
  }
}
