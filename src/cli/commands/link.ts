import type { Command } from 'commander';
import { findHost, mainCandidates } from '../../scenario/host-files.ts';
import { encodeLink } from '../../scenario/link.ts';
import { loadScenario } from '../load-scenario.ts';
import { SCENARIO_HELP, withScenarioOptions, type ScenarioOptions } from '../scenario-options.ts';
import { baseOption } from '../site.ts';

export function addLinkCommand(program: Command): void {
  withScenarioOptions(program.command('link'))
    .description('print a link that opens a scenario in the site')
    .usage('<scenario> [options] [-- program arguments]')
    .argument('<scenario>', SCENARIO_HELP)
    .argument('[arguments...]', "the program's arguments")
    .addOption(baseOption())
    .action(async (source: string, args: string[], options: ScenarioOptions & { base: string }) => {
      const scenario = await loadScenario(source, options, args);
      // Better refused here than by whoever opens it. Among several hosts, the page asks.
      const hasOneHost = scenario.settings.main !== undefined || mainCandidates(scenario.files).length < 2;
      const isScript = hasOneHost && findHost(scenario).kind === 'script';
      const digest = isScript ? await (await import('../quick-digest.ts')).quickDigest(scenario) : undefined;
      process.stdout.write(`${await encodeLink({ scenario, digest }, options.base)}\n`);
    });
}
