// Questions about a script's syntax tree.

import type { AnyNode, CallExpression, DoWhileStatement, ForStatement, WhileStatement } from 'acorn';

export function forEachChild(node: AnyNode, visit: (child: AnyNode) => void): void {
  for (const key in node) {
    const value = node[key as keyof AnyNode] as unknown;
    if (Array.isArray(value)) value.filter(isNode).forEach((item) => visit(item));
    else if (isNode(value)) visit(value);
  }
}

function isNode(value: unknown): value is AnyNode {
  return typeof value === 'object' && value !== null && 'type' in value;
}

function isFunction(node: AnyNode): boolean {
  return node.type.includes('Function');
}

/** Whether evaluating `node` can evaluate a node that passes the test. The bodies of its functions do not run then. */
function evaluates(node: AnyNode, test: (node: AnyNode) => boolean): boolean {
  if (test(node)) return true;
  let found = false;
  if (!isFunction(node)) forEachChild(node, (child) => (found ||= evaluates(child, test)));
  return found;
}

/** Math's functions neither reach OpenCL nor read arrays, and inner loops are full of them. */
export function isMathCall({ callee }: CallExpression): boolean {
  return (
    callee.type === 'MemberExpression' && callee.object.type === 'Identifier' && callee.object.name === 'Math'
  );
}

export function isCall(node: AnyNode): boolean {
  if (node.type === 'CallExpression') return !isMathCall(node);
  return ['NewExpression', 'TaggedTemplateExpression', 'YieldExpression'].includes(node.type);
}

/** Whether other code of the script, or the runtime, may run while `node` is evaluated. */
export function mayCall(node: AnyNode): boolean {
  return evaluates(node, isCall);
}

type TestedLoop = WhileStatement | DoWhileStatement | ForStatement;

/** A loop such as `while (!done);`: it tests something, and can change nothing itself but in the call `apartFrom`. */
export function isIdleLoop(loop: TestedLoop, apartFrom?: AnyNode): boolean {
  const parts = [loop.test, loop.body, 'update' in loop ? loop.update : null].flatMap((part) => part ?? []);
  const changes = (node: AnyNode): boolean =>
    (node !== apartFrom &&
      /Call|New|Tagged|Yield|Assignment|Update|Spread|Pattern|For|While/.test(node.type)) ||
    (node.type === 'UnaryExpression' && node.operator === 'delete');
  const reads = (node: AnyNode): boolean => node.type === 'Identifier' || node.type === 'ThisExpression';
  return parts.some((part) => evaluates(part, reads)) && !parts.some((part) => evaluates(part, changes));
}

/** The call in a loop such as `while (!done) sleep(1);`. */
export function waitingSleepOf(loop: TestedLoop): AnyNode | undefined {
  const last = loop.body.type === 'BlockStatement' ? loop.body.body.at(-1) : loop.body;
  const call = last?.type === 'ExpressionStatement' ? last.expression : undefined;
  const sleeps =
    call?.type === 'CallExpression' && call.callee.type === 'Identifier' && call.callee.name === 'sleep';
  // A `do` loop sleeps whether or not it has been left.
  return sleeps && loop.type !== 'DoWhileStatement' && isIdleLoop(loop, call) ? call : undefined;
}

/** What a user would call the target of an assignment: `x`, `this.x` and `a.x` are all x. */
export function nameOf(node: AnyNode): string | undefined {
  if (node.type === 'Identifier' || node.type === 'PrivateIdentifier') return node.name;
  return node.type === 'MemberExpression' && !node.computed ? nameOf(node.property) : undefined;
}

export function isElement(node: AnyNode): boolean {
  return node.type === 'MemberExpression' && node.computed && node.object.type !== 'Super';
}

export function isText(node: AnyNode): boolean {
  return node.type === 'TemplateLiteral' || (node.type === 'Literal' && typeof node.value === 'string');
}

/** Whether a `?.` in this run of members and calls could skip what follows it. */
export function continuesChain(node: AnyNode): boolean {
  if (node.type === 'MemberExpression') return node.optional || continuesChain(node.object);
  return node.type === 'CallExpression' && (node.optional || continuesChain(node.callee));
}

/** What a parent does with an element, where the parent alone tells. */
export function useOf(element: AnyNode, parent: AnyNode): 'read' | 'write' | 'update' | undefined {
  if (parent.type === 'UpdateExpression') return 'update';
  if (parent.type === 'AssignmentExpression' && parent.left === element) {
    if (['&&=', '||=', '??='].includes(parent.operator)) return undefined;
    return parent.operator === '=' ? 'write' : 'update';
  }
  return /Pattern|Property|Rest|Parenthesized|ForIn|ForOf/.test(parent.type) ? undefined : 'read';
}
