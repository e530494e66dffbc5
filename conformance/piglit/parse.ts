// Reads piglit's program-test format: [config] and [test] sections of `key: value` lines, in a file of their own
// or in a comment between `/*!` and `!*/`.

export interface Section {
  settings: Map<string, string>;
  inputs: string[];
  outputs: string[];
}

export interface TestFile {
  config: Section;
  /** Each has the config's settings beneath its own. A file with none only has to build, or to fail to. */
  tests: Section[];
}

export function parseTestFile(text: string): TestFile {
  const description = /\/\*!([^]*?)!\*\//.exec(text)?.[1] ?? text;
  const lines = description
    .replace(/#.*/g, '')
    .replace(/\\[ \t]*\r?\n/g, ' ')
    .split('\n');
  const config: Section = { settings: new Map(), inputs: [], outputs: [] };
  const tests: Section[] = [];
  let section = config;
  for (const line of lines.map((line) => line.trim())) {
    const [, key, value] = /^(\w+)\s*:\s*(.*)$/.exec(line) ?? [];
    if (line === '[test]')
      tests.push((section = { settings: new Map(config.settings), inputs: [], outputs: [] }));
    else if (key === 'arg_in') section.inputs.push(value);
    else if (key === 'arg_out') section.outputs.push(value);
    else if (key) section.settings.set(key, value);
    else if (line !== '' && line !== '[config]') throw new Error(`cannot read the line '${line}'`);
  }
  return { config, tests };
}

/** One `arg_in` or `arg_out`: `INDEX [buffer|image|sampler] TYPE[LENGTH] [repeat] VALUES... [KEY VALUE]...` */
export interface Argument {
  index: number;
  kind: 'value' | 'buffer' | 'image' | 'sampler';
  element: string;
  lanes: number;
  /** In vectors. */
  length: number;
  /** One for each lane of each vector, or null for `NULL`. */
  values: string[] | null;
  /** `tolerance`, and an image's or a sampler's properties. */
  properties: Map<string, string>;
}

const PROPERTY = /^(tolerance|image_\w+|normalized_coords|addressing_mode|filter_mode)$/;

export function parseArgument(text: string): Argument {
  const [index, ...words] = text.split(/\s+/);
  const kind = /^(buffer|image|sampler)$/.test(words[0]) ? (words.shift() as Argument['kind']) : 'value';
  const properties = new Map(words.flatMap((word, i) => (PROPERTY.test(word) ? [[word, words[i + 1]]] : [])));
  const common = { index: Number(index), kind, properties };
  if (kind === 'sampler') return { ...common, element: 'int', lanes: 1, length: 0, values: null };

  const [type, ...given] = words.slice(
    0,
    properties.size > 0 ? words.findIndex((word) => PROPERTY.test(word)) : undefined,
  );
  const [, element, width, count] = /^([a-z]+)(\d*)(?:\[(\d+)\])?$/.exec(type)!;
  const lanes = Number(width || 1);
  const length = kind === 'image' ? given.length / lanes : Number(count ?? 1);
  const shape = { ...common, element, lanes, length };
  if (given[0] === 'NULL') return { ...shape, values: null };
  if (given[0] === 'repeat') {
    return {
      ...shape,
      values: Array.from({ length: length * lanes }, (_, i) => given[1 + (i % (given.length - 1))]),
    };
  }
  if (given.length !== length * lanes) throw new Error(`${type} is given ${given.length} values`);
  return { ...shape, values: given };
}
