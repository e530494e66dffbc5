// Opens what the user named as SCENARIO, and applies the command's options to it.

import { readFileSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isatty } from 'node:tty';
import { contentOf, textOf } from '../scenario/content.ts';
import { scenarioFromFiles } from '../scenario/files.ts';
import { decodeLink, isLink, type Link } from '../scenario/link.ts';
import { ScenarioError, type Scenario } from '../scenario/scenario.ts';
import { parseSettings } from '../scenario/settings.ts';
import { LIMITS } from '../spec/limits.ts';
import { listFolder } from './read-folder.ts';
import type { ScenarioOptions } from './scenario-options.ts';
import { printable } from './terminal.ts';

const HOST_SOURCE = /\.([tj]s|c|cc|cpp|cxx|c\+\+)$/i;
const STANDARD_INPUT = 0;

export async function loadScenario(
  source: string,
  options: ScenarioOptions = {},
  args: string[] = [],
): Promise<Scenario> {
  const { files, settings: saved, lesson } = (await open(source)).scenario;
  const { driver, device, seed, main, define = [], include = [], stdin } = options;
  const changes = {
    driver,
    device,
    seed: seed !== undefined && /^\d+$/.test(seed) ? Number(seed) : seed,
    main: main?.replaceAll('\\', '/').replace(/^\.\//, ''),
    args: args.length > 0 ? args : undefined,
    defines: [...saved.defines, ...define],
    includePaths: [...saved.includePaths, ...include],
    stdin: stdin === undefined ? undefined : readText(stdin === '-' ? STANDARD_INPUT : stdin),
  };
  const settings = parseSettings(changes, 'The command line', saved);
  // A saved schedule overrules the driver, and the user has just asked for one.
  if (driver !== undefined || seed !== undefined) delete settings.schedule;
  return { files, settings, lesson };
}

/** Piped input is read only if the program asks for it: a pipe that nobody closes must not hold up other programs. */
export function withPipedInput({ files, settings }: Scenario): Scenario {
  if (settings.stdin !== '' || isatty(STANDARD_INPUT)) return { files, settings };
  let text: string | undefined;
  const get = (): string => (text ??= readText(STANDARD_INPUT));
  return { files, settings: Object.defineProperty({ ...settings }, 'stdin', { get, enumerable: false }) };
}

async function open(source: string): Promise<Link> {
  const status = statusOf(source);
  if (!status) {
    if (isLink(source)) return decodeLink(source);
    const isAddress = /^https?:/.test(source);
    throw new ScenarioError(
      isAddress
        ? 'That address holds no scenario: use the link from Share.'
        : `There is no folder or file "${source.slice(0, 200)}".`,
    );
  }
  if (status.isDirectory()) return { scenario: await readFolder(source) };
  if (HOST_SOURCE.test(source)) {
    const { files, settings } = await readFolder(dirname(source));
    return { scenario: { files, settings: { ...settings, main: basename(source) } } };
  }
  if (status.size > LIMITS.scenarioBytes) {
    throw new ScenarioError(`"${source}" is larger than the limit of ${LIMITS.scenarioBytes / 2 ** 20} MB.`);
  }
  const bytes = new Uint8Array(readFileSync(source));
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) {
    const { importZip } = await import('../scenario/zip.ts');
    return { scenario: await importZip(bytes) };
  }
  // Systems limit the length of an argument, so a long link comes in a file.
  const text = textOf(contentOf(bytes)).trim();
  if (isLink(text) && !/\s/.test(text)) return decodeLink(text);
  throw new ScenarioError(`"${source}" is no zip, link or host source. To run a folder, name the folder.`);
}

function statusOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch (error) {
    if (['ENOENT', 'ENAMETOOLONG', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code!))
      return undefined;
    throw error;
  }
}

function readFolder(folder: string): Promise<Scenario> {
  return scenarioFromFiles(
    listFolder(folder, (message) => process.stderr.write(printable(`syncpoint: ${message}\n`))),
  );
}

function readText(file: string | number): string {
  return textOf(contentOf(readFileSync(file)));
}
