/**
 * Remembers an answer for as long as its subject lives. A trace never changes, so neither does what follows from it.
 *
 * The answer is a hidden property, which no copy takes along. In a WeakMap it would keep its subject through V8's minor
 * collections, and a search's thousands of short runs would pile up in the old generation.
 */
export function onceFor<Subject extends object, Answer>(
  ask: (subject: Subject) => Answer,
): (subject: Subject) => Answer {
  const key = Symbol();
  return (subject) => {
    if (!Object.hasOwn(subject, key)) Object.defineProperty(subject, key, { value: ask(subject) });
    return (subject as Record<symbol, Answer>)[key];
  };
}
