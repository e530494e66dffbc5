import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contentOf } from '../../../scenario/content.ts';
import type { Scenario } from '../../../scenario/scenario.ts';
import { nativeScenario, prepareNative, ROOT } from './run-native.ts';

export const CONFORMING_DRIVERS = ['lazy', 'eager', 'batching', 'shuffle'] as const;

interface Expectation {
  verdict: 'faulty' | 'clean';
  findings: { kind: string; file: string; lines: number[] }[];
  stdout?: string;
}

function programsIn(folder: string, answers: string) {
  const entries = readdirSync(join(ROOT, folder), { withFileTypes: true }).filter((entry) =>
    existsSync(join(ROOT, folder, entry.name, answers)),
  );
  return entries.map(({ name }) => {
    const read = (file: string) => new Uint8Array(readFileSync(join(ROOT, folder, name, file)));
    const paths = readdirSync(join(ROOT, folder, name)).filter((file) => file !== answers);
    const scenario: Scenario = nativeScenario(
      Object.fromEntries(paths.map((path) => [path, contentOf(read(path))])),
    );
    return {
      name,
      scenario,
      answer: new TextDecoder().decode(read(answers)),
      prepare: () => prepareNative(scenario),
    };
  });
}

export const CASES = programsIn('e2e/cases', 'expect.json').map(({ answer, ...program }) => ({
  ...program,
  expected: JSON.parse(answer) as Expectation,
}));

export const WORKLOADS = programsIn('bench/programs', 'expected.txt').map(({ answer, ...program }) => ({
  ...program,
  stdout: answer,
}));
