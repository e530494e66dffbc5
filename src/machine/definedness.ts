// Which bytes of an allocation have been given a value (OPEN-10). A byte is defined once all of its bits are.

/** Beside a byte's defined bits: a kernel stored it in a number of which some bits were defined. */
const PARTIAL = 0x100;

export class Definedness {
  private missing: number;
  /** A set bit for each defined byte. Null while all bytes are alike. */
  private bits: Int32Array | null = null;

  /** The defined bits of the bytes that are not wholly so. Null until there are any. */
  private parts: Uint16Array | null = null;

  constructor(private readonly size: number) {
    this.missing = size;
  }

  get complete(): boolean {
    return this.missing === 0;
  }

  set(start: number, end: number, defined: boolean): void {
    if (!defined) this.parts?.fill(0, start, end);
    if (start >= end || this.missing === (defined ? 0 : this.size)) return;
    if (end - start === this.size) {
      this.missing = defined ? 0 : this.size;
    } else {
      const bits = (this.bits ??= new Int32Array(Math.ceil(this.size / 32)).fill(this.complete ? -1 : 0));
      for (let word = start >> 5; word << 5 < end; word++) {
        const changed = maskOf(word, start, end) & (defined ? ~bits[word] : bits[word]);
        bits[word] ^= changed;
        this.missing += defined ? -countBits(changed) : countBits(changed);
      }
    }
    if (this.missing === 0 || this.missing === this.size) this.bits = null;
  }

  undefinedBitsOf(byte: number): number {
    return this.covers(byte, byte + 1) ? 0 : 0xff & ~(this.parts?.[byte] ?? 0);
  }

  /** Stores one number, with these undefined bits in each of its bytes. */
  setUndefinedBits(start: number, bytes: Uint8Array): void {
    const isPartial = bytes.some((bits) => bits !== 0xff);
    bytes.forEach((bits, i) => {
      this.set(start + i, start + i + 1, bits === 0);
      if (bits && isPartial) (this.parts ??= new Uint16Array(this.size))[start + i] = PARTIAL | (bits ^ 0xff);
    });
  }

  /** Those of the `gaps` that lie in partly defined numbers. */
  partialGaps(start: number, end: number, origin: number): number[] {
    const { parts } = this;
    const ranges: number[] = [];
    for (let byte = start; parts && byte < end; byte++) {
      if (!parts[byte] || this.covers(byte, byte + 1)) continue;
      if (ranges.at(-1) === byte - origin) ranges[ranges.length - 1]++;
      else ranges.push(byte - origin, byte - origin + 1);
    }
    return ranges;
  }

  /** What a copy of these bytes needs beside their `gaps`. */
  partsOf(start: number, end: number): Uint16Array | undefined {
    return this.parts?.slice(start, end);
  }

  setParts(start: number, parts: Uint16Array): void {
    (this.parts ??= new Uint16Array(this.size)).set(parts, start);
  }

  covers(start: number, end: number): boolean {
    const { bits } = this;
    if (!bits) return this.complete || start >= end;
    for (let word = start >> 5; word << 5 < end; word++)
      if (maskOf(word, start, end) & ~bits[word]) return false;
    return true;
  }

  /** The undefined bytes between `start` and `end`, as ranges that count from `origin`. */
  gaps(start: number, end: number, origin: number): number[] {
    const { bits } = this;
    if (!bits) return this.covers(start, end) ? [] : [start - origin, end - origin];
    const ranges: number[] = [];
    for (let byte = start; byte < end; byte++) {
      const inGap = ranges.length % 2 === 1;
      const word = bits[byte >> 5];
      if (word === (inGap ? 0 : -1)) byte |= 31;
      else if (((word >> byte) & 1) === Number(inGap)) ranges.push(byte - origin);
    }
    if (ranges.length % 2) ranges.push(end - origin);
    return ranges;
  }
}

function maskOf(word: number, start: number, end: number): number {
  const from = word === start >> 5 ? -1 << start : -1;
  return word === end >> 5 ? from & ~(-1 << end) : from;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x5555_5555);
  const nibbles = (pairs & 0x3333_3333) + ((pairs >>> 2) & 0x3333_3333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f_0f0f, 0x0101_0101) >>> 24;
}
