// What a user makes: files and settings. Together they decide a run completely.

export const DRIVER_NAMES = [
  'lazy',
  'eager',
  'batching',
  'shuffle',
  'staged-write',
  'clover-2014',
  'beignet-2013',
  'clover-2017',
] as const;
export type DriverName = (typeof DRIVER_NAMES)[number];

/** The drivers that keep every promise of today's specification. A verdict speaks of these alone. */
export const CONFORMING_DRIVERS: readonly DriverName[] = ['lazy', 'eager', 'batching', 'shuffle'];

export const DEVICE_NAMES = ['discrete-gpu', 'integrated-gpu', 'cpu', 'two-gpus'] as const;
export type DeviceName = (typeof DEVICE_NAMES)[number];

/** Settles open choices by name, over and above the driver. docs/verdicts.md lists the names. */
export interface Schedule {
  /** The driver lets nothing happen until the program needs it or a choice says so. */
  stepped: boolean;
  choices: Record<string, number>;
  /** A person plays the driver, with these moves so far. docs/playback.md lists the names. */
  moves?: string[];
}

export interface Settings {
  driver: DriverName;
  device: DeviceName;
  seed: number;
  schedule?: Schedule;
  /** The program's arguments, without its own name. */
  args: string[];
  stdin: string;
  /** The source that holds `main`, where several do. */
  main?: string;
  /** NAME or NAME=VALUE, for a C or C++ host. */
  defines: string[];
  includePaths: string[];
}

export interface ScenarioFile {
  /** Relative, with forward slashes and no `..`. */
  path: string;
  /** A string only if the file is valid UTF-8, so that either form gives back the exact bytes. */
  content: string | Uint8Array;
}

export interface Scenario {
  files: ScenarioFile[];
  settings: Settings;
  /** The lesson that this program attempts. It travels with the program, and no run can see it. */
  lesson?: Lesson;
}

/** Another input to try an answer on. `swap` replaces a text in one of the lesson's fixed files. */
export interface GoalInput {
  args?: string[];
  stdin?: string;
  swap?: { file: string; from: string; to: string };
}

/** docs/lessons.md describes each field. */
export interface Goal {
  challenge: 'fix' | 'break' | 'speed';
  flaw?: string;
  rules?: string[];
  ratio?: number;
  editable?: string[];
  uses?: string[];
  avoids?: string[];
  heeds?: string[];
  inputs?: GoalInput[];
  schedule?: Schedule;
}

export interface Lesson {
  /** Markdown. */
  text: string;
  goal: Goal;
  start: Scenario;
  /** The files that the worked solution changes or adds. */
  solution: ScenarioFile[];
  /** While the lesson is being written: which of its programs the enclosing scenario stands for. */
  writing?: 'start' | 'solution';
}

export const DEFAULT_SETTINGS: Settings = {
  driver: 'lazy',
  device: 'discrete-gpu',
  seed: 1,
  args: [],
  stdin: '',
  defines: [],
  includePaths: [],
};

/** Whether two scenarios differ at most in how they are driven, and so share a verdict. Files are compared by identity. */
export function isSameProgram(a: Scenario, b: Scenario): boolean {
  const inputsOf = ({ device, args, stdin, main, defines, includePaths }: Settings): string =>
    JSON.stringify([device, args, stdin, main, defines, includePaths]);
  return a.files === b.files && inputsOf(a.settings) === inputsOf(b.settings);
}

/** Files, settings or a link that make no scenario. The message names the cause, for the user to read. */
export class ScenarioError extends Error {}
