// The options that change a scenario's settings, for every command that takes a scenario.

import { Option, type Command } from 'commander';
import { DEVICE_NAMES, DRIVER_NAMES } from '../scenario/scenario.ts';

export interface ScenarioOptions {
  driver?: string;
  device?: string;
  seed?: string;
  main?: string;
  define?: string[];
  include?: string[];
  stdin?: string;
}

export const SCENARIO_HELP = 'a folder, a host source in one, a link, or an exported zip';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withScenarioOptions(command: Command): Command {
  return command
    .addOption(new Option('--driver <name>', 'the simulated driver').choices(DRIVER_NAMES))
    .addOption(new Option('--device <name>', 'the simulated device').choices(DEVICE_NAMES))
    .option('--seed <n>', "seeds the driver's open choices")
    .option('--main <file>', 'the host source to start from, where there are several')
    .option('-D, --define <name[=value]>', 'defines a macro for a C or C++ host', collect)
    .option(
      '-I, --include <folder>',
      'adds one of its folders to the include path of a C or C++ host',
      collect,
    )
    .option('--stdin <file>', "the program's standard input; - is this command's own");
}
