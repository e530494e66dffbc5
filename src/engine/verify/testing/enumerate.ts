/** Visits every state that can be reached, once. States are plain data. */
export function enumerate<State>(start: State, successors: (state: State) => State[]) {
  const seen = new Map([[JSON.stringify(start), start]]);
  for (const state of seen.values()) {
    for (const next of successors(state)) {
      const key = JSON.stringify(next);
      if (!seen.has(key)) seen.set(key, next);
    }
  }
}

export interface Touch {
  cell: string;
  writes: boolean;
}

/** Whether two of these actors, which can all act now, touch one cell, and one of them writes it. */
export function anyRace(actors: Touch[][]) {
  const clash = (a: Touch, b: Touch) => a.cell === b.cell && (a.writes || b.writes);
  return actors.some((one, i) =>
    actors.slice(i + 1).some((other) => one.some((a) => other.some((b) => clash(a, b)))),
  );
}
