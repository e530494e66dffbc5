// One QuickJS instance, driven through its C interface.
//
// Its whole state lies in its memory, so a run starts by copying a snapshot back and ends by walking away: nothing is
// freed or unwound. That is why the package's object wrappers are not used. They keep state outside that memory.

import loadModule from '@jitl/quickjs-wasmfile-release-sync/emscripten-module';
import { LIMITS } from '../../spec/limits.ts';

/** The address of a JSValue. */
export type Value = number;
export type Primitive = number | string | undefined;
export type HostFunction = (args: Arguments) => Primitive | { value: Value } | void;

/** The arguments of a call from the guest. Read them before the guest runs again. */
export interface Arguments {
  number(index: number): number;
  string(index: number): string;
  /** Where the bytes of a typed array lie in the instance's memory. */
  dataPointer(index: number): number;
}

export interface Snapshot {
  statics: Uint8Array;
  heap: Uint8Array;
}

/** An exception that no guest code caught. */
export class GuestException extends Error {
  constructor(
    message: string,
    readonly guestStack: string,
  ) {
    super(message);
  }
}

interface Exports {
  HEAPU8: Uint8Array;
  callbacks: {
    callFunction(_: unknown, context: number, self: Value, count: number, argv: number, id: number): Value;
    shouldInterrupt(): 0;
    freeHostRef(): void;
  };
  lengthBytesUTF8(text: string): number;
  stringToUTF8(text: string, pointer: number, size: number): void;
  UTF8ToString(pointer: number): string;
  _malloc(size: number): number;
  _free(pointer: number): void;
  _QTS_NewRuntime(): number;
  _QTS_NewContext(runtime: number, intrinsics: number): number;
  _QTS_RuntimeSetMaxStackSize(runtime: number, size: number): void;
  _QTS_RuntimeEnableInterruptHandler(runtime: number): void;
  _QTS_Eval(context: number, code: number, size: number, name: number, detect: number, flags: number): Value;
  _QTS_Call(context: number, callee: Value, self: Value, count: number, argv: number): Value;
  _QTS_ResolveException(context: number, value: Value): Value;
  _QTS_FreeValuePointer(context: number, value: Value): void;
  _QTS_FreeCString(context: number, pointer: number): void;
  _QTS_GetUndefined(): Value;
  _QTS_GetProp(context: number, object: Value, key: Value): Value;
  _QTS_GetFloat64(context: number, value: Value): number;
  _QTS_GetString(context: number, value: Value): number;
  _QTS_NewFloat64(context: number, value: number): Value;
  _QTS_NewString(context: number, text: number): Value;
  _QTS_NewArrayBuffer(context: number, pointer: number, size: number): Value;
  _QTS_NewFunction(context: number, name: number, length: number, isConstructor: number, id: number): Value;
  _QTS_ArgvGetJSValueConstPointer(argv: number, index: number): Value;
}

const PAGE_BYTES = 2 ** 16;
const INITIAL_BYTES = 16 * 2 ** 20;
/** The package is linked with its statics first, then a C stack of this size, then the heap. */
const C_STACK_BYTES = 5 * 2 ** 20;
/** Some 900 calls deep. With much more, the engine's own stack runs out first, at a depth that varies. */
const GUEST_STACK_BYTES = 160 * 2 ** 10;
const MAX_ARGUMENTS = 8;
const TRAMPOLINE = 1;

export class QuickJS {
  /** Called every 10,000 jumps of the interpreter or of a regular expression. */
  onInterrupt = (): void => {};
  /** The last attempt to get more memory failed. QuickJS's own memory limit does not hold in this build. */
  outOfMemory = false;

  private readonly heapStart: number;
  private readonly context: number;
  private readonly argumentList: number;
  private readonly trampoline: Value;
  private readonly dataOffset: number;
  private readonly functions: HostFunction[] = [];
  private view: DataView;

  static async load(): Promise<QuickJS> {
    const memory = new WebAssembly.Memory({
      initial: INITIAL_BYTES / PAGE_BYTES,
      maximum: LIMITS.scriptMemoryBytes / PAGE_BYTES,
    });
    return new QuickJS((await loadModule({ wasmMemory: memory })) as unknown as Exports, memory);
  }

  private constructor(
    private readonly c: Exports,
    memory: WebAssembly.Memory,
  ) {
    this.view = new DataView(memory.buffer);
    const grow = memory.grow.bind(memory);
    memory.grow = (pages) => {
      this.outOfMemory = true;
      const before = grow(pages);
      this.outOfMemory = false;
      this.view = new DataView(memory.buffer);
      return before;
    };

    this.argumentList = this.heapStart = c._malloc(4 * MAX_ARGUMENTS);
    const runtime = c._QTS_NewRuntime();
    c._QTS_RuntimeSetMaxStackSize(runtime, GUEST_STACK_BYTES);
    c._QTS_RuntimeEnableInterruptHandler(runtime);
    this.context = c._QTS_NewContext(runtime, 0);
    this.connect();
    this.trampoline = c._QTS_NewFunction(this.context, 0, 0, 0, TRAMPOLINE);
    this.dataOffset = this.findDataOffset();
  }

  /** Replaced when the memory grows. */
  get bytes(): Uint8Array {
    return this.c.HEAPU8;
  }

  get data(): DataView {
    return this.view;
  }

  /**
   * Runs `work`, inside which a host function may throw through the guest's frames and past its `catch` clauses.
   * Such a throw leaves the C stack pointer low. The frames of an outer call put it back as they return.
   */
  enter<Result>(work: () => Result): Result {
    let finish: (() => Result) | undefined;
    const attempt = (): void => {
      try {
        const result = work();
        finish = () => result;
      } catch (error) {
        finish = () => {
          throw error;
        };
      }
    };
    this.functions[TRAMPOLINE] = attempt;
    this.c._free(this.c._QTS_Call(this.context, this.trampoline, this.c._QTS_GetUndefined(), 0, 0));
    return finish!();
  }

  snapshot(): Snapshot {
    // No hole in so young a heap is this large, so the block comes from its very end.
    const end = this.c._malloc(4 * 2 ** 20);
    this.c._free(end);
    return {
      statics: this.bytes.slice(0, this.heapStart - C_STACK_BYTES),
      heap: this.bytes.slice(this.heapStart - 64, end + 64),
    };
  }

  restore({ statics, heap }: Snapshot): void {
    this.bytes.set(statics);
    this.bytes.set(heap, this.heapStart - 64);
    this.outOfMemory = false;
  }

  defineFunction(body: HostFunction): Value {
    return this.c._QTS_NewFunction(this.context, 0, 0, 0, this.functions.push(body) - 1);
  }

  evaluate(code: string, fileName: string): Value {
    const [text, name] = [this.cString(code), this.cString(fileName)];
    const result = this.c._QTS_Eval(this.context, text, this.c.lengthBytesUTF8(code), name, 0, 0);
    this.c._free(text);
    this.c._free(name);
    return this.checked(result);
  }

  call(callee: Value, ...args: Value[]): Value {
    const { c } = this;
    args.forEach((value, index) => this.view.setUint32(this.argumentList + 4 * index, value, true));
    return this.checked(
      c._QTS_Call(this.context, callee, c._QTS_GetUndefined(), args.length, this.argumentList),
    );
  }

  /** Calls a function for its effect. */
  send(callee: Value, ...args: (number | string)[]): void {
    const values = args.map((argument) => this.newValue(argument));
    this.release(this.call(callee, ...values));
    for (const value of values) this.release(value);
  }

  property(object: Value, key: string): Value {
    return this.c._QTS_GetProp(this.context, object, this.newValue(key));
  }

  /** The guest must keep the result for good: collecting it would free the bytes. */
  newArrayBufferAt(pointer: number, size: number): Value {
    return this.c._QTS_NewArrayBuffer(this.context, pointer, size);
  }

  /** The text must hold no NUL. */
  newValue(value: number | string): Value {
    if (typeof value === 'number') return this.c._QTS_NewFloat64(this.context, value);
    const text = this.cString(value);
    const result = this.c._QTS_NewString(this.context, text);
    this.c._free(text);
    return result;
  }

  private connect(): void {
    const { c, context } = this;
    let argv = 0;
    const at = (index: number): Value => c._QTS_ArgvGetJSValueConstPointer(argv, index);
    const args: Arguments = {
      number: (index) => c._QTS_GetFloat64(context, at(index)),
      string: (index) => this.stringOf(at(index)),
      dataPointer: (index) => this.word(this.word(at(index)) + this.dataOffset),
    };
    this.functions.length = TRAMPOLINE + 1;
    c.callbacks = {
      callFunction: (_, _context, _self, _count, pointer, id) => {
        argv = pointer;
        const result = this.functions[id](args);
        if (result === undefined) return 0;
        return typeof result === 'object' ? result.value : this.newValue(result);
      },
      shouldInterrupt: () => (this.onInterrupt(), 0),
      freeHostRef: () => {},
    };
  }

  /** The C interface only copies arrays out. To share them, learn which word of a typed array points at its bytes. */
  private findDataOffset(): number {
    const pointer = this.c._malloc(8);
    const wrap = this.evaluate('(buffer) => new Uint8Array(buffer)', '');
    const object = this.word(this.call(wrap, this.newArrayBufferAt(pointer, 8)));
    for (let offset = 0; offset < 64; offset += 4) if (this.word(object + offset) === pointer) return offset;
    throw new Error('This build of QuickJS lays out typed arrays in an unknown way.');
  }

  private word(pointer: number): number {
    return this.view.getUint32(pointer, true);
  }

  private release(value: Value): void {
    this.c._QTS_FreeValuePointer(this.context, value);
  }

  private checked(result: Value): Value {
    const error = this.c._QTS_ResolveException(this.context, result);
    if (!error) return result;
    throw new GuestException(this.stringOf(error), this.stringOf(this.property(error, 'stack')));
  }

  private stringOf(value: Value): string {
    const pointer = this.c._QTS_GetString(this.context, value);
    const text = this.bytes[pointer] === 0 ? '' : this.c.UTF8ToString(pointer);
    this.c._QTS_FreeCString(this.context, pointer);
    return text;
  }

  private cString(text: string): number {
    const size = this.c.lengthBytesUTF8(text) + 1;
    const pointer = this.c._malloc(size);
    if (!pointer) throw new GuestException('out of memory', '');
    this.c.stringToUTF8(text, pointer, size);
    return pointer;
  }
}
