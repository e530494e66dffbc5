import type { Command } from 'commander';
import { writeFile } from 'node:fs/promises';
import { runJson } from '../json.ts';
import { loadScenario } from '../load-scenario.ts';
import { Report } from '../report.ts';
import { SCENARIO_HELP, withScenarioOptions, type ScenarioOptions } from '../scenario-options.ts';
import { writeJsonLine, writeProgramOutput } from '../terminal.ts';

interface RunOptions extends ScenarioOptions {
  json?: boolean;
  trace?: string;
}

export function addRunCommand(program: Command): void {
  withScenarioOptions(program.command('run'))
    .description("run a scenario once: the program's output goes to stdout, and findings to stderr")
    .usage('<scenario> [options] [-- program arguments]')
    .argument('<scenario>', SCENARIO_HELP)
    .argument('[arguments...]', "the program's arguments")
    .option('--json', 'print the outcome, the output and the findings as one line of JSON')
    .option('--trace <file>', 'write the timeline as Trace Event JSON, for Perfetto or speedscope')
    .action(runScenario);
}

async function runScenario(source: string, args: string[], options: RunOptions): Promise<void> {
  const [scenario, { watchedRun }] = await Promise.all([
    loadScenario(source, options, args),
    import('../watched-run.ts'),
  ]);
  const { result, status } = await watchedRun(scenario);

  if (options.json) {
    writeJsonLine(runJson(result));
  } else {
    for (const { stream, text } of result.output) writeProgramOutput(process[stream], text);
    const report = new Report(scenario.files).run(result);
    const endsLine = result.output.at(-1)?.text.endsWith('\n') ?? true;
    if (report) process.stderr.write(endsLine ? report : `\n${report}`);
  }
  const [made, scheduled] = [result.drive?.made.length, scenario.settings.schedule?.moves?.length];
  if (made !== undefined && made < scheduled!) {
    process.stderr.write(
      `syncpoint: move ${made + 1} of the schedule is not possible in this program, so the lazy driver took over there\n`,
    );
  }
  if (options.trace !== undefined) {
    const { traceEventJson } = await import('../../trace/export/trace-event.ts');
    await writeFile(options.trace, traceEventJson(result.trace));
  }
  process.exitCode = status;
}
