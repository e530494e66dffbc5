/** Remembers an answer for as long as its subject lives. A trace never changes, so neither does what follows from it. */
export function onceFor<Subject extends object, Answer>(
  ask: (subject: Subject) => Answer,
): (subject: Subject) => Answer {
  const answers = new WeakMap<Subject, Answer>();
  return (subject) => {
    if (!answers.has(subject)) answers.set(subject, ask(subject));
    return answers.get(subject)!;
  };
}
