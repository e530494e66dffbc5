import { DEFAULT_SETTINGS, type Scenario, type Settings } from '../../scenario/scenario.ts';
import { place } from '../../trace/location.ts';
import { printedText } from '../../trace/output.ts';
import type { RunResult } from '../../trace/result.ts';
import { prepare, type Prepared } from '../prepare.ts';
import { run } from '../run.ts';

export interface ScriptOptions extends Partial<Settings> {
  /** Becomes kernels.cl. */
  kernels?: string;
  files?: Record<string, string | Uint8Array>;
}

/** `script` becomes host.ts as it is, so a template literal that opens with a line break starts on line 2. */
export function scriptScenario(
  script: string,
  { kernels, files, ...settings }: ScriptOptions = {},
): Scenario {
  const all = { 'host.ts': script, ...(kernels === undefined ? {} : { 'kernels.cl': kernels }), ...files };
  return {
    files: Object.entries(all).map(([path, content]) => ({ path, content })),
    settings: { ...DEFAULT_SETTINGS, ...settings },
  };
}

export function prepareScript(script: string, options?: ScriptOptions): Promise<Prepared> {
  return prepare(scriptScenario(script, options), () => {
    throw new Error('This helper runs scripts only.');
  });
}

export async function runScript(script: string, options?: ScriptOptions): Promise<RunResult> {
  return run(await prepareScript(script, options));
}

/** The lines that a script prints. Fails, with the reason, unless it exits. */
export async function printedBy(script: string, options?: ScriptOptions): Promise<string[]> {
  const result = await runScript(script, options);
  if (result.outcome !== 'exited') {
    const findings = result.findings.map(({ message }) => message);
    throw new Error([`${result.outcome}: ${result.reason?.message}`, ...findings].join('\n'));
  }
  return stdoutOf(result).split('\n').slice(0, -1);
}

export function stdoutOf({ output }: RunResult): string {
  return printedText(output, 'stdout');
}

/** Each error as its kind and lines: 'host-race host.ts:9 host.ts:8'. */
export function errorsOf({ findings }: RunResult): string[] {
  return findings
    .filter(({ severity }) => severity === 'error')
    .map(({ kind, locations }) => [kind, ...locations.map(place)].join(' '));
}
