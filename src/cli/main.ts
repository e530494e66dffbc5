// The command line. A command loads the engine only when it runs, so that the others start quickly.

import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { ScenarioError } from '../scenario/scenario.ts';
import { addCheckCommand } from './commands/check.ts';
import { addGradeCommand } from './commands/grade.ts';
import { addLinkCommand } from './commands/link.ts';
import { addRunCommand } from './commands/run.ts';
import { addServeCommand } from './commands/serve.ts';
import { CommandError, EXIT } from './exit.ts';
import { printable } from './terminal.ts';

// A reader such as `head` may leave early. The exit status still tells of the run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exit(EXIT.couldNotRun);
  });
}

const program = new Command('syncpoint')
  .description(description)
  .version(version)
  .exitOverride()
  .configureOutput({ writeErr: (text) => process.stderr.write(printable(text)) })
  .showHelpAfterError('(add --help for usage)');
for (const addCommand of [addRunCommand, addCheckCommand, addGradeCommand, addLinkCommand, addServeCommand])
  addCommand(program);

// Commands set process.exitCode and return: process.exit would cut piped output short.
program.parseAsync().catch((error: Error) => {
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = isHelp ? EXIT.clean : EXIT.couldNotRun;
  if (error instanceof CommanderError) return;
  const isExpected = error instanceof ScenarioError || error instanceof CommandError || 'syscall' in error;
  process.stderr.write(
    printable(`syncpoint: ${isExpected ? error.message : `internal error: ${error.stack}`}\n`),
  );
});
