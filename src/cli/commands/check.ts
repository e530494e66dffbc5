import type { Command } from 'commander';
import { NO_ADVICE } from '../../engine/fixes/advice.ts';
import type { Search, Verification } from '../../engine/verify/verification.ts';
import { encodeLink } from '../../scenario/link.ts';
import { ScenarioError, type Scenario } from '../../scenario/scenario.ts';
import { adviceReport } from '../advice-report.ts';
import { CommandError, EXIT, exitStatusOf } from '../exit.ts';
import { checkJson } from '../json.ts';
import { loadScenario } from '../load-scenario.ts';
import { SCENARIO_HELP, withScenarioOptions, type ScenarioOptions } from '../scenario-options.ts';
import { baseOption } from '../site.ts';
import { printable, writeJsonLine } from '../terminal.ts';
import { verdictReport, type Checked } from '../verdict-report.ts';
import { noteProgress, withWatchdog } from '../watchdog.ts';

interface CheckOptions extends ScenarioOptions {
  json?: boolean;
  advice: boolean;
  base: string;
}

export function addCheckCommand(program: Command): void {
  withScenarioOptions(program.command('check'))
    .description('give the verdict on each scenario, over every conforming driver')
    .argument('<scenario...>', SCENARIO_HELP)
    .option('--json', 'print one line of JSON for each scenario')
    .option('--no-advice', 'look for no fixes and no redundant waits')
    .addOption(baseOption())
    .action(async (sources: string[], options: CheckOptions) => {
      let status = 0;
      for (const source of sources) status = Math.max(status, await checkOne(source, options));
      process.exitCode = status;
    });
}

/** One scenario that cannot run does not stop the rest. */
async function checkOne(source: string, options: CheckOptions): Promise<number> {
  const name = source.length > 200 ? `${source.slice(0, 60)}…` : source;
  try {
    const scenario = await loadScenario(source, options);
    const [{ prepareLocally }, { check }, { advise }] = await Promise.all([
      import('../local-engine.ts'),
      import('../../engine/verify/check.ts'),
      import('../../engine/fixes/advise.ts'),
    ]);
    const workshop = { prepare: prepareLocally, finish, onProgress: noteProgress };
    const prepared = await withWatchdog(() => prepareLocally(scenario));
    const verification = await withWatchdog(() => finish(check(prepared, { onProgress: noteProgress })));
    const checked = await withLinks(name, scenario, verification, options.base);
    if (!options.json) process.stdout.write(verdictReport(checked, scenario.files));
    const advice = options.advice
      ? await withWatchdog(() => advise(prepared, verification, workshop))
      : NO_ADVICE;
    if (options.json) writeJsonLine(checkJson(checked, advice));
    else process.stdout.write(adviceReport(advice, scenario.files));
    return exitStatusOf(prepared, { outcome: verification.own.outcome, findings: verification.findings });
  } catch (error) {
    if (!(error instanceof ScenarioError || error instanceof CommandError)) throw error;
    process.stderr.write(printable(`syncpoint: ${name}: ${error.message}\n`));
    if (options.json) writeJsonLine({ scenario: name, error: error.message });
    return EXIT.couldNotRun;
  }
}

async function finish<Result>(search: Search<Result>): Promise<Result> {
  for (;;) {
    const step = search.next();
    if (step.done) return step.value;
    noteProgress();
  }
}

async function withLinks(
  name: string,
  { files, settings }: Scenario,
  verification: Verification,
  base: string,
): Promise<Checked> {
  const links: Checked['links'] = new Map();
  for (const { witness } of verification.findings) {
    if (witness)
      links.set(
        witness,
        await encodeLink({ scenario: { files, settings: { ...settings, ...witness.replay } } }, base),
      );
  }
  return { name, verification, links };
}
