// Rewrites one function: checks on its accesses and, in the user's own code, lines, fuel, scopes and names.
//
// This happens before optimization, which would delete `while (!done);` and move or merge the accesses in question.

import { expandToC } from '../../../spec/api/c-signature.ts';
import { API, type ApiName } from '../../../spec/api/index.ts';
import type { ApiFunction } from '../../../spec/api/parameters.ts';
import type { Location } from '../../../trace/location.ts';
import { ACCESS_KINDS, type AccessKind } from '../abi.ts';
import type { SiteMark } from '../artifact.ts';
import { Carrier } from './carrier.ts';
import { readFormat } from './formats.ts';
import { countByCall, countOf } from './counts.ts';
import { Frame, lifetimeMarker } from './frame.ts';
import {
  isAlwaysInlined,
  sizeOf,
  type Instruction,
  type InstructionOf,
  type IrFunction,
  type IrModule,
} from './ir.ts';
import { copiesOf, MEMORY_COPY, touchesOf, unexplainedPointers, type Touch } from './library-calls.ts';
import { Places, type Place } from './places.ts';
import type { SourceMap } from './source-map.ts';
import type { SpinFinder } from './spins.ts';
import type { Unexplained } from './unexplained.ts';

export interface Unit {
  module: IrModule;
  sources: SourceMap;
  spins: SpinFinder;
  /** The library functions that the unit defines, with the `@`. */
  library: Set<string>;
  /** The functions whose code comes from a library or another unit, with the `@`. */
  bodiless: Set<string>;
  unexplained: Unexplained;
}

/** Streams and the bindings keep state of their own, which is safe for callbacks to share. */
const UNCHECKED_LIBRARY =
  /\/(streambuf|ios|_*locale\w*(?!\/pad_and_output)|__(mutex|condition_variable|thread|chrono))(\/|$)|cl2?\.hpp$/;
/** A container's own pointers can race. Checking those of iterators too would keep every iterator in memory. */
const CONTAINER_MEMBER = /^_ZNK?St3__2(6vector|5deque|4list|10__list_imp|6__tree|12__hash_table)I(?!.*ixB)/;
/** Types whose first word is a handle or the start of a heap block. */
const HOLDER = /^(ptr$|%"class\.(cl::(?!EnqueueArgs)|std::__2::(vector|unique_ptr|shared_ptr)[."]))/;
/** Of the standard library's functions, those that give a holder something new to hold. */
const FILLS_HOLDER = /^@(?!_ZNK?St)|E(C[12]|aS|6resize|6assign|7reserve|5reset)|make_(unique|shared)/;
const COPIES_ELEMENTS = /^_ZN?St3__2\d+(__)?(copy|move|fill|construct)|__construct/;
const INFO_QUERY = /^@(clGet\w+Info$|_ZNK2cl\w+?get\w*InfoI[lm]E)/;
/** LLVM turns a copy up to this size into one load and one store. */
const REGISTER_BYTES = 8;

const kindCode = (kind: AccessKind): number => ACCESS_KINDS.indexOf(kind);

export function instrumentFunction(code: IrFunction, unit: Unit): string {
  const isUser = !unit.library.has(`@${code.name}`);
  const isChecked = isUser || !UNCHECKED_LIBRARY.test(unit.sources.fileOf(code).compilerPath);
  const lines = isChecked
    ? new Rewriter(code, unit, isUser).rewrite()
    : [code.header, ...code.body.map(({ text }) => text)];
  return [...lines, '}'].join('\n');
}

class Rewriter {
  private readonly lines: string[] = [];
  private readonly frame: Frame;
  private readonly places: Places;
  private readonly carrier: Carrier;
  /** Where each label seen so far stands in the body. */
  private readonly labels = new Map<string, number>();
  /** For each call's result: how many objects and blocks had been made before the call. */
  private readonly serials = new Map<string, string>();
  private readonly hasLoops: boolean;
  /** Undefined in library code. */
  private location?: Location;
  private temporaries = 0;

  constructor(
    private readonly code: IrFunction,
    private readonly unit: Unit,
    private readonly isUser: boolean,
  ) {
    this.frame = new Frame(code);
    this.places = new Places(unit.module, this.frame, unit.sources);
    this.carrier = new Carrier(this.frame, unit.module, (pointer) => this.isOwn(pointer), {
      emit: (instruction) => this.emit(instruction),
      value: (operation) => this.value(operation),
      site: () => this.site(),
    });
    this.location = unit.sources.locate(code.debug);
    const seen = new Set<string>();
    this.hasLoops = code.body.some((instruction) => {
      if (instruction.op === 'label') seen.add(instruction.name);
      return isUser && instruction.op === 'branch' && instruction.targets.some((target) => seen.has(target));
    });
  }

  rewrite(): string[] {
    const { body } = this.code;
    // A C99 `inline` function has no definition of its own, and programs count on its being inlined.
    const header = this.isUser
      ? this.code.header.replace('available_externally', 'linkonce_odr')
      : this.code.header;
    // Inlined, its frame would weigh on its caller's stack even when it is not called.
    this.lines.push(
      this.frame.hasLargeVariable && !isAlwaysInlined(this.unit.module, this.code)
        ? header.replace(/ #\d+/, ' noinline$&')
        : header,
    );
    const start = body.findIndex((each) => each.op !== 'label' && (each.op !== 'alloca' || each.count));
    body.forEach((instruction, position) => {
      if (position === start) this.carrier.enter();
      if (this.isUser && position === start) this.enter(body.slice(0, start));
      if (this.isUser) this.location = this.unit.sources.locate(instruction.debug) ?? this.location;
      this.visit(instruction, position);
    });
    return this.lines;
  }

  private visit(instruction: Instruction, position: number): void {
    switch (instruction.op) {
      case 'call':
        return this.call(instruction);
      case 'label':
        this.labels.set(instruction.name, position);
        break;
      case 'load':
      case 'store':
      case 'update':
        this.check(instruction);
        break;
      case 'fence':
        this.emit(`call void @__sp_fence(i32 ${kindCode(orderedKind('update', instruction.order))})`);
        break;
      case 'divide':
        this.checkDivisor(instruction);
        break;
      case 'branch':
        if (this.hasLoops) this.loopBack(instruction, position);
        break;
      case 'return':
        this.carrier.leave();
        if (this.isUser) this.leave();
        break;
    }
    this.lines.push(instruction.text);
    if (instruction.op === 'alloca' && instruction.count && this.isUser) this.declare(instruction);
    if (instruction.op === 'store' && this.serials.has(instruction.value) && instruction.type === 'ptr') {
      const place = this.places.of(instruction.pointer, this.location!, 'assigned');
      if (place) this.name(instruction.value, place, this.serials.get(instruction.value)!);
    }
  }

  private enter(variables: Instruction[]): void {
    if (this.hasLoops) this.emit('%sp.steps = alloca i32', 'store i32 0, ptr %sp.steps');
    if (this.frame.exposed.size > 0) this.emit('%sp.depth = load i32, ptr @__sp_depth');
    for (const variable of variables) {
      if (variable.op === 'alloca' && this.frame.exposed.has(variable.result!)) this.declare(variable);
    }
    const mayRecurse = this.code.body.some(
      (each) =>
        each.op === 'call' && !each.callee.startsWith('@llvm.') && !this.unit.library.has(each.callee),
    );
    if (mayRecurse) this.emit(`call void @sp.burn(i32 1, i32 ${this.site()})`);
  }

  private leave(): void {
    if (this.frame.exposed.size > 0) this.emit(`call void @__sp_leave(i32 %sp.depth, i32 ${this.site()})`);
    if (this.hasLoops) {
      this.emit(`call void @sp.burn(i32 ${this.value('load i32, ptr %sp.steps')}, i32 ${this.site()})`);
    }
  }

  private declare(variable: InstructionOf<'alloca'>): void {
    const { result, type, count } = variable;
    const place = this.location && this.places.variable(variable, this.location);
    const name = place ? this.unit.sources.constant({ name: place.name }) : 0;
    const size = count ? this.value(`mul ${count}, ${sizeOf(type)}`) : sizeOf(type);
    // A variable with a scope marker ends there. The others end when the function returns.
    const endsAt = this.frame.declarations.has(result!) ? 0 : count ? 2 : 1;
    this.storeSite(this.unit.sources.locate(this.frame.declarations.get(result!)?.debug));
    this.emit(`call void @__sp_declare(ptr ${result}, i32 ${size}, i32 ${name}, i32 ${endsAt})`);
  }

  private loopBack({ text, targets }: InstructionOf<'branch'>, position: number): void {
    const head = targets.find((target) => this.labels.has(target));
    if (head === undefined) return;
    this.emit(`call void @sp.step(ptr %sp.steps, i32 ${this.site()})`);
    const [, condition] = /^ *br (?:i1 ([^,]+),|label)/.exec(text) ?? [null, null];
    if (condition === null || !this.unit.spins.isSpin(this.frame, this.labels.get(head)!, position)) return;
    const again = !condition
      ? 'true'
      : targets[0] === head
        ? condition
        : this.value(`xor i1 ${condition}, true`);
    this.emit(`call void @sp.spin(i1 ${again}, i32 ${this.site()})`);
  }

  private checkDivisor({ type, divisor }: InstructionOf<'divide'>): void {
    if (!this.isUser || !/^i\d+$/.test(type) || /^-?[1-9]/.test(divisor)) return;
    this.emit(`call void @sp.divide(i1 ${this.value(`icmp eq ${type} ${divisor}, 0`)}, i32 ${this.site()})`);
  }

  private check(access: InstructionOf<'load' | 'store' | 'update'>): void {
    const { op, type, pointer, order } = access;
    const plain = op === 'load' ? 'read' : 'write';
    const role = this.carrier.access(access) ?? plain;
    if (this.isPrivate(pointer)) return;
    if (!this.isUser && !order && type === 'ptr' && !CONTAINER_MEMBER.test(this.code.name)) return;
    const synchronizes = order !== undefined || ('volatile' in access && access.volatile);

    const kind = kindCode(synchronizes ? (countOf(this.frame, access) ?? orderedKind(op, order)) : role);
    const helper = synchronizes ? 'synchronize' : plain;
    this.emit(
      `call void @sp.${helper}(ptr ${pointer}, i32 ${sizeOf(type)}, i32 ${kind}, i32 ${this.site()})`,
    );
  }

  private isPrivate(pointer: string): boolean {
    return this.isOwn(pointer) && !this.carrier.needsChecks(pointer);
  }

  /** No other thread or command can reach it. */
  private isOwn(pointer: string): boolean {
    const base = this.frame.baseOf(pointer);
    const definition = this.frame.definitions.get(base);
    if (definition?.op === 'alloca') return !this.isUser || !this.frame.exposed.has(base);
    if (definition?.op === 'call') return definition.callee.startsWith('@llvm.threadlocal');
    return this.unit.module.globals.get(base)?.constant ?? false;
  }

  private call(call: InstructionOf<'call'>): void {
    const { callee, args, result } = call;
    const marker = lifetimeMarker(call);
    if (marker && this.isUser && this.frame.exposed.has(marker.variable)) {
      // The marker itself goes, or the optimizer would give two of these variables one address.
      const ending = `ptr ${marker.variable}, i32 ${marker.bytes}, i32 ${kindCode('free')}, i32 ${this.site()}`;
      if (marker.edge === 'end') this.emit(`call void @__sp_touch(${ending})`);
      return;
    }
    if (this.isUser && callee.startsWith('@llvm.stackrestore')) {
      this.emit(`call void @__sp_restore(ptr ${args[0].value}, i32 ${this.site()})`);
    }
    const isOrdinary = !callee.startsWith('@llvm.');
    const api = Object.hasOwn(API, callee.slice(1)) ? (callee.slice(1) as ApiName) : undefined;
    const serial = this.location && isOrdinary && this.value('load i32, ptr @__sp_serial');
    if (this.location && (isOrdinary || callee.endsWith('trap'))) {
      const site = api ? this.unit.sources.locateCall(api, this.location) : this.location;
      this.storeSite(this.queriesIntoLong(call) ? { ...site, queriesIntoLong: true } : site);
    }
    const { text, touches } = this.formatted(call);
    const isBodiless = this.unit.bodiless.has(callee);
    if (isBodiless || this.unit.library.has(callee)) touches.push(...touchesOf(callee, args, isBodiless));
    touches.push(...copiesOf(args));
    if ((isBodiless && !api) || callee.startsWith('%')) {
      for (const pointer of unexplainedPointers(callee, args, touches))
        if (!this.isPrivate(pointer)) this.emit(...this.unit.unexplained.show(callee, pointer, this.site()));
    }
    const [source, target] = MEMORY_COPY.test(callee) ? touches : [];
    if (
      target &&
      !this.copiesIterator(target) &&
      this.carrier.copy(target.pointer, source.pointer, target.factors[0])
    )
      target.kind = 'paste';
    // How much of a string is written is known only afterwards.
    const isLate = (touch: Touch): boolean => touch.object === 'string' && touch.kind === 'write';
    for (const touch of touches) if (!isLate(touch)) this.touch(touch);
    this.carrier.pass(args);
    const count = countByCall(this.frame, call);
    if (count) this.emit(`call void @__sp_fence(i32 ${kindCode(count)})`);
    this.lines.push(text);
    for (const touch of touches) if (isLate(touch)) this.touch(touch);
    if (!serial) return;
    // A recursive call returns a node of some structure, and naming each would only cost time.
    if (result && callee !== `@${this.code.name}`) this.serials.set(result, serial);
    if (FILLS_HOLDER.test(callee)) this.nameArguments(call, api, serial);
  }

  private queriesIntoLong({ callee, args }: InstructionOf<'call'>): boolean {
    if (!INFO_QUERY.test(callee)) return false;
    const result = args.at(callee.startsWith('@cl') ? -2 : -1);
    const place = result && this.places.of(result.value, this.location!, 'argument');
    const variable = place?.type === 'i32' && /(\w+)(\[[^\]]*\])*$/.exec(place.name)?.[1];
    return !!variable && this.unit.sources.isDeclaredLong(variable, this.location!);
  }

  private formatted(call: InstructionOf<'call'>): { text: string; touches: Touch[] } {
    const formatted = readFormat(call, this.unit.module);
    if (!formatted) return { text: call.text, touches: [] };
    const { format, formatPosition, narrowed, touches } = formatted;
    const before = call.args.map(({ text }) => text);
    const after = [...before];
    for (const at of narrowed) after[at] = `i32 ${this.value(`trunc i64 ${call.args[at].value} to i32`)}`;
    if (format !== undefined) {
      const { declarations } = this.unit.module;
      const symbol = `@sp.format.${declarations.length}`;
      const length = format.replace(/\\(\\|\w\w)/g, '.').length;
      declarations.push(`${symbol} = private constant [${length} x i8] c"${format}"`);
      after[formatPosition] = `ptr ${symbol}`;
    }
    return { text: call.text.replace(`(${before.join(', ')})`, () => `(${after.join(', ')})`), touches };
  }

  private touch(touch: Touch): void {
    const { kind, pointer, factors, object } = touch;
    const [first = object ? '-1' : '1'] = factors;
    if (kind === 'write') this.carrier.variable(pointer, first, kind);
    if ((this.isPrivate(pointer) && object !== 'std_string') || this.copiesIterator(touch)) return;
    const size = this.sizeOfTouch(touch, first);
    const small = kind === 'write' || kind === 'paste' ? 'sp.write' : 'sp.read';
    const helper = object ? `__sp_touch_${object}` : isSmall(touch) ? small : '__sp_touch';
    this.emit(`call void @${helper}(ptr ${pointer}, i32 ${size}, i32 ${kindCode(kind)}, i32 ${this.site()})`);
  }

  private sizeOfTouch({ pointer, factors: [, second], end, mayBeNull }: Touch, first: string): string {
    const address = (of: string): string => this.value(`ptrtoint ptr ${of} to i32`);
    if (end) return this.value(`sub i32 ${address(end)}, ${address(pointer)}`);
    if (mayBeNull)
      return this.value(`select i1 ${this.value(`icmp eq ptr ${pointer}, null`)}, i32 0, i32 ${first}`);
    return second ? this.value(`mul i32 ${first}, ${second}`) : first;
  }

  /** In library code small copies are of iterators, and one check would keep them all in memory. */
  private copiesIterator(touch: Touch): boolean {
    return (
      !this.isUser && isSmall(touch) && touch.isIntrinsic === true && !COPIES_ELEMENTS.test(this.code.name)
    );
  }

  /** `&event` and the `this` of a constructor: whatever the call left there takes the variable's name. */
  private nameArguments({ args }: InstructionOf<'call'>, api: ApiName | undefined, serial: string): void {
    const definition: ApiFunction | undefined = api && API[api];
    const parameters = definition?.parameters.flatMap(expandToC);
    args.forEach(({ type, value }, position) => {
      if (type !== 'ptr') return;
      if (parameters && !/^cl_(event|kernel)\*$/.test(parameters[position]?.type)) return;
      const place = this.places.of(value, this.location!, 'argument');
      if (!place || !(parameters || HOLDER.test(place.type ?? ''))) return;
      this.name(this.value(`load ptr, ptr ${value}`), place, serial);
    });
  }

  private name(value: string, { name, index }: Place, serial: string): void {
    const mark = this.unit.sources.constant({ name });
    this.emit(`call void @__sp_name(ptr ${value}, i32 ${mark}, i32 ${index?.value ?? -1}, i32 ${serial})`);
  }

  private storeSite(location: SiteMark | undefined): void {
    const site = location ? this.unit.sources.constant(location) : this.site();
    if (site !== '0') this.emit(`store i32 ${site}, ptr @__sp_site`);
  }

  private site(): string {
    return this.location ? this.unit.sources.constant(this.location) : '0';
  }

  private value(operation: string): string {
    const name = `%sp.t${this.temporaries++}`;
    this.emit(`${name} = ${operation}`);
    return name;
  }

  private emit(...instructions: string[]): void {
    for (const instruction of instructions) this.lines.push(`  ${instruction}`);
  }
}

function isSmall({ factors: [first = '1', second], object, end, mayBeNull }: Touch): boolean {
  return !object && !end && !mayBeNull && !second && Number(first) > 0 && Number(first) <= REGISTER_BYTES;
}

/** An access without an order is a volatile one. */
function orderedKind(op: 'load' | 'store' | 'update', order: string | undefined): AccessKind {
  if (order === 'acquire' || order === 'release') return order;
  if (order === undefined) return op === 'load' ? 'volatile-read' : 'volatile-write';
  if (order !== 'seq_cst' && order !== 'acq_rel') return op === 'load' ? 'relaxed-read' : 'relaxed-write';
  return op === 'load' ? 'acquire' : op === 'store' ? 'release' : 'acq-rel';
}
