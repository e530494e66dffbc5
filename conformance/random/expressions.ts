// Random expressions that have one value on every conforming device.
//
// So: no signed overflow, no division by zero, no float cast out of range, only correctly rounded float operations,
// no side effects, and nothing that can see a NaN's bits or which zero `fmin` returns.

import {
  bitsOf,
  FLOATS,
  INTEGERS,
  NUMBERS,
  ROUNDINGS,
  signedOf,
  vectorName,
} from '../../src/spec/builtins/family.ts';
import type { Dice } from './dice.ts';

export interface Shape {
  element: string;
  width: number;
}

/** An lvalue. */
export interface Place extends Shape {
  /** Of a plain variable. */
  name?: string;
  /** Called for each use, since an index in it is random. */
  text(): string;
}

export const nameOf = ({ element, width }: Shape): string => vectorName(element, width);
export const isFloat = ({ element }: Shape): boolean => FLOATS.includes(element);
export const unsignedOf = ({ element, width }: Shape): Shape => ({ element: `u${signedOf(element)}`, width });
export const scalar = (element: string): Shape => ({ element, width: 1 });

export function randomShape(dice: Dice): Shape {
  return { element: dice.pick(NUMBERS), width: dice.pick([1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 8, 16]) };
}

export class Expressions {
  /** Functions that the expressions call, by name. */
  readonly helpers = new Map<string, string>();
  places: Place[] = [];
  readonly #dice: Dice;

  constructor(dice: Dice) {
    this.#dice = dice;
  }

  /** An expression of exactly that type. */
  of(shape: Shape, depth = 3): string {
    if (depth <= 0) return this.#leaf(shape);
    const dice = this.#dice;
    const type = nameOf(shape);
    const same = (): string => this.of(shape, depth - 1);
    const arithmetic = (): string =>
      isFloat(shape) ? this.#floating(shape, depth - 1) : this.#integer(shape, depth - 1);
    const mask = (): string => this.of({ ...shape, element: signedOf(shape.element) }, depth - 1);
    const text = dice.rule(
      arithmetic,
      arithmetic,
      arithmetic,
      arithmetic,
      () => this.#leaf(shape),
      () => this.#conversion(shape, depth - 1),
      () => this.#rearrangement(shape, depth - 1),
      () =>
        dice.rule(
          () => `${this.condition(depth - 1)} ? ${same()} : ${same()}`,
          () => `${mask()} ? ${same()} : ${same()}`,
          () => `select(${same()}, ${same()}, ${mask()})`,
        ),
    );
    return shape.width === 1 ? `((${type})(${text}))` : `(${text})`;
  }

  condition(depth = 2): string {
    const dice = this.#dice;
    const shape = randomShape(dice);
    const comparison = (): string => this.#comparison(shape, depth - 1);
    return `(${dice.rule(
      () => (shape.width === 1 ? comparison() : `${dice.word('any all')}(${comparison()})`),
      () => `${this.of(scalar(dice.pick(INTEGERS)), depth - 1)} & ${1 << dice.below(7)}`,
      depth > 0 && (() => `${this.condition(depth - 1)} ${dice.word('&& ||')} !${this.condition(depth - 1)}`),
    )})`;
  }

  /** Replaces NaNs with 1. */
  withoutNaN(shape: Shape, text: string): string {
    if (!isFloat(shape)) return text;
    const type = nameOf(shape);
    this.helpers.set(type, `${type} number_${type}(${type} x) { return x == x ? x : (${type})1; }`);
    return `number_${type}(${text})`;
  }

  /** Distinct lanes of a vector of `from`, as in `.s20` or `.zx`. */
  swizzle(from: number, count: number): string {
    const left = Array.from({ length: from }, (_, i) => i);
    const lanes = Array.from({ length: count }, () => left.splice(this.#dice.below(left.length), 1)[0]);
    return from <= 4
      ? `.${lanes.map((i) => 'xyzw'[i]).join('')}`
      : `.s${lanes.map((i) => i.toString(16)).join('')}`;
  }

  #leaf(shape: Shape): string {
    const dice = this.#dice;
    if (dice.oneIn(5) || this.places.length === 0) return this.#literal(shape);
    const exact = this.places.filter((place) => nameOf(place) === nameOf(shape));
    if (exact.length > 0 && !dice.oneIn(4)) return dice.pick(exact).text();
    const place = dice.pick(this.places);
    const lanes = Array.from({ length: shape.width }, () => dice.below(place.width).toString(16));
    const value =
      place.width > 1
        ? `${place.text()}.s${lanes.join('')}`
        : `(${vectorName(place.element, shape.width)})${place.text()}`;
    return `convert_${nameOf(shape)}${isFloat(place) && !isFloat(shape) ? '_sat' : ''}(${value})`;
  }

  #literal(shape: Shape): string {
    const dice = this.#dice;
    const { element, width } = shape;
    const bits = BigInt(bitsOf(element));
    const one = (): string => {
      if (isFloat(shape))
        return (
          dice.word('0.0 -0.0 0.5 1.0 -1.5 2.5 0.1 1e10 -3e-5 255.5 0x1.8p-20 16777217.0') +
          (element === 'float' ? 'f' : '')
        );
      const edge = dice.pick([0n, 1n << (bits - 1n), BigInt(dice.below(2 ** 32)) * 0x9e3779b97f4an]);
      return `(${element})${BigInt.asUintN(Number(bits), edge + BigInt(dice.below(9) - 4))}UL`;
    };
    return `((${nameOf(shape)})(${Array.from({ length: dice.oneIn(3) ? 1 : width }, one).join(', ')}))`;
  }

  #comparison(shape: Shape, depth: number): string {
    // Scalars may differ in type, which tests the usual arithmetic conversions.
    const other = shape.width === 1 ? scalar(this.#dice.pick(NUMBERS)) : shape;
    return `${this.of(shape, depth)} ${this.#dice.word('< <= > >= == !=')} ${this.of(other, depth)}`;
  }

  #integer(shape: Shape, depth: number): string {
    const dice = this.#dice;
    const { element, width } = shape;
    const [type, unsigned] = [nameOf(shape), nameOf(unsignedOf(shape))];
    const signed = !element.startsWith('u');
    const x = (): string => this.of(shape, depth);
    const wrapping = (): string =>
      width > 1 ? `as_${unsigned}(${x()})` : `(${bitsOf(element) === 64 ? 'ulong' : 'uint'})${x()}`;
    const back = (text: string): string => (width > 1 ? `as_${type}(${text})` : text);
    const constant = (value: number): string => `(${type})(${value})`;
    const sameSize = NUMBERS.filter((other) => bitsOf(other) === bitsOf(element));
    const peer = { element: dice.pick(sameSize), width };
    return dice.rule(
      () => back(`${wrapping()} ${dice.word('+ - *')} ${wrapping()}`),
      () => back(`${wrapping()} ${dice.word('+ - *')} ${wrapping()}`),
      () => `${x()} ${dice.word('& | ^')} ${dice.word('~ +')}${x()}`,
      () =>
        `${x()} ${dice.word('/ %')} ${signed && dice.oneIn(2) ? '-' : ''}((${x()} & ${constant(63)}) + ${constant(2)})`,
      () => back(`${wrapping()} << ${this.of(unsignedOf(shape), depth)}`),
      () => `${x()} >> ${dice.oneIn(2) ? x() : dice.below(70)}`,
      () => back(this.#comparison(peer, depth)),
      () => back(`!(${x()} ${dice.word('&& ||')} ${x()})`),
      () => `as_${type}(${this.withoutNaN(peer, this.of(peer, depth))})`,
      isFloat(peer) && (() => back(`${dice.word('isnan isinf isfinite isnormal')}(${this.of(peer, depth)})`)),
      () => `${dice.word('add_sat sub_sat hadd rhadd mul_hi rotate min max')}(${x()}, ${x()})`,
      () => `${dice.word('mad_sat bitselect')}(${x()}, ${x()}, ${x()})`,
      () => `${dice.word('clz popcount')}(${x()})`,
      // PoCL 3.1 overflows in the signed one.
      !signed && (() => back(`abs_diff(${x()}, ${x()})`)),
    );
  }

  #floating(shape: Shape, depth: number): string {
    const dice = this.#dice;
    const x = (): string => this.of(shape, depth);
    const other =
      shape.width === 1
        ? scalar(dice.pick(NUMBERS))
        : dice.pick([shape, scalar(shape.element), scalar('int')]);
    const operator = (): string => `${x()} ${dice.word('+ - * /')} ${this.of(other, depth)}`;
    return dice.rule(
      operator,
      operator,
      () => `-${x()}`,
      () => `${dice.word('fabs floor ceil trunc rint round sqrt')}(${x()})`,
      () => `${dice.word('fmin fmax')}(${x()}, ${x()}) + 0`,
      // Not fmod, which PoCL 3.1 gets wrong for large quotients.
      () => `${dice.word('fdim nextafter')}(${x()}, ${x()})`,
      () => `copysign(${x()}, ${this.withoutNaN(shape, x())})`,
      () => `fma(${x()}, ${x()}, ${x()})`,
    );
  }

  #conversion(shape: Shape, depth: number): string {
    const dice = this.#dice;
    const from = { element: dice.pick(NUMBERS), width: shape.width };
    const value = this.of(from, depth);
    const narrowsFloat = isFloat(from) && !isFloat(shape);
    if (shape.width === 1 && dice.oneIn(2)) return narrowsFloat ? `fmin(fabs(${value}), 127)` : value;
    const saturation = narrowsFloat || (!isFloat(shape) && dice.oneIn(2)) ? '_sat' : '';
    return `convert_${nameOf(shape)}${saturation}${dice.pick(ROUNDINGS)}(${value})`;
  }

  #rearrangement(shape: Shape, depth: number): string {
    const dice = this.#dice;
    const { element, width } = shape;
    const sized = (lanes: number): string => this.of({ element, width: lanes }, depth);
    const wider = dice.pick([2, 3, 4, 8, 16].filter((lanes) => lanes >= width));
    const parts = { 2: [1, 1], 3: [1, 2], 4: [1, 2, 1], 8: [3, 4, 1], 16: [4, 8, 4] }[width];
    return dice.rule(
      () => sized(wider) + this.swizzle(wider, width),
      width !== 3 && width < 16 && (() => `${sized(2 * width)}.${dice.word('lo hi even odd')}`),
      width > 1 && (() => `(${nameOf(shape)})(${parts!.map(sized).join(', ')})`),
      width > 1 &&
        width !== 3 &&
        (() => `shuffle(${sized(dice.pick([2, 4, 8]))}, ${this.of(unsignedOf(shape), depth)})`),
    );
  }
}
