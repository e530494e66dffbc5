// A random kernel that is free of races and undefined behaviour.
//
// Each assignment folds its value into a checksum of its own, so a difference names the lines where it shows.

import { bitsOf, INTEGERS, vectorName } from '../../src/spec/builtins/family.ts';
import { Dice } from './dice.ts';
import {
  Expressions,
  isFloat,
  nameOf,
  type Place,
  randomShape,
  scalar,
  type Shape,
  unsignedOf,
} from './expressions.ts';

export const GROUP_SIZE = 4;
export const WORK_ITEMS = 8;
/** Checksums for each work-item. */
export const SLOTS = 256;

export function randomKernel(seed: number): string {
  return new KernelWriter(new Dice(seed)).write();
}

class KernelWriter {
  readonly #dice: Dice;
  readonly #expressions: Expressions;
  readonly #members: Shape[];
  readonly #shared: Shape;
  readonly #functions: { name: string; pointee: Shape }[] = [];
  #slots = 0;
  #names = 0;

  constructor(dice: Dice) {
    this.#dice = dice;
    this.#expressions = new Expressions(dice);
    this.#members = [0, 1, 2].map(() => randomShape(dice));
    this.#shared = randomShape(dice);
  }

  write(): string {
    const [a, b, c] = this.#members.map(nameOf);
    const table = `constant int table[4] = { ${[0, 1, 2, 3].map(() => this.#dice.below(2000) - 1000).join(', ')} };`;
    const functions = [this.#function(), this.#function()];
    const kernel = this.#kernel();
    return [
      '#pragma OPENCL FP_CONTRACT OFF',
      `typedef struct { ${a} a; struct { ${b} b; } inner; ${c} c[2]; } Record;`,
      'typedef union { ulong2 whole; uchar bytes[16]; short shorts[8]; uint words[4]; } Overlay;',
      table,
      ...this.#expressions.helpers.values(),
      ...functions,
      kernel,
    ].join('\n');
  }

  #name(prefix: string): string {
    return `${prefix}${this.#names++}`;
  }

  #index(length: number): string {
    const integers = this.#expressions.places.filter(
      (place) => place.width === 1 && place.name && !isFloat(place),
    );
    return `(uint)${this.#dice.pick(integers).name} % ${length}`;
  }

  #variable(name: string, shape: Shape): void {
    this.#expressions.places.push({ ...shape, name, text: () => name });
  }

  #recordPlaces(access: string): Place[] {
    const [a, b, c] = this.#members;
    return [
      { ...a, text: () => `${access}a` },
      { ...b, text: () => `${access}inner.b` },
      { ...c, text: () => `${access}c[${this.#index(2)}]` },
    ];
  }

  #declarations(count: number): string[] {
    return Array.from({ length: count }, () => {
      const [name, shape] = [this.#name('v'), randomShape(this.#dice)];
      const declaration = `${nameOf(shape)} ${name} = ${this.#expressions.of(shape, 2)};`;
      this.#variable(name, shape);
      return declaration;
    });
  }

  #function(): string {
    const [name, pointee] = [this.#name('f'), randomShape(this.#dice)];
    this.#expressions.places = [...this.#recordPlaces('r.'), { ...pointee, text: () => '(*p)' }];
    this.#variable('n', scalar('uint'));
    const body = [
      ...this.#declarations(3),
      this.#block(2, false),
      `if ${this.#expressions.condition()} return r;`,
      this.#block(1, false),
    ];
    this.#functions.push({ name, pointee });
    return [
      `Record ${name}(Record r, ${nameOf(pointee)} *p, uint n, global ulong *sums) {`,
      ...body,
      'return r;\n}',
    ].join('\n');
  }

  #kernel(): string {
    const expressions = this.#expressions;
    expressions.places = [];
    this.#variable('n', scalar('uint'));
    this.#variable('noise', scalar('ulong'));
    const [a, b, c] = this.#members.map((shape) => expressions.of(shape, 1));
    const lines = [
      'kernel void test(global ulong *out) {',
      `local ${nameOf(this.#shared)} shared[${GROUP_SIZE}];`,
      'local uint total;',
      'uint n = get_global_id(0);',
      `global ulong *sums = out + n * ${SLOTS};`,
      'ulong noise = (n + 1) * 0x9e3779b97f4a7c15UL;',
      `Record r = { ${a}, { ${b} }, { ${c} } }, other = r, *link = &other;`,
      'Overlay overlay = { (ulong2)(noise, ~noise) };',
      'if (get_local_id(0) == 0) total = 0;',
      'barrier(CLK_LOCAL_MEM_FENCE);',
      ...this.#declarations(8),
    ];
    expressions.places.push(
      ...this.#recordPlaces('r.'),
      ...this.#recordPlaces('link->'),
      { ...scalar('uchar'), text: () => `overlay.bytes[${this.#index(16)}]` },
      { ...scalar('short'), text: () => `overlay.shorts[${this.#index(8)}]` },
      { element: 'ulong', width: 2, text: () => 'overlay.whole' },
    );
    for (let i = 0; i < 8; i++) {
      lines.push(
        this.#dice.rule(
          () => this.#block(2, false),
          () => this.#block(1, false),
          () => this.#exchange(),
          () => this.#memory(),
        ),
      );
    }
    return [...lines, ...expressions.places.map((place) => this.#checksum(place, place.text())), '}'].join(
      '\n',
    );
  }

  #checksum(shape: Shape, value: string): string {
    const bits = `as_${nameOf(unsignedOf(shape))}(${this.#expressions.withoutNaN(shape, value)})`;
    const slot = `sums[${this.#slots++ % SLOTS}]`;
    const lanes = Array.from(
      { length: shape.width },
      (_, i) => `b${shape.width > 1 ? `.s${i.toString(16)}` : ''} * ${2 * i + 1}UL`,
    );
    return `{ ${nameOf(unsignedOf(shape))} b = ${bits}; ${slot} = ${slot} * 31 + 1 + ${lanes.join(' + ')}; }`;
  }

  #assignment(value?: (shape: Shape) => string): string {
    const dice = this.#dice;
    const place = dice.pick(this.#expressions.places);
    const width = place.width > 1 && dice.oneIn(3) ? dice.pick([1, 2]) : place.width;
    const shape = { element: place.element, width };
    const target = place.text() + (width < place.width ? this.#expressions.swizzle(place.width, width) : '');
    const wraps = place.element.startsWith('u') && (width > 1 || bitsOf(place.element) >= 32);
    const operator = dice.word(
      isFloat(shape) ? '= = += -= *= /=' : wraps ? '= += -= *= ^= <<= >>=' : '= = ^= |= >>=',
    );
    const statement =
      wraps && dice.oneIn(8)
        ? `${target}${dice.word('++ --')}`
        : `${target} ${operator} ${value?.(shape) ?? this.#expressions.of(shape)}`;
    return `${statement}; ${this.#checksum(shape, target)}`;
  }

  #block(depth: number, inLoop: boolean): string {
    return `{\n${Array.from({ length: 1 + this.#dice.below(3) }, () => this.#statement(depth, inLoop)).join('\n')}\n}`;
  }

  #statement(depth: number, inLoop: boolean): string {
    const dice = this.#dice;
    const expressions = this.#expressions;
    if (depth === 0 || dice.oneIn(3)) return this.#assignment();
    const block = (loop = inLoop): string => this.#block(depth - 1, loop);
    const small = (): string => `(${expressions.of(scalar(dice.pick(INTEGERS)), 1)} & 3)`;
    const name = this.#name('k');
    return dice.rule(
      () => `if ${expressions.condition()} ${block()}${dice.oneIn(2) ? ` else ${block()}` : ''}`,
      () => `for (int ${name} = ${small()}; ${name} >= 0; ${name}--) ${block(true)}`,
      () => `{ int ${name} = 0; while (${name}++ < 3 && ${expressions.condition()}) ${block(true)} }`,
      () => `{ int ${name} = 0; do ${block(true)} while (++${name} < ${small()}); }`,
      () => `switch ${small()} {\ncase 2: ${block()}\ndefault: ${block()} break;\ncase 0: ${block()}\n}`,
      () => `{ if ${expressions.condition()} goto ${name};\n${block()}\n${name}:; }`,
      () => `{ int ${name} = 0; ${name}: ${block()} if (++${name} < ${small()}) goto ${name}; }`,
      inLoop && (() => `if ${expressions.condition()} ${dice.word('break continue')};`),
      this.#functions.length > 0 && (() => this.#call()),
    );
  }

  #call(): string {
    const { name, pointee } = this.#dice.pick(this.#functions);
    const start = this.#expressions.of(pointee, 1);
    return `{ ${nameOf(pointee)} t = ${start}; r = ${name}(r, &t, n, sums); ${this.#checksum(pointee, 't')} }`;
  }

  /** Work-items swap values through local memory, with private variables live across the barriers. */
  #exchange(): string {
    const name = this.#name('k');
    return [
      `for (uint ${name} = 0; ${name} < get_group_id(0) + 1; ${name}++) {`,
      `shared[get_local_id(0)] = ${this.#expressions.of(this.#shared, 2)};`,
      `atomic_${this.#dice.word('add xor max or')}(&total, ${this.#expressions.of(scalar('uint'), 1)});`,
      'barrier(CLK_LOCAL_MEM_FENCE);',
      this.#checksum(this.#shared, `shared[${this.#index(GROUP_SIZE)}]`),
      'noise += total;',
      this.#assignment(),
      'barrier(CLK_LOCAL_MEM_FENCE);\n}',
    ].join('\n');
  }

  #memory(): string {
    const dice = this.#dice;
    const expressions = this.#expressions;
    const width = dice.pick([2, 3, 4]);
    const shorts = { element: 'short', width };
    return dice.rule(
      () => `link = ${expressions.condition()} ? &r : &other;`,
      () => dice.pick(['*link = r;', 'other = *link;']),
      () => `noise ^= *(table + 3 - ${this.#index(4)});`,
      () => `vstore${width}(${expressions.of(shorts)}, ${this.#index(2)}, overlay.shorts);`,
      () =>
        this.#checksum({ element: 'uchar', width }, `vload${width}(1, overlay.bytes + ${this.#index(8)})`),
      () => this.#checksum(scalar('uint'), '(uint)(sizeof(Record) + ((char *)&r.c[1] - (char *)&r) * 1000)'),
      () =>
        this.#assignment(
          (shape) =>
            `convert_${nameOf(shape)}((${vectorName('uchar', shape.width)})(uchar)table[${this.#index(4)}])`,
        ),
    );
  }
}
