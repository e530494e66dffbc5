// Takes a tool's output straight from its memory. Under WASI clang writes each word of its IR apart, half a million for
// a small C++ program, and the package's own way from there to a callback took longer than compiling.

type Write = (descriptor: number, vectors: number, count: number, written: number) => number;

class Stream {
  private buffer = new Uint8Array(4096);
  private length = 0;

  append(memory: Uint8Array, start: number, size: number): void {
    if (this.length + size > this.buffer.length) {
      const larger = new Uint8Array(2 * (this.length + size));
      larger.set(this.buffer);
      this.buffer = larger;
    }
    for (let i = 0; i < size; i++) this.buffer[this.length++] = memory[start + i];
  }

  bytes(): Uint8Array {
    return this.buffer.slice(0, this.length);
  }

  text(): string {
    return new TextDecoder().decode(this.bytes());
  }
}

export class ToolOutput {
  readonly stdout = new Stream();
  readonly stderr = new Stream();

  /** Stands in for WebAssembly.instantiate, for each of the modules that the tool is made of. */
  readonly instantiate = async (
    module: WebAssembly.Module,
    imports?: WebAssembly.Imports,
  ): Promise<WebAssembly.Instance> => {
    const wasi = imports?.wasi_snapshot_preview1;
    if (!wasi) return WebAssembly.instantiate(module, imports);
    let bytes = new Uint8Array();
    let words = new Uint32Array();
    const fd_write: Write = (descriptor, vectors, count, written) => {
      const stream = descriptor === 1 ? this.stdout : descriptor === 2 ? this.stderr : undefined;
      if (!stream) return (wasi.fd_write as Write)(descriptor, vectors, count, written);
      // Growing the memory empties its views.
      if (bytes.length === 0) {
        const { buffer } = instance.exports.memory as WebAssembly.Memory;
        [bytes, words] = [new Uint8Array(buffer), new Uint32Array(buffer)];
      }
      let total = 0;
      for (let at = vectors / 4; at < vectors / 4 + 2 * count; at += 2) {
        stream.append(bytes, words[at], words[at + 1]);
        total += words[at + 1];
      }
      words[written / 4] = total;
      return 0;
    };
    const instance = await WebAssembly.instantiate(module, {
      ...imports,
      wasi_snapshot_preview1: { ...wasi, fd_write },
    });
    return instance;
  };
}
