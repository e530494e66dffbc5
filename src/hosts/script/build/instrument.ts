// Rewrites a script, keeping every line in place, so that it tells the guest's hooks what it is doing:
//
//   a call      f(x)           f((H.site = 7, x))                      its line, set last so that no inner call undoes it
//   a name      const b = f()  const b = H.label(H.made, f(), 3)
//   an index    a[i]           a[W && H.read(a, i, 7), i]              W: is any array watched?
//               f().a[i]       (T = f().a, W ? H.guard(T, 7) : T)[i]   a guard reports what is done through it
//   a copy      a[i] = b[j]    the same, with H.target and H.source for guards
//   a loop      while (x) y    while (x) { (F -= 5) < 0 && …; y }      F: the fuel left until the next tick
//   a callback's share  n++     H.leave(H.enter(2), n++)                see shared-state.ts

import type * as Syntax from 'acorn';
import type { AnyNode } from 'acorn';
import type { Location } from '../../../trace/location.ts';
import { STEPS_PER_TICK } from '../fuel.ts';
import { Edits } from './edits.ts';
import type { ParsedFile } from './parse.ts';
import { ScriptError } from './script-error.ts';
import type { SharedUse, SharedUses } from './shared-use.ts';
import {
  forEachChild,
  isCall,
  isElement,
  isIdleLoop,
  isMathCall,
  mayCall,
  nameOf,
  useOf,
  continuesChain,
  isText,
  waitingSleepOf,
} from './syntax.ts';

export interface Site {
  location: Location;
  isLoop?: boolean;
  /** A `sleep` that is all that its loop does. */
  isInWait?: boolean;
  /** The function whose result this call throws away. */
  ignores?: string;
}

/** The tables that all files of a script add to. Each returns an index. */
export interface Tables {
  site(site: Site): number;
  name(name: string): number;
  module(specifier: string, locate: () => Location): number;
  /** What one expression may share with a callback. */
  sharing(uses: SharedUse[]): number;
}

type Loop =
  | Syntax.WhileStatement
  | Syntax.DoWhileStatement
  | Syntax.ForStatement
  | Syntax.ForInStatement
  | Syntax.ForOfStatement;
type Fn =
  | Syntax.FunctionDeclaration
  | Syntax.AnonymousFunctionDeclaration
  | Syntax.FunctionExpression
  | Syntax.ArrowFunctionExpression;
/** Text to put before and after an expression. */
type Wrapper = readonly [string, string];

const H = '__syncpoint';
const W = '__syncpointWatching';
const F = '__syncpointFuel';
const T = '__syncpointValue';

const READY_MADE = ['context', 'device', 'devices', 'platform'];
const NO_ASYNC = 'async and await are not supported: events are not promises. Wait with clWaitForEvents';

export function instrument(file: ParsedFile, tables: Tables, shared: SharedUses): Edits {
  const edits = new Edits(file.code);
  edits.insert(
    0,
    `(function(${H},exports,require){'use strict';` +
      `let ${T},${F}=${STEPS_PER_TICK},${W}=${H}.onWatching((on)=>{${W}=on});{`,
  );
  new Instrumenter(file, tables, edits, shared).visit(file.tree, file.tree);
  edits.insert(file.code.length, '\n}})');
  return edits;
}

class Instrumenter {
  /** What parents have asked to be put around a node, outermost first. */
  private readonly wrappers = new Map<AnyNode, Wrapper[]>();
  /** The two sides of each `a[i] = b[j]`. */
  private readonly copySides = new Map<AnyNode, 'target' | 'source'>();
  private waitingSleep: AnyNode | undefined;
  /** Nodes seen in the innermost loop or function. */
  private steps = 0;

  constructor(
    private readonly file: ParsedFile,
    private readonly tables: Tables,
    private readonly edits: Edits,
    private readonly shared: SharedUses,
  ) {}

  visit(node: AnyNode, parent: AnyNode): void {
    this.steps++;
    this.share(node, parent);
    const wrappers = this.wrappers.get(node) ?? [];
    for (const [before] of wrappers) this.edits.insert(node.start, before);
    if (!this.rewrite(node, parent)) this.visitChildren(node);
    for (const [, after] of wrappers.toReversed()) this.edits.insert(node.end, after);
  }

  private share(node: AnyNode, parent: AnyNode): void {
    const uses = this.shared.get(node);
    if (!uses) return;
    const index = this.tables.sharing(uses);
    // A loop goes on reading what it iterates over, and nothing marks where it ends.
    if (/For(Of|In)/.test(parent.type)) this.wrap(node, `(${H}.enter(${index}),`, ')');
    else this.wrap(node, ` ${H}.leave(${H}.enter(${index}),`, ')');
  }

  private visitChildren(node: AnyNode): void {
    forEachChild(node, (child) => this.visit(child, node));
  }

  /** Returns true if it has visited the children itself. */
  private rewrite(node: AnyNode, parent: AnyNode): boolean | void {
    switch (node.type) {
      case 'ExpressionStatement':
        // The line before may lack its semicolon, and this one may come to start with a parenthesis.
        if (/Program|Block|SwitchCase/.test(parent.type)) this.edits.insert(node.start, ';');
        return;
      case 'CallExpression':
      case 'NewExpression':
        return this.call(node, parent);
      case 'MemberExpression':
        return this.index(node, parent);
      case 'AssignmentExpression':
        return this.assignment(node);
      case 'VariableDeclarator':
        return void (node.init && this.binding(node.id, node.init));
      case 'Property':
      case 'PropertyDefinition':
        if (node.value && !node.computed && parent.type !== 'ObjectPattern')
          this.label(node.value, nameOf(node.key));
        return;
      case 'SpreadElement':
        if (parent.type !== 'ObjectExpression') return this.mark(node.argument, this.site(node));
        return this.wrap(node.argument, ` ${H}.readAll(`, `,${this.site(node)})`);
      case 'ThrowStatement':
        return this.mark(node.argument, this.site(node));
      case 'YieldExpression':
        return void (node.delegate && this.mark(node.argument!, this.site(node)));
      case 'TemplateLiteral':
        return node.expressions.forEach((expression) => this.mark(expression, this.site(expression)));
      case 'BinaryExpression':
        // '' + array reads the array.
        if (node.operator === '+' && [node.left, node.right].some(isText))
          this.mark(node.right, this.site(node.right));
        return;
      case 'WhileStatement':
      case 'DoWhileStatement':
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
        return this.loop(node);
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return this.function(node);
      case 'AwaitExpression':
        throw this.refuse(node, NO_ASYNC);
      case 'ImportExpression':
        throw this.refuse(node, 'import() is not supported: import at the top of the file');
      default:
        return;
    }
  }

  private call(node: Syntax.CallExpression | Syntax.NewExpression, parent: AnyNode): boolean | void {
    const { callee, arguments: args } = node;
    const name = nameOf(callee);
    const [first] = args;
    if (callee.type === 'Identifier' && name === 'require' && first?.type === 'Literal') {
      const module = this.tables.module(String(first.value), () => this.file.locate(node.start));
      this.edits.replace(first.start, first.end, String(module));
      return true;
    }
    if (node.type === 'CallExpression' && isMathCall(node)) return;

    const ignores = parent.type === 'ExpressionStatement' && name?.startsWith('clEnqueue') ? name : undefined;
    const named = callee.type === 'MemberExpression' ? callee.property : node;
    const site = this.site(named, { ignores, isInWait: node === this.waitingSleep || undefined });
    const last = args.at(-1);
    const readyMade = args.find(
      (argument) => argument.type === 'Identifier' && READY_MADE.includes(argument.name),
    );
    if (readyMade && readyMade !== last) this.mark(readyMade, site);
    if (last) this.mark(last.type === 'SpreadElement' ? last.argument : last, site);
    else if (callee.type === 'MemberExpression') this.markReceiver(callee, site);
    else if (callee.type === 'Identifier') this.mark(callee, site);

    if (
      name === 'push' &&
      args.length === 1 &&
      callee.type === 'MemberExpression' &&
      callee.object.type === 'Identifier'
    ) {
      this.label(first, callee.object.name, `,${callee.object.name}.length`);
    }
  }

  private markReceiver(member: Syntax.MemberExpression, site: number): void {
    if (member.object.type !== 'Super' && !continuesChain(member.object)) this.mark(member.object, site);
  }

  private index(node: Syntax.MemberExpression, parent: AnyNode): void {
    const { object, property } = node;
    if (!node.computed || object.type === 'Super') return;
    const site = this.site(property);
    const use = useOf(node, parent);
    // A call in what is assigned may start a watch after the key has been looked at.
    const callsLater =
      parent.type === 'AssignmentExpression' && parent.left === node && mayCall(parent.right);

    const side = this.copySides.get(node);
    if (side) return this.wrap(object, `(${T}=`, `,${W}?${H}.${side}(${T},${site}):${T})`);
    if (use && !callsLater && object.type === 'Identifier') {
      const report = (key: string): string => `${W}&&${H}.${use}(${object.name},${key},${site})`;
      if (property.type === 'Identifier') this.wrap(property, `(${report(property.name)},`, ')');
      else this.wrap(property, `(${T}=`, `,${W}?${H}.${use}(${object.name},${T},${site}):${T})`);
      return;
    }
    if (callsLater || mayCall(property)) this.wrap(object, `(${H}.guard(`, `,${site},1))`);
    else this.wrap(object, `(${T}=`, `,${W}?${H}.guard(${T},${site}):${T})`);
    // The parentheses end an optional chain, so begin it anew.
    if (continuesChain(node) && !node.optional) this.wrappers.get(object)!.unshift(['', '?.']);
  }

  private assignment(node: Syntax.AssignmentExpression): boolean | void {
    const { left, right, operator } = node;
    if (left.type === 'MemberExpression' && left.computed) {
      if (operator === '=' && isElement(left) && isElement(right) && !mayCall(node)) {
        this.copySides.set(left, 'target').set(right, 'source');
        return;
      }
      if (operator !== '=' || left.object.type === 'Super' || !(mayCall(left.property) || mayCall(right)))
        return;
      const name = nameOf(left.object);
      this.edits.insert(node.start, ` ${H}.store(${H}.made,`);
      this.visit(left.object, left);
      this.edits.replace(left.object.end, left.property.start, ',(');
      this.visit(left.property, left);
      this.edits.replace(left.property.end, right.start, '),');
      this.visit(right, node);
      this.edits.insert(node.end, `,${this.site(left.property)},${name ? this.tables.name(name) : -1})`);
      return true;
    }
    if (operator === '+=') return;
    return this.binding(left, right);
  }

  private binding(target: AnyNode, value: AnyNode): void {
    if (target.type === 'ArrayPattern') {
      this.mark(value, this.site(target));
      const names = target.elements.map((element) => (element && nameOf(element)) ?? '');
      const indices = names.map((name) => (name ? this.tables.name(name) : -1));
      if (mayCall(value)) this.wrap(value, ` ${H}.labelEach(${H}.made,`, `,[${indices.join()}])`);
    } else if (target.type === 'ObjectPattern') {
      const indexes = target.properties.some(
        (field) => field.type === 'RestElement' || field.computed || field.key.type === 'Literal',
      );
      if (indexes) this.wrap(value, ` ${H}.readAll(`, `,${this.site(target)})`);
    } else {
      this.label(value, nameOf(target));
    }
  }

  private loop(node: Loop): true {
    if (node.type === 'ForOfStatement') {
      if (node.await) throw this.refuse(node, NO_ASYNC);
      this.mark(node.right, this.site(node));
    }
    const site = this.site(node, { isLoop: true });
    const hasTest = node.type !== 'ForInStatement' && node.type !== 'ForOfStatement';
    const isIdle = hasTest && isIdleLoop(node);
    this.waitingSleep = hasTest ? waitingSleepOf(node) : undefined;
    const outerSteps = this.steps;
    this.steps = 0;
    let head = { text: '' };
    forEachChild(node, (child) => {
      if (child === node.body) head = this.edits.insert(child.start, '');
      this.visit(child, node);
      if (child === node.body) this.edits.insert(child.end, '}');
    });
    const steps = this.steps + LOOP_STEPS;
    head.text = `{${burn(steps, site)};${isIdle ? `${H}.spin(${site},${F},${steps});${H}.stepsAfterSpin=${F};` : ''}`;
    this.steps = outerSteps;
    return true;
  }

  private function(node: Fn): true {
    if (node.async) throw this.refuse(node, NO_ASYNC);
    const { body } = node;
    const outerSteps = this.steps;
    this.steps = 0;
    for (const parameter of node.params) this.visit(parameter, node);
    const isBlock = body.type === 'BlockStatement';
    const head = this.edits.insert(body.start + (isBlock ? 1 : 0), '');
    this.visit(body, node);
    if (!isBlock) this.edits.insert(body.end, ')');
    const fuel = burn(this.steps + FUNCTION_STEPS, this.site(node));
    head.text = isBlock ? `${fuel};` : `(${fuel},`;
    this.steps = outerSteps;
    return true;
  }

  /** Makes `site` the current one as soon as `node` has been evaluated. */
  private mark(node: AnyNode, site: number): void {
    if (mayCall(node)) this.wrap(node, `(${T}=`, `,${H}.site=${site},${T})`);
    else this.wrap(node, `(${H}.site=${site},`, ')');
  }

  private label(value: AnyNode, name: string | undefined, element = ''): void {
    const makes =
      isCall(value) ||
      (/^(Array|Conditional|Logical|Parenthesized|Member)Expression/.test(value.type) && mayCall(value));
    if (name && makes) this.wrap(value, ` ${H}.label(${H}.made,`, `,${this.tables.name(name)}${element})`);
  }

  private wrap(node: AnyNode, before: string, after: string): void {
    const wrapper: Wrapper =
      node.type === 'SequenceExpression' ? [`${before}(`, `)${after}`] : [before, after];
    this.wrappers.set(node, [...(this.wrappers.get(node) ?? []), wrapper]);
  }

  private site(node: AnyNode, details?: Omit<Site, 'location'>): number {
    return this.tables.site({
      location: { file: this.file.path, line: this.file.lines.lineAt(node.start) },
      ...details,
    });
  }

  private refuse(node: AnyNode, message: string): ScriptError {
    return new ScriptError(message, this.file.locate(node.start));
  }
}

/** What a turn of a loop and a call of a function cost beyond their nodes. */
const LOOP_STEPS = 8;
const FUNCTION_STEPS = 16;

function burn(steps: number, site: number): string {
  return `(${F}-=${steps})<0&&(${F}=${H}.tick(${F},${site}))`;
}
