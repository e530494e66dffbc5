// Finds what each expression of a script may share with a callback, so that the explorer need not try every moment.
//
// A variable is shared if an inner function names it, and so is what it holds if that is an array, map or object which
// has no other name. Typed arrays are judged by happens-before. Every other object counts as one thing, OBJECTS.

import type { AnyNode, CallExpression, MemberExpression, NewExpression, Program } from 'acorn';
import { analyze, type Reference, type Variable } from 'eslint-scope';
import type { SharedUsage } from '../../../runtime/host.ts';
import { OBJECTS, type SharedUses } from './shared-use.ts';
import { forEachChild, nameOf } from './syntax.ts';

/** Ways to change an object that do not look like a change where it happens. */
const OBSCURE = /^(eval|Function|globalThis|Reflect|Proxy|Symbol|bind|assign|prototype|__proto__|matchAll)$/;
const ITERATORS = /^(keys|values|entries)$/;
const PURE_GLOBALS = /^(Math|console|JSON|Number|String|Array|performance|\w+\d+Array)$/;
const ONLY_READS =
  /^(at|concat|every|filter|find\w*|flat\w*|forEach|get|has|includes|indexOf|join|map|reduce|slice|some|subarray|to[A-Z]\w*|pad\w+|keys|values|entries)$/;
/** These hand their receiver to the function that they are given, and may be given its `this`. */
const VISITS = /^(every|filter|find\w*|flatMap|forEach|map|reduce|some)$/;
/** These change their receiver, and do not return it. */
const KEEPS_PRIVATE = /^(push|pop|shift|unshift|splice|delete|clear)$/;
const MAKES_HANDLE = /^(kernel$|cl(Create(?!KernelsIn|SubDevices)|Enqueue|Clone))/;

/** A `scalar` is a number, text, handle or function: whoever is given it reads nothing of OBJECTS. */
type Holds = 'scalar' | 'function' | 'typed' | 'container' | 'unknown';

/** Null if the script does something that this cannot follow. */
export function findSharedUses(tree: Program, file: string): SharedUses | null {
  const finder = new Finder(tree, file);
  return finder.isObscure ? null : finder.uses;
}

class Finder {
  readonly uses: SharedUses = new Map();
  isObscure = false;
  private readonly parents = new Map<AnyNode, AnyNode>();
  private readonly variables = new Map<unknown, Variable>();
  private readonly holdings = new Map<Variable, Holds>();

  constructor(
    tree: Program,
    private readonly file: string,
  ) {
    const link = (node: AnyNode): void =>
      forEachChild(node, (child) => (this.parents.set(child, node), link(child)));
    link(tree);
    const { scopes } = analyze(tree as never, { ecmaVersion: 2025, sourceType: 'module' });
    const all = scopes.flatMap(({ variables }) => variables);
    for (const variable of all)
      for (const { identifier } of variable.references) this.variables.set(identifier, variable);
    for (const variable of all) this.holdings.set(variable, this.classify(variable));
    for (const variable of all) this.noteVariable(variable);
    for (const node of this.parents.keys()) this.noteObjects(node);
  }

  private parentOf(node: AnyNode): AnyNode {
    const parent = this.parents.get(node)!;
    return parent.type === 'ParenthesizedExpression' || parent.type === 'ChainExpression'
      ? this.parentOf(parent)
      : parent;
  }

  private note(node: AnyNode, what: string, usage: SharedUsage): void {
    let root = node;
    for (
      let up = this.parents.get(node)!;
      !/Statement|Decla|Function|Class|Case/.test(up.type);
      up = this.parents.get(up)!
    )
      if (/Expression$|TemplateLiteral/.test(up.type)) root = up;
    const uses = this.uses.get(root) ?? [];
    if (!uses.some((use) => use.what === what && use.usage === usage && !isCount(usage)))
      this.uses.set(root, [...uses, { what, usage }]);
  }

  private globalName(node: AnyNode): string {
    return node.type === 'Identifier' && !this.variables.has(node) ? node.name : '';
  }

  private holds(node: AnyNode): Holds {
    return this.holdings.get(this.variables.get(node)!) ?? 'unknown';
  }

  private classify({ defs, references }: Variable): Holds {
    const writes = references.filter((each) => each.isWrite());
    if (defs.length !== 1 || defs[0].type === 'Parameter' || defs[0].type === 'CatchClause') return 'unknown';
    const kinds = new Set(writes.map((write) => this.written(write)));
    if (defs[0].type !== 'Variable') kinds.add('function');
    const [kind = 'scalar'] = kinds;
    if (kinds.size > 1) return 'unknown';
    const isPrivate = (): boolean =>
      writes.length === 1 &&
      references.every((each) => this.keepsPrivate(each, writes[0].writeExpr as AnyNode));
    return kind === 'container' && !isPrivate() ? 'unknown' : kind;
  }

  private written({ identifier }: Reference): Holds {
    const parent = this.parentOf(identifier as AnyNode);
    if (parent.type === 'UpdateExpression') return 'scalar';
    if (parent.type === 'AssignmentExpression' && !/^(&&|\|\||\?\?)?=/.test(parent.operator)) return 'scalar';
    const value =
      parent.type === 'VariableDeclarator'
        ? parent.init
        : parent.type === 'AssignmentExpression' && parent.right;
    if (!value) return 'unknown';
    if (/^(Unary|Binary|TemplateLiteral)/.test(value.type) || (value.type === 'Literal' && !value.regex))
      return 'scalar';
    if (value.type.includes('Function')) return 'function';
    if (value.type === 'ArrayExpression') return 'container';
    // A getter is given the object as its `this`.
    if (value.type === 'ObjectExpression')
      return value.properties.some((each) => each.type === 'Property' && each.kind !== 'init')
        ? 'unknown'
        : 'container';
    const callee = 'callee' in value ? this.globalName(value.callee) : '';
    if (/\dArray$/.test(callee)) return 'typed';
    return /^(Array|Map|Set)$/.test(callee) ? 'container' : MAKES_HANDLE.test(callee) ? 'scalar' : 'unknown';
  }

  /** This mention gives the container no other name. */
  private keepsPrivate({ identifier, init }: Reference, container: AnyNode): boolean {
    const parent = this.parentOf(identifier as AnyNode);
    if (init || parent.type === 'SpreadElement' || parent.type === 'ForOfStatement') return true;
    if (parent.type === 'CallExpression') {
      const { callee } = parent;
      return /^(cl[A-Z]|console$)/.test(
        this.globalName(callee.type === 'MemberExpression' ? callee.object : callee),
      );
    }
    if (parent.type !== 'MemberExpression' || parent.object !== identifier) return false;
    const call = this.callOf(parent);
    if (!call) return true;
    if (container.type === 'ObjectExpression') return false;
    const method = nameOf(parent) ?? '';
    if (VISITS.test(method)) return this.ignoresThirdArgument(argumentsOf(call)[0]);
    return ONLY_READS.test(method) || KEEPS_PRIVATE.test(method);
  }

  private ignoresThirdArgument(visitor: AnyNode | undefined): boolean {
    if (visitor?.type !== 'ArrowFunctionExpression') return !!visitor && this.globalName(visitor) !== '';
    return visitor.params.length < 3 && visitor.params.at(-1)?.type !== 'RestElement';
  }

  private callOf(callee: AnyNode): AnyNode | null {
    const parent = this.parentOf(callee);
    const target =
      'callee' in parent ? parent.callee : parent.type === 'TaggedTemplateExpression' && parent.tag;
    return target && target.start <= callee.start && callee.end <= target.end ? parent : null;
  }

  private noteVariable(variable: Variable): void {
    const { references, scope } = variable;
    const inner = references.filter(({ from }) => from.variableScope !== scope.variableScope);
    const uses = references.flatMap((reference) => this.useOf(reference, variable, inner) ?? []);
    const [{ start }] = [...variable.identifiers, { start: 0 }] as AnyNode[];
    if (inner.length > 0 && uses.some(([, usage]) => usage !== 'read'))
      for (const [node, usage] of uses) this.note(node, `${this.file} ${start}`, usage);
    const isObject = ['unknown', 'container'].includes(this.holdings.get(variable)!);
    for (const each of references) {
      const node = each.identifier as AnyNode;
      if (each.isRead() && (isObject || this.isTakenApart(node))) this.note(node, OBJECTS, 'read');
    }
  }

  /** Even a function or a handle has properties, and this reads them with no member expression. */
  private isTakenApart(node: AnyNode): boolean {
    const parent = this.parentOf(node);
    const target = parent.type === 'VariableDeclarator' ? parent.id : 'left' in parent && parent.left;
    if (target && target.type === 'ObjectPattern') return true;
    if (parent.type === 'SpreadElement') return this.parentOf(parent).type === 'ObjectExpression';
    return (
      parent.type === 'ForInStatement' || (parent.type === 'BinaryExpression' && parent.operator === 'in')
    );
  }

  /** A list of one, or nothing where no inner function can tell. */
  private useOf(
    reference: Reference,
    { scope, defs }: Variable,
    inner: Reference[],
  ): [[AnyNode, SharedUsage]] | null {
    const node = reference.identifier as AnyNode;
    const parent = this.parentOf(node);
    if (!reference.isWrite()) {
      const changes =
        this.holds(node) === 'container' && parent.type === 'MemberExpression' && this.changes(parent);
      return [[node, changes ? 'write' : 'read']];
    }
    const [def] = defs;
    const isVar = def?.type === 'Variable' && def.parent.kind === 'var';
    if (reference.init || node === def?.name) {
      const isHoistedOver = scope.variables.some((each) => each.defs[0]?.type === 'FunctionName');
      const isEarly = ({ identifier }: Reference): boolean =>
        (identifier as AnyNode).start < (def.node as AnyNode).end;
      if (def.type !== 'Variable' || (!isVar && !isHoistedOver && !inner.some(isEarly))) return null;
      if (def.node.init) return [[def.node.init as AnyNode, 'write']];
      this.isObscure ||= isVar && inner.length > 0;
      return null;
    }
    // Each turn of a `for (let …)` has a variable of its own.
    const { update } = scope.block as { update?: AnyNode };
    if (scope.type === 'for' && update && update.start <= node.start && node.end <= update.end) return null;
    const counts = parent.type === 'UpdateExpression' && this.isDropped(parent);
    return [[node, !counts ? 'write' : parent.operator === '++' ? 'up' : 'down']];
  }

  /** It is a statement, or all that a callback does. */
  private isDropped(expression: AnyNode): boolean {
    const parent = this.parentOf(expression);
    if (parent.type !== 'ArrowFunctionExpression') return parent.type === 'ExpressionStatement';
    const call = this.parentOf(parent);
    return call.type === 'CallExpression' && this.globalName(call.callee).startsWith('clSet');
  }

  /** It is assigned to, deleted, or called as a method that may change its receiver. */
  private changes(member: MemberExpression): boolean {
    const parent = this.parentOf(member);
    if (this.callOf(member)) return !ONLY_READS.test(nameOf(member) ?? '');
    if (parent.type === 'AssignmentExpression' || parent.type === 'AssignmentPattern')
      return member.end <= parent.left.end;
    if (parent.type === 'UnaryExpression') return parent.operator === 'delete';
    return (
      /Update|Pattern|Rest/.test(parent.type) ||
      (parent.type === 'Property' && this.parentOf(parent).type === 'ObjectPattern')
    );
  }

  private noteObjects(node: AnyNode): void {
    if (node.type === 'Identifier') this.isObscure ||= OBSCURE.test(node.name);
    else if (node.type === 'YieldExpression') this.isObscure = true;
    else if (node.type === 'ThisExpression') this.note(node, OBJECTS, 'read');
    else if (node.type === 'ForInStatement' || node.type === 'ForOfStatement')
      this.isObscure ||= node.left.type !== 'VariableDeclaration';
    else if (node.type === 'MemberExpression') this.noteMember(node);
    else if (node.type === 'CallExpression' || node.type === 'NewExpression') this.noteCall(node);
  }

  private noteMember(node: MemberExpression): void {
    const global = this.globalName(node.object);
    const holds = this.holds(node.object);
    const call = this.callOf(node);
    const method = nameOf(node) ?? '';
    // `others.forEach(list.push, list)` changes `list`.
    const thisAt = method === 'from' ? 2 : VISITS.test(method) && method !== 'reduce' ? 1 : Infinity;
    if (call) this.isObscure ||= argumentsOf(call).length > thisAt;
    if (call && global !== 'Object' && ITERATORS.test(method))
      this.isObscure ||= !/ForOf|Spread/.test(this.parentOf(call).type);
    if (call && PURE_GLOBALS.test(global)) return;
    if (holds === 'typed' && (node.computed || call || method === 'length')) return;
    this.note(node, OBJECTS, holds !== 'container' && this.changes(node) ? 'write' : 'read');
  }

  /** A function of the script answers for itself, but its result may be an object. */
  private noteCall(node: CallExpression | NewExpression): void {
    const { callee } = node;
    if (callee.type === 'MemberExpression' || this.globalName(callee)) return;
    this.note(node, OBJECTS, this.holds(callee) === 'function' ? 'read' : 'write');
  }
}

const argumentsOf = (call: AnyNode): AnyNode[] => ('arguments' in call ? call.arguments : []);
const isCount = (usage: SharedUsage): boolean => usage === 'up' || usage === 'down';
