// The operating system under a host: WASI over the scenario's files, with simulated clocks and no true randomness.

import { ConsoleStdout, File, OpenFile, WASI, wasi } from '@bjorn3/browser_wasi_shim';
import type { Scenario } from '../../../scenario/scenario.ts';
import { LimitExceeded, LIMITS } from '../../../spec/limits.ts';
import type { OutputChunk } from '../../../trace/result.ts';
import { folderOf } from '../build/layout.ts';
import { WorkingFolder } from './file-system.ts';
import type { Process } from './process.ts';
import { EPOCH_NANOSECONDS, type Threads } from './threads.ts';

const encoder = new TextEncoder();

export function createSystem(scenario: Scenario, process: Process, threads: () => Threads): WASI {
  const { main } = process.artifact;
  const print = (stream: OutputChunk['stream'], text: string): void => {
    threads().settle();
    process.platform.print(stream, text);
  };
  const terminal = (stream: OutputChunk['stream']): ConsoleStdout => {
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    return new ConsoleStdout((bytes) => print(stream, decoder.decode(bytes, { stream: true })));
  };
  const folder = new WorkingFolder(scenario.files, folderOf(main), (path) =>
    print(
      'stderr',
      `syncpoint: '${path}' lies outside the folder that you opened. ` +
        'Open a folder that holds it too, and choose this program as main (--main on the command line).\n',
    ),
  );
  const args = [`./${main.replace(/^.*\/|\.[^.]*$/g, '')}`, ...scenario.settings.args];
  const streams = [new StandardInput(scenario), terminal('stdout'), terminal('stderr'), folder];
  const system = new WASI(args, [], streams, { debug: false });
  Object.assign(system.wasiImport, clocks(process, threads), boundedWrites(system, process), {
    // The shim's own counts characters and not bytes.
    args_sizes_get(count: number, size: number): number {
      process.setWord(count, args.length);
      process.setWord(size, encoder.encode(args.join(' ')).length + 1);
      return wasi.ERRNO_SUCCESS;
    },
    random_get: seededRandom(process),
  });
  return system;
}

/** On the command line, asking for the setting reads the pipe. So it waits for the program's first read. */
class StandardInput extends OpenFile {
  private isLoaded = false;

  constructor(private readonly scenario: Scenario) {
    super(new File([], { readonly: true }));
  }

  override fd_read(size: number): ReturnType<OpenFile['fd_read']> {
    if (!this.isLoaded) this.file.data = encoder.encode(this.scenario.settings.stdin);
    this.isLoaded = true;
    return super.fd_read(size);
  }
}

function clocks(process: Process, threads: () => Threads): WASI['wasiImport'] {
  const time = (clock: number): bigint =>
    BigInt(threads().now()) + (clock === wasi.CLOCKID_REALTIME ? EPOCH_NANOSECONDS : 0n);
  const answer = (address: number, value: bigint): number => {
    process.view.setBigUint64(address, value, true);
    return wasi.ERRNO_SUCCESS;
  };
  return {
    clock_res_get: (_clock: number, result: number) => answer(result, 1n),
    clock_time_get: (clock: number, _precision: bigint, result: number) => answer(result, time(clock)),
    sched_yield: () => wasi.ERRNO_SUCCESS,
    // Every kind of sleep comes here.
    poll_oneoff(input: number, output: number, count: number, eventCount: number): number {
      const { userdata, eventtype, clockid, timeout } = wasi.Subscription.read_bytes(process.view, input);
      if (count !== 1 || eventtype !== wasi.EVENTTYPE_CLOCK) return wasi.ERRNO_NOTSUP;
      const isAbsolute =
        process.view.getUint16(input + 40, true) & wasi.SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME;
      threads().sleep(Number(isAbsolute ? timeout - time(clockid) : timeout));
      new wasi.Event(userdata, wasi.ERRNO_SUCCESS, eventtype).write_bytes(process.view, output);
      process.setWord(eventCount, 1);
      return wasi.ERRNO_SUCCESS;
    },
  };
}

/** The shim copies a whole file at each write that extends it, and sets no limit. This makes room beforehand. */
function boundedWrites(system: WASI, process: Process): WASI['wasiImport'] {
  const { fd_write, fd_pwrite } = system.wasiImport;
  let grownBytes = 0;

  function extend(descriptor: number, endOf: (open: OpenFile) => number): File | undefined {
    const open = system.fds[descriptor];
    if (!(open instanceof OpenFile) || open.file.readonly) return undefined;
    const { file } = open;
    const end = endOf(open);
    if (end <= file.data.length) return file;
    if ((grownBytes += end - file.data.length) > LIMITS.nativeFileBytes) {
      throw new LimitExceeded(`The host wrote more than ${LIMITS.nativeFileBytes / 2 ** 20} MiB to files.`);
    }
    const old = file.data;
    const fits = end <= old.buffer.byteLength;
    file.data = new Uint8Array(fits ? old.buffer : new ArrayBuffer(2 * end), 0, end);
    if (!fits) file.data.set(old);
    return file;
  }
  const total = (vectors: number, count: number): number =>
    wasi.Ciovec.read_bytes_array(process.view, vectors, count).reduce((sum, { buf_len }) => sum + buf_len, 0);

  return {
    fd_write(descriptor: number, vectors: number, count: number, written: number) {
      extend(descriptor, ({ file_pos }) => Number(file_pos) + total(vectors, count));
      return fd_write(descriptor, vectors, count, written);
    },
    fd_pwrite(descriptor: number, vectors: number, count: number, offset: bigint, written: number) {
      extend(descriptor, () => Number(offset) + total(vectors, count));
      return fd_pwrite(descriptor, vectors, count, offset, written);
    },
    fd_allocate: (descriptor: number, offset: bigint, length: bigint) =>
      extend(descriptor, () => Number(offset + length)) ? wasi.ERRNO_SUCCESS : wasi.ERRNO_BADF,
    fd_filestat_set_size(descriptor: number, size: bigint) {
      const file = extend(descriptor, () => Number(size));
      if (file) file.data = file.data.slice(0, Number(size));
      return file ? wasi.ERRNO_SUCCESS : wasi.ERRNO_BADF;
    },
  };
}

function seededRandom(process: Process): (address: number, size: number) => number {
  let state = 1;
  return (address, size) => {
    process.require(address, size);
    for (let at = address; at < address + size; at++) {
      state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
      process.bytes[at] = state >>> 24;
    }
    return wasi.ERRNO_SUCCESS;
  };
}
